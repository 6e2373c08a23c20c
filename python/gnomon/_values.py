"""The numbers and expressions in a finding."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native

if TYPE_CHECKING:
    from ._native import _Tree

# Seconds for each statement.
TIMEOUT = 10.0
# SymPy is optional and has no types.
SymPy: TypeAlias = Any
# The user's own symbols, by the names that gnomon knows them by.
Symbols: TypeAlias = Mapping[str, SymPy]


class Named(str, Enum):
    """An enumeration whose members are equal to their names, and print as them."""

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        return repr(self.value)


class Expression(str):
    """An exact value that is no rational number, or a closed form or a condition: its text in gnomon's language."""

    _tree: _Tree
    _symbols: Symbols

    def to_sympy(self, *symbols: SymPy) -> SymPy:
        """The same in SymPy. A variable is the one of `symbols` that has its name, or the symbol that it came from."""
        return as_sympy(self._tree, self._symbols, symbols)

    def _repr_latex_(self) -> str | None:
        try:
            return f"${_sympy().latex(self.to_sympy())}$"
        except (ImportError, _native.Error):
            return None


Value: TypeAlias = int | Fraction | Expression


class Point(dict[Any, Value]):
    """A dictionary whose keys are names or SymPy symbols. A symbol's entry is found by its name too."""

    def __missing__(self, name: object) -> Value:
        values = [value for key, value in self.items() if str(key) == str(name)]
        if len(values) != 1:
            raise KeyError(name)
        return values[0]


def is_sympy(value: object) -> bool:
    """Whoever has a SymPy object has imported SymPy already."""
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Basic) and _sympy() is sympy


def _sympy() -> SymPy:
    try:
        import sympy
    except ImportError as error:
        raise ImportError("to_sympy() needs SymPy: pip install sympy") from error
    # Older ones mean something else by `bernoulli(1)`.
    if [int(part) for part in re.findall(r"\d+", sympy.__version__)[:2]] < [1, 13]:
        raise ImportError(f"gnomon needs SymPy 1.13 or later, not {sympy.__version__}")
    return sympy


def as_sympy(tree: _Tree, known: Symbols, given: Iterable[SymPy]) -> SymPy:
    sympy = _sympy()
    from ._to_sympy import build

    symbols = dict(known)
    for symbol in given:
        if not isinstance(symbol, sympy.Symbol):
            raise TypeError(f"to_sympy() takes symbols, not {type(symbol).__name__}")
        symbols[symbol.name] = symbol
    return build(tree, symbols)


def value(text: str, tree: _Tree, symbols: Symbols) -> Value:
    match tree:
        case ("number", (int(numerator), int(denominator))):
            return numerator if denominator == 1 else Fraction(numerator, denominator)
    expression = Expression(text)
    expression._tree, expression._symbols = tree, symbols
    return expression


def result(text: str, tree: _Tree, symbols: Symbols) -> Value | list[Value | tuple[Value, ...]]:
    """As `value`, but the solutions of a `find` are a list."""
    match tree:
        case ("solutions", list(solutions)):
            return [_solution(*pair, symbols) for pair in zip(_items(text), solutions, strict=True)]
    return value(text, tree, symbols)


def _solution(text: str, tree: _Tree, symbols: Symbols) -> Value | tuple[Value, ...]:
    match tree:
        case ("tuple", list(parts)):
            return tuple(value(*pair, symbols) for pair in zip(_items(text[1:-1]), parts, strict=True))
    return value(text, tree, symbols)


def _items(text: str) -> list[str]:
    """Cuts at the commas outside brackets."""
    items, depth, start = [], 0, 0
    for sign in re.finditer("[(),]", text):
        depth += {"(": 1, ")": -1, ",": 0}[sign[0]]
        if sign[0] == "," and depth == 0:
            items.append(text[start : sign.start()].strip())
            start = sign.end()
    return [*items, text[start:].strip()] if text else []


def number_or_text(text: str) -> int | Fraction | str:
    if not re.fullmatch(r"-?\d+(/\d+)?", text):
        return text
    # `int` refuses text of more than 4,300 digits.
    numerator, *denominator = (int(Decimal(part)) for part in text.split("/"))
    return Fraction(numerator, *denominator) if denominator else numerator


def numeral(numerator: int, denominator: int = 1) -> str:
    text = str(numerator) if numerator.bit_length() < 2000 else _native.digits(numerator)
    return text if denominator == 1 else f"{text}/{numeral(denominator)}"
