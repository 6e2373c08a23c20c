"""The library's trees as SymPy expressions that have the same value wherever gnomon's are defined."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import sympy as sp

from . import _native
from ._native import Error
from ._values import TIMEOUT, Symbols, SymPy, numeral

if TYPE_CHECKING:
    from ._native import _Tree


def build(tree: _Tree, symbols: Symbols) -> SymPy:
    match tree:
        case str(name):
            return symbols[name] if name in symbols else sp.Symbol(name)
        case ("number", (int(numerator), int(denominator))):
            return sp.Rational(numerator, denominator)
        case ("sum" | "prod" as fold, [body, str(name), low, high]):
            index, first, last = sp.Dummy(name, integer=True), build(low, symbols), build(high, symbols)
            # SymPy's sum is not empty where its limits are reversed.
            limits = (index, first, sp.Max(last, first - 1))
            return (sp.Sum if fold == "sum" else sp.Product)(build(body, {**symbols, name: index}), limits)
        case (operation, list(arguments)) if operation != "other":
            return (_OPERATIONS.get(operation) or _numerical(operation))(*(build(x, symbols) for x in arguments))
    raise Error("SymPy has nothing for this result, which speaks of a game, a divergence or a definition")


@cache
def _numerical(name: str, text: str = "") -> SymPy:
    """A function that SymPy lacks, or would apply to polynomials. It waits for numbers, and then gnomon computes it."""

    def evaluate(_: SymPy, *arguments: SymPy) -> SymPy:
        if not all(x.is_Rational for x in arguments):
            return None
        numerals = [f"({numeral(int(x.p), int(x.q))})" for x in arguments]
        term = text.format(*numerals) if text else f"{name}({', '.join(numerals)})"
        result = _native.run(f"compute {term}", "gnomon", TIMEOUT, False)[1][0]["result"]
        return None if result is None else build(result[1], {})

    return type(sp.Function)(name, (sp.Function,), {"eval": classmethod(evaluate)})


def _test(name: str, text: str) -> Callable[..., SymPy]:
    return lambda *arguments: sp.Eq(_numerical(name, f"if({text}, 1, 0)")(*arguments), 1)


def _is_integer(x: SymPy) -> SymPy:
    return sp.Eq(sp.floor(x), x)


def _divides(a: SymPy, b: SymPy) -> SymPy:
    return sp.Eq(sp.Mod(b, a), 0) if a.is_Integer and a != 0 else _test("divides", "{} | {}")(a, b)


def _root(order: SymPy, x: SymPy) -> SymPy:
    # SymPy's root of a negative number is complex.
    return sp.root(x, order) if order.is_even or x.is_nonnegative else sp.sign(x) * sp.root(abs(x), order)


def _faulhaber(k: SymPy, x: SymPy) -> SymPy:
    return (sp.bernoulli(k + 1, x + 1) - sp.bernoulli(k + 1, 1)) / (k + 1)


_OPERATIONS: dict[str, Callable[..., SymPy]] = {
    "+": sp.Add,
    "*": sp.Mul,
    "/": lambda a, b: sp.Mul(a, 1 / b),
    "^": sp.Pow,
    "neg": lambda x: -x,
    "if": lambda condition, then, otherwise: sp.Piecewise((then, condition), (otherwise, True)),
    "e": lambda: sp.E,
    "pi": lambda: sp.pi,
    "phi": lambda: sp.GoldenRatio,
    "inf": lambda: sp.oo,
    "-inf": lambda: -sp.oo,
    "sqrt": sp.sqrt,
    "root": _root,
    "exp": sp.exp,
    "ln": sp.log,
    "log": lambda base, x: sp.log(x, base),
    "abs": sp.Abs,
    "floor": sp.floor,
    "ceil": sp.ceiling,
    "min": sp.Min,
    "max": sp.Max,
    "mod": sp.Mod,
    "factorial": sp.factorial,
    "binomial": sp.binomial,
    "rising": sp.rf,
    "falling": sp.ff,
    "fib": sp.fibonacci,
    "lucas": sp.lucas,
    "harmonic": sp.harmonic,
    # SymPy's B(1) is +1/2.
    "bernoulli": lambda n: (-1) ** n * sp.bernoulli(n),
    "faulhaber": _faulhaber,
    "totient": sp.totient,
    "mobius": sp.mobius,
    "=": sp.Eq,
    "!=": sp.Ne,
    "<": sp.Lt,
    "<=": sp.Le,
    ">": sp.Gt,
    ">=": sp.Ge,
    "|": _divides,
    "congruent": lambda a, b, modulus: _divides(modulus, a - b),
    "in": lambda x, low, high: sp.And(_is_integer(x), low <= x, x <= high),
    "integer": _is_integer,
    "even": lambda x: sp.Eq(sp.Mod(x, 2), 0),
    "odd": lambda x: sp.Eq(sp.Mod(x, 2), 1),
    "prime": _test("is_prime", "{} is prime"),
    "square": _test("is_square", "{} is square"),
    "true": lambda: sp.true,
    "false": lambda: sp.false,
    "not": sp.Not,
    "and": sp.And,
    "or": sp.Or,
    "implies": sp.Implies,
    "iff": sp.Equivalent,
    "solutions": sp.FiniteSet,
    "tuple": sp.Tuple,
}
