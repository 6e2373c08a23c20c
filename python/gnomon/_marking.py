"""Marking students' answers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, overload

from . import _native
from ._native import Error
from ._statements import Syntax, seconds, text_of
from ._values import TIMEOUT, Named, SymPy, is_sympy, numeral

if TYPE_CHECKING:
    from ._from_sympy import Statement


class Mark(Named):
    """How an answer fared."""

    RIGHT = "right"
    WRONG = "wrong"
    INCOMPLETE = "incomplete"
    BLANK = "blank"
    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Marked:
    """A mark, and one line for the student that does not give the key away. It is true exactly when it is right."""

    mark: Mark
    feedback: str

    def __bool__(self) -> bool:
        return self.mark is Mark.RIGHT


class Key:
    """A problem or a sheet, worked once, against which answers are marked. Threads may share it.

    The last statement of each exercise is its question. A problem with no exercise is one, and so is a SymPy
    expression, which asks for its closed form or value where the `conditions` hold.

    >>> Key("exercise 1 { derive sum(i^2, i = 1..n) }").mark("1", "n(2n-1)")
    Marked(mark='wrong', feedback='at n = 2 yours gives 6, and the sum is 5')
    """

    def __init__(
        self,
        source: str | SymPy,
        *,
        conditions: Sequence[SymPy] = (),
        syntax: Syntax = "gnomon",
        timeout: float = TIMEOUT,
    ) -> None:
        self._statement: Statement | None = None
        self._timeout = timeout = seconds(timeout)
        self._renamed: dict[str, str] = {}
        """The user's names that are no variables in gnomon, by the names that stand in for them."""
        if isinstance(conditions, str) or not isinstance(conditions, Sequence):
            raise TypeError("conditions is a list of SymPy relations, such as [Ne(r, 1)]")
        if is_sympy(source):
            from . import _from_sympy
            from ._symbols import spelling

            self._statement = _from_sympy.question(source, conditions, timeout)
            for name, symbol in self._statement.symbols.items():
                # gnomon reads a Greek letter as its name.
                if name != symbol.name.lstrip("\\") and not (len(symbol.name) == 1 and name == spelling(symbol)):
                    self._renamed[name] = symbol.name
            source, syntax = self._statement.text, "gnomon"
        elif conditions:
            raise TypeError("the range of a key in text is part of the text, as in 'derive ... for r != 1'")
        self._native = _native.Key(text_of(source, "a key"), syntax, timeout)
        if syntax == "gnomon" and not self._native.exercises():
            self._native = _native.Key(f"exercise 1 {{ {source}\n}}", syntax, timeout)
        self.exercises = self._native.exercises()
        """The names of the exercises, in order."""

    def mark(self, exercise: str | int, answer: object) -> Marked:
        """Marks an answer: text as a student typed it, a number, a SymPy expression, or a list or set of solutions."""
        try:
            mark, feedback = self._native.mark(str(exercise), self._text(answer))
        except Error as error:
            if "not the start of a statement" not in str(error):
                raise
            raise Error(f"{error}; a question has a keyword, as in 'derive sum(k, k = 1..n)'") from None
        # A lone letter is a name only before `=`: it may be an English word.
        feedback = re.sub(r"\b[A-Za-z]+(\d+\b|(?= = ))", lambda name: self._renamed.get(name[0], name[0]), feedback)
        return Marked(Mark(mark), feedback)

    def _text(self, answer: object) -> str:
        if isinstance(answer, str):
            if self._renamed and answer.strip():
                raise Error(
                    f"an answer in text cannot name the question's symbol {next(iter(self._renamed.values()))}; "
                    "give the answer in SymPy, or give the symbol a name such as x, a1 or alpha"
                )
            return answer
        if isinstance(answer, float):
            decimal = Decimal(str(answer))
            if decimal.is_nan():
                raise Error("the answer is nan, which is no number")
            return f"{decimal:f}" if decimal.is_finite() else str(answer)
        if isinstance(answer, int | Fraction) and not isinstance(answer, bool):
            return numeral(answer.numerator, answer.denominator)
        if isinstance(answer, tuple):
            return f"({', '.join(map(self._text, answer))})"
        if isinstance(answer, list | set | frozenset):
            return ", ".join(map(self._text, answer)) or "none"
        if not is_sympy(answer):
            raise TypeError(f"an answer is text, a number, a list or SymPy, not {type(answer).__name__}")
        from . import _from_sympy

        return _from_sympy.answer(answer, self._statement, self._timeout)

    def __repr__(self) -> str:
        return f"<Key: exercises {', '.join(self.exercises)}>"


@overload
def mark(
    key: str | SymPy,
    answer: object,
    /,
    *,
    conditions: Sequence[SymPy] = ...,
    syntax: Syntax = ...,
    timeout: float = ...,
) -> Marked: ...
@overload
def mark(key: str, exercise: str | int, answer: object, /, *, syntax: Syntax = ..., timeout: float = ...) -> Marked: ...
def mark(
    key: str | SymPy,
    /,
    *arguments: object,
    conditions: Sequence[SymPy] = (),
    syntax: Syntax = "gnomon",
    timeout: float = TIMEOUT,
) -> Marked:
    """`mark(key, answer)` or `mark(key, exercise, answer)` marks one answer. For many, make a `Key` once.

    >>> mark("derive sum(i, i = 1..n)", "(n^2 + n)/2").mark
    'right'
    """
    if len(arguments) not in (1, 2):
        raise TypeError("call mark(key, answer) or mark(key, exercise, answer)")
    worked = Key(key, conditions=conditions, syntax=syntax, timeout=timeout)
    exercises = arguments[:-1] or worked.exercises
    if not exercises:
        raise Error("the key has no question")
    if len(exercises) > 1:
        raise Error(f"the key has {len(exercises)} exercises; call mark(key, exercise, answer)")
    return worked.mark(str(exercises[0]), arguments[-1])
