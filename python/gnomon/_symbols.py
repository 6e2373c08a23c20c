"""What SymPy's symbols are called in gnomon, and what they range over."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import sympy as sp

from ._native import Error
from ._values import SymPy

# `e`, `pi` and `phi` are constants, unless digits follow.
_VARIABLE = re.compile(
    "(?!(e|pi|phi)$)([A-Za-z]|alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|omicron|pi|rho"
    "|sigma|tau|upsilon|phi|chi|psi|omega)[0-9]*"
)
# The assumptions that a range can state, the stronger before those that they imply.
_CONDITIONS = [
    ("prime", True, "{} is prime"),
    ("composite", True, "{0} > 1 and not {0} is prime"),
    ("positive", True, "{} > 0"),
    ("negative", True, "{} < 0"),
    ("nonnegative", True, "{} >= 0"),
    ("nonpositive", True, "{} <= 0"),
    ("even", True, "{} is even"),
    ("odd", True, "{} is odd"),
    ("integer", False, "not {} is integer"),
    ("even", False, "not {} is even"),
    ("odd", False, "not {} is odd"),
    ("zero", False, "{} != 0"),
    ("prime", False, "not {} is prime"),
    ("composite", False, "not {0} is integer or {0} <= 1 or {0} is prime"),
]
# These are read as `real`, and `Statement.confirm` sees to it that a counterexample meets them.
WIDENED = ("rational", "irrational", "algebraic", "transcendental")
_COUNTERS = set("ijklmn")
_OF_NATURALS = (sp.factorial, sp.harmonic, sp.bernoulli, sp.catalan, sp.fibonacci, sp.lucas, sp.totient, sp.mobius)


def spelling(symbol: SymPy) -> str:
    """The name, with `x_{1}` as `x1` and a Greek letter spelt out."""
    name = re.sub(r"^\\|_\{?(?=[0-9]+\}?$)|(?<=[0-9])\}$", "", symbol.name)
    name = re.sub("[\u03b1-\u03c9]", lambda letter: unicodedata.name(letter[0]).split()[-1].lower(), name)
    return name.replace("lamda", "lambda")


def fresh_name(symbol: SymPy, taken: Collection[str]) -> str:
    name = spelling(symbol)
    stem = name.rstrip("0123456789") if _VARIABLE.fullmatch(name + "1") else (re.findall("[A-Za-z]", name) or "x")[0]
    names = (f"{stem}{number}" if number else name for number in count())
    return next(name for name in names if _VARIABLE.fullmatch(name) and name not in taken)


def names_for(symbols: Iterable[SymPy], taken: Collection[str] = ()) -> dict[SymPy, str]:
    """A symbol keeps its own name where it can."""
    names: dict[SymPy, str] = {}
    for symbol in sorted(symbols, key=lambda x: (not _VARIABLE.fullmatch(str(x)), str(x), sp.srepr(x))):
        names[symbol] = fresh_name(symbol, [*taken, *names.values()])
    return names


@dataclass(frozen=True)
class Variable:
    name: str
    range: list[str]
    """Its declaration, and then its conditions."""
    typed: SymPy
    """A symbol with all that the range says."""
    is_inferred: bool = False
    """Whether the user has not said how far down it goes."""


def variables(subject: SymPy, conditions: Sequence[SymPy]) -> dict[SymPy, Variable]:
    whole = sp.Tuple(subject, *conditions)
    for other in whole.free_symbols:
        if not isinstance(other, sp.Symbol):
            raise Error(f"gnomon has nothing for SymPy's {type(other).__name__}, as in {other}")
    naturals, integers = _whole_symbols(whole)
    # Whoever compares a symbol with a number below 1 in a condition, or below 0 at all, has said how far down it goes.
    lowered = set[SymPy]()
    for relation in whole.atoms(sp.Lt, sp.Le, sp.Gt, sp.Ge):
        bound = next((side for side in relation.args if side.is_Rational and side <= 0), None)
        if bound is not None and relation in sp.Tuple(*conditions).atoms(sp.Rel):
            lowered |= set(_bare(*relation.args))
        elif bound is not None and (bound < 0 or (isinstance(relation, sp.Lt | sp.Gt) and relation.gts == 0)):
            lowered |= {side for side in relation.args if side.is_Symbol}
    return {
        x: _variable(x, name, x in naturals | integers, x in naturals - lowered and _is_plain(x))
        for x, name in names_for(whole.free_symbols).items()
    }


def _variable(symbol: SymPy, name: str, is_whole: bool, is_natural: bool) -> Variable:
    facts = symbol.assumptions0
    wider = ("complex", "extended_real", "algebraic", "transcendental")
    if not symbol.is_commutative or symbol.is_real is False or (not symbol.is_real and any(map(facts.get, wider))):
        raise Error(f"gnomon works with real numbers, and the assumptions of {symbol} allow others")
    added = {"integer": True} if is_whole and symbol.is_integer is None else {"real": True}
    typed = sp.Dummy(name, **facts | added | ({"nonnegative": True} if is_natural else {}))
    kind = "real" if not typed.is_integer else "natural" if typed.is_nonnegative else "integer"
    stated = {"integer": True, "nonnegative": True} if kind == "natural" else {kind: True}
    range_ = [f"{kind} {name}"]
    for fact, truth, condition in _CONDITIONS:
        if typed.assumptions0.get(fact) is truth and sp.Dummy(**stated).assumptions0.get(fact) is not truth:
            stated[fact] = truth
            range_.append(f"({condition.format(name)})")
    return Variable(name, range_, typed, is_natural)


def _whole_symbols(expression: SymPy) -> tuple[set[SymPy], set[SymPy]]:
    """The symbols that are taken for natural numbers, and those that are taken for integers."""
    bounds, naturals, integers, reals = set[SymPy](), set[SymPy](), set[SymPy](), set[SymPy]()

    def counters(term: SymPy, *, is_linear: bool = True) -> set[SymPy]:
        found = _making_whole(term, is_linear) or set()
        return found if all(_is_plain(x) and is_counter(x) for x in found) else set()

    for part in _parts(expression):
        if isinstance(part, sp.Sum | sp.Product):
            _, *ends = part.limits[-1]
            for end in ends:
                # The sums from x to x + 2, and up to 2x, have a meaning for some x that are not whole.
                if (ends[1] - ends[0]).is_Integer:
                    naturals |= counters(end)
                else:
                    bounds |= {x for x in _making_whole(end, True) or () if _is_plain(x) or (end - x).is_Integer}
        elif isinstance(part, _OF_NATURALS):
            naturals |= counters(part.args[0])
        elif isinstance(part, sp.binomial | sp.rf | sp.ff):
            naturals |= counters(part.args[0]) | counters(part.args[1])
        elif isinstance(part, sp.Pow):
            (integers if part.base.is_negative else naturals).update(counters(part.exp))
            reals.update(*(x.base.free_symbols for x in part.exp.atoms(sp.Pow) if x.exp.is_negative))
        elif isinstance(part, sp.floor | sp.ceiling | sp.frac) or (isinstance(part, sp.Mod) and part.args[1] == 1):
            reals |= part.free_symbols
        elif isinstance(part, sp.Mod):
            integers.update(*(counters(x, is_linear=False) for x in part.args))
    return bounds | (naturals - reals), integers - reals


def _parts(expression: SymPy) -> Iterator[SymPy]:
    """All its parts. A sum has one index, and beneath it the index is an integer that no free symbol is equal to."""
    yield expression
    parts = expression.args
    if isinstance(expression, sp.Sum | sp.Product):
        *inner, (index, *ends) = expression.limits
        body = expression.func(expression.function, *inner) if inner else expression.function
        parts = (_with_integer(body, index), *ends)
    elif isinstance(expression, sp.Limit):
        parts = (_with_integer(*parts[:2]),)
    for part in parts:
        yield from _parts(part)


def _with_integer(body: SymPy, index: SymPy) -> SymPy:
    return body.xreplace({index: sp.Dummy(integer=True)})


def _making_whole(term: SymPy, is_linear: bool) -> set[SymPy] | None:
    """The symbols that are not yet integers, if the term is linear, or else polynomial, in them over the integers."""
    if term.is_integer:
        return set()
    if term.is_Symbol:
        return {term}
    if term.is_Pow and term.exp.is_Integer and term.exp > 0 and not is_linear:
        return _making_whole(term.base, is_linear)
    if not (term.is_Add or term.is_Mul):
        return None
    parts = [_making_whole(part, is_linear) for part in term.args]
    if None in parts or (is_linear and term.is_Mul and sum(map(bool, parts)) > 1):
        return None
    return {x for part in parts for x in part or ()}


def _is_plain(symbol: SymPy) -> bool:
    return bool(symbol.assumptions0 == {"commutative": True})


def is_counter(symbol: SymPy) -> bool:
    return spelling(symbol).rstrip("0123456789") in _COUNTERS


def _bare(*terms: SymPy) -> Iterator[SymPy]:
    """The symbols that no `floor` or other function stands over."""
    for term in terms:
        if term.is_Symbol:
            yield term
        elif isinstance(term, sp.Add | sp.Mul | sp.Pow | sp.Min | sp.Max | sp.Abs):
            yield from _bare(*term.args)
