"""Bernoulli numbers and power sums, with no proof."""

import operator
from fractions import Fraction
from typing import SupportsIndex

from . import _native
from ._native import Error


def bernoulli(n: SupportsIndex) -> Fraction:
    """The Bernoulli number B(n), for n up to 1,000,000. B(1) is -1/2.

    >>> bernoulli(12)
    Fraction(-691, 2730)
    """
    return Fraction(*_native.bernoulli(_index(n)))


def power_sum(k: SupportsIndex) -> list[Fraction]:
    """The coefficients of n^0, n^1, ..., n^(k+1) in the polynomial equal to 1^k + ... + n^k, for k up to 20,000.

    >>> power_sum(1)
    [Fraction(0, 1), Fraction(1, 2), Fraction(1, 2)]
    """
    return [Fraction(*pair) for pair in _native.power_sum(_index(k))]


def _index(value: SupportsIndex) -> int:
    index = operator.index(value)
    if index < 0:
        raise Error("the index must not be negative")
    if index >= 2**32:
        raise Error("the index is far past the limit")
    return index
