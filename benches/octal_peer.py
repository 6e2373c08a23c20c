"""Prints the Grundy value of a heap in an octal game, from a plain table. Usage: octal_peer.py CODE HEAP"""

import itertools
import sys


def options(digits, values):
    """The value of each move from the first heap that is not yet in the table."""
    for taken, digit in enumerate(digits, 1):
        rest = len(values) - taken
        if digit & 1 and rest == 0:
            yield 0
        if digit & 2 and rest > 0:
            yield values[rest]
        if digit & 4:
            yield from (values[a] ^ values[rest - a] for a in range(1, rest // 2 + 1))


def value(digits, heap):
    values = []
    while len(values) <= heap:
        seen = set(options(digits, values))
        values.append(next(v for v in itertools.count() if v not in seen))
        # The test of Guy and Smith, at the latest start that the table allows.
        for period in range(1, len(values) // 2):
            start = (len(values) - len(digits)) // 2 - period
            if start >= 1 and values[start:-period] == values[start + period :]:
                return values[start + (heap - start) % period]
    return values[heap]


print(value([int(digit) for digit in sys.argv[1].removeprefix("0.")], int(sys.argv[2])))
