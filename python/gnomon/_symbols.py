"""What SymPy's symbols are called in gnomon, and what they range over."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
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
_OF_NATURALS = (sp.factorial, sp.gamma, sp.harmonic, sp.bernoulli, sp.catalan, sp.fibonacci, sp.lucas, sp.totient)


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
    """Whether its range comes from where it stands."""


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
    found = {}
    for x, name in names_for(whole.free_symbols).items():
        variable = _variable(x, name, x in naturals | integers, x in naturals - lowered)
        found[x] = replace(variable, is_inferred=False) if x in lowered else variable
    return found


def _variable(symbol: SymPy, name: str, is_whole: bool, is_natural: bool) -> Variable:
    facts = symbol.assumptions0
    wider = ("complex", "extended_real", "algebraic", "transcendental")
    if not symbol.is_commutative or symbol.is_real is False or (not symbol.is_real and any(map(facts.get, wider))):
        raise Error(f"gnomon works with real numbers, and the assumptions of {symbol} allow others")
    has_sign = symbol.is_nonnegative is not None or symbol.is_nonpositive is not None
    # `positive=True` implies `real=True`, which on its own says that the symbol is not meant to be whole.
    is_open = (
        symbol.is_integer is None and not symbol.is_rational and (has_sign or symbol.is_nonzero or not symbol.is_real)
    )
    is_inferred = bool(is_whole and is_open)
    added = {"integer": True} if is_inferred else {"real": True}
    if is_inferred and is_natural and not has_sign:
        added["nonnegative"] = True
    typed = sp.Dummy(name, **facts | added)
    kind = "real" if not typed.is_integer else "natural" if typed.is_nonnegative else "integer"
    stated = {"integer": True, "nonnegative": True} if kind == "natural" else {kind: True}
    range_ = [f"{kind} {name}"]
    for fact, truth, condition in _CONDITIONS:
        if typed.assumptions0.get(fact) is truth and sp.Dummy(**stated).assumptions0.get(fact) is not truth:
            stated[fact] = truth
            range_.append(f"({condition.format(name)})")
    return Variable(name, range_, typed, is_inferred)


def _whole_symbols(expression: SymPy) -> tuple[set[SymPy], set[SymPy]]:
    """The symbols that stand where a natural number does, and those that stand where an integer does."""
    naturals: set[SymPy] = set()
    integers: set[SymPy] = set()
    for argument in expression.args:
        inner = _whole_symbols(argument)
        naturals, integers = naturals | inner[0], integers | inner[1]
    if isinstance(expression, sp.Sum | sp.Product):
        naturals |= set(_bare(*(bound for limit in expression.limits for bound in limit[1:])))
    elif isinstance(expression, (*_OF_NATURALS, sp.mobius)):
        naturals |= set(_bare(expression.args[0]))
    elif isinstance(expression, sp.binomial | sp.rf | sp.ff):
        naturals |= {*_bare(expression.args[1]), *filter(is_counter, _bare(expression.args[0]))}
    elif isinstance(expression, sp.Mod) and expression.args[1] != 1:
        integers |= set(filter(is_counter, _bare(*expression.args)))
    elif isinstance(expression, sp.Pow) and expression.base.is_negative:
        integers |= set(_bare(expression.exp))
    elif isinstance(expression, sp.Pow):
        naturals |= set(filter(is_counter, _bare(expression.exp)))
    if isinstance(expression, sp.Sum | sp.Product | sp.Limit):
        return naturals & expression.free_symbols, integers & expression.free_symbols
    return naturals, integers


def is_counter(symbol: SymPy) -> bool:
    return spelling(symbol).rstrip("0123456789") in _COUNTERS


def _bare(*terms: SymPy) -> Iterator[SymPy]:
    """The symbols that no `floor` or other function stands over."""
    for term in terms:
        if term.is_Symbol:
            yield term
        elif isinstance(term, sp.Add | sp.Mul | sp.Pow | sp.Min | sp.Max | sp.Abs):
            yield from _bare(*term.args)
