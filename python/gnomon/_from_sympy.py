"""SymPy expressions as text in gnomon's language.

Wherever the text is defined it has SymPy's value, so a proof of it is a proof of what was asked. It may be undefined
where SymPy has a value, so a refutation is confirmed with SymPy.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import sympy as sp

from . import _native
from ._native import Error
from ._symbols import WIDENED, Variable, fresh_name, is_counter, names_for, spelling, variables
from ._values import Expression, SymPy, is_sympy, numeral

if TYPE_CHECKING:
    from ._results import Finding

_CONSTANTS = {sp.E: "e", sp.pi: "pi", sp.GoldenRatio: "phi"}
_RELATIONS = {sp.Eq: "=", sp.Ne: "!=", sp.Lt: "<", sp.Le: "<=", sp.Gt: ">", sp.Ge: ">="}
# By type and number of arguments: the text, and the argument that must be an integer, if any.
_FUNCTIONS: dict[tuple[SymPy, int], tuple[str, int | None]] = {
    (sp.Abs, 1): ("abs({})", None),
    (sp.floor, 1): ("floor({})", None),
    (sp.ceiling, 1): ("ceil({})", None),
    (sp.frac, 1): ("{0} - floor({0})", None),
    (sp.sign, 1): ("if({0} > 0, 1, if({0} < 0, -1, 0))", None),
    (sp.KroneckerDelta, 2): ("if({} = {}, 1, 0)", None),
    (sp.exp, 1): ("exp({})", None),
    (sp.log, 1): ("ln({})", None),
    (sp.log, 2): ("ln({})/ln({})", None),
    (sp.factorial, 1): ("factorial({})", 0),
    (sp.gamma, 1): ("factorial({} - 1)", 0),
    (sp.binomial, 2): ("binomial({}, {})", 1),
    (sp.rf, 2): ("rising({}, {})", 1),
    (sp.ff, 2): ("falling({}, {})", 1),
    (sp.fibonacci, 1): ("fib({})", 0),
    (sp.lucas, 1): ("lucas({})", 0),
    (sp.harmonic, 1): ("harmonic({})", 0),
    (sp.catalan, 1): ("binomial(2*{0}, {0})/({0} + 1)", 0),
    # SymPy's B(1) is +1/2.
    (sp.bernoulli, 1): ("(-1)^{0}*bernoulli({0})", 0),
    (sp.totient, 1): ("totient({})", 0),
    (sp.mobius, 1): ("mobius({})", 0),
}
# SymPy extends these to negative integers, and gnomon does not.
_EXTENDED = (sp.rf, sp.ff, sp.catalan)


@dataclass(frozen=True)
class _Writer:
    """Writes terms and formulas in one scope."""

    scope: Mapping[SymPy, Variable]
    range: Sequence[str]
    """What is known in the scope, as the items of a `for` clause."""
    timeout: float
    narrowable: frozenset[SymPy] = frozenset()
    """The symbols whose range may be cut to where the sums run forwards."""
    narrowings: list[str] | None = None
    is_condition: bool = False
    """A point where a condition is undefined is dropped in silence, so SymPy must have no value there either."""

    def formula(self, formula: SymPy) -> str:
        kind = type(formula)
        if formula is sp.true or formula is sp.false:
            return str(formula).lower()
        if kind is sp.Eq and isinstance(formula.lhs, sp.Sum | sp.Product | sp.Limit) and formula.rhs in (sp.oo, -sp.oo):
            return f"{self.term(formula.lhs)} = {'inf' if formula.rhs is sp.oo else '-inf'}"
        if kind in _RELATIONS:
            return f"{self.atom(formula.lhs)} {_RELATIONS[kind]} {self.atom(formula.rhs)}"
        if kind is sp.Contains and formula.args[1] is sp.Integers:
            return f"{self.atom(formula.args[0])} is integer"
        if kind not in (sp.And, sp.Or, sp.Not, sp.Implies, sp.Equivalent):
            raise Error(f"{formula} is not a relation such as a >= b or Eq(a, b), nor And, Or, Not or Implies of those")
        # SymPy's operands have no order, and in gnomon the left guards the right.
        ordered = formula.args if kind is sp.Implies else sorted(formula.args, key=_partiality)
        parts = [f"({self.formula(part)})" for part in ordered]
        if kind is sp.Not:
            return f"not {parts[0]}"
        if kind is sp.Equivalent:
            return " and ".join(f"({parts[0]} iff {part})" for part in parts[1:])
        return f" {kind.__name__.lower()} ".join(parts)

    def atom(self, term: SymPy) -> str:
        text = self.term(term)
        return text if text.isalnum() else f"({text})"

    def term(self, term: SymPy) -> str:
        kind, arguments = type(term), term.args
        if isinstance(term, sp.Rational):
            return numeral(int(term.p), int(term.q))
        if isinstance(term, sp.Symbol):
            return self.scope[term].name
        if isinstance(term, sp.NumberSymbol) and term in _CONSTANTS:
            return _CONSTANTS[term]
        if kind is sp.Add:
            return self._sum(term)
        if kind is sp.Mul or (kind is sp.Pow and _is_reciprocal(term)):
            return self._product(sp.Mul.make_args(term))
        if kind is sp.Pow:
            return self._power(*arguments)
        if kind in (sp.Min, sp.Max):
            return f"{kind.__name__.lower()}({', '.join(map(self.term, arguments))})"
        if kind is sp.Mod:
            return self._remainder(*arguments)
        if kind is sp.Piecewise:
            return self._choice(arguments)
        if kind in (sp.Sum, sp.Product):
            return self._series(kind, term.function, term.limits)
        if kind is sp.Limit:
            return self._limit(*arguments[:3])
        if kind is sp.harmonic and len(arguments) == 2:
            self._require_whole(arguments[0], term, is_natural=True)
            index = sp.Dummy("i")
            return self._series(sp.Sum, index ** -arguments[1], [(index, sp.S.One, arguments[0])])
        if (kind, len(arguments)) in _FUNCTIONS:
            text, whole = _FUNCTIONS[kind, len(arguments)]
            parts = [self.atom(argument) for argument in arguments]
            if whole is not None:
                self._require_whole(arguments[whole], term, is_natural=kind in _EXTENDED)
            if self.is_condition and kind in (sp.log, sp.factorial, sp.gamma):
                for argument in arguments:
                    self._require_sign(argument, term, is_strict=kind is not sp.factorial)
            return text.format(*parts)
        raise Error(_refusal(term))

    def _sum(self, term: SymPy) -> str:
        # To order terms SymPy evaluates those that are numbers.
        terms = list(reversed(term.args)) if term.has(sp.Sum, sp.Product, sp.Limit) else term.as_ordered_terms()
        first = terms.pop(next((place for place, x in enumerate(terms) if not _has_minus(x)), 0))
        return self.atom(first) + "".join(map(self._summand, terms))

    def _summand(self, term: SymPy) -> str:
        if _has_minus(term):
            first, *rest = sp.Mul.make_args(term)
            return f" - ({self._product([-first, *rest])})"
        return f" + {self.atom(term)}"

    def _product(self, factors: Sequence[SymPy]) -> str:
        sign, above, below = 1, [], []
        for factor in factors:
            if factor.is_Rational:
                sign *= -1 if factor.p < 0 else 1
                above.append(numeral(abs(int(factor.p))))
                below.append(numeral(int(factor.q)))
            elif _is_reciprocal(factor):
                below.append(f"({self._power(factor.base, -factor.exp)})")
            else:
                above.append(self.atom(factor))
        numerator, denominator = ("*".join(x for x in side if x != "1") for side in (above, below))
        return ("-" if sign < 0 else "") + (numerator or "1") + (f"/({denominator})" if denominator else "")

    def _power(self, base: SymPy, exponent: SymPy) -> str:
        if self.is_condition and not self._is_integer(exponent):
            self._require_sign(base, sp.Pow(base, exponent, evaluate=False), is_strict=False)
        # Such a power of a negative number is undefined in gnomon, so principal and real roots never meet.
        return self.term(base) if exponent is sp.S.One else f"{self.atom(base)}^{self.atom(exponent)}"

    def _remainder(self, value: SymPy, modulus: SymPy) -> str:
        a, b = self.atom(value), self.atom(modulus)
        if self._is_integer(value) and self._is_integer(modulus) and self._is_nonnegative(modulus - 1):
            return f"{a} mod {b}"
        return f"{a} - {b}*floor({a}/{b})"

    def _choice(self, cases: Sequence[SymPy]) -> str:
        (value, condition), *rest = cases
        if condition is sp.true:
            return self.term(value)
        if not rest:
            raise Error("a Piecewise needs a last case with the condition True")
        formula = self.formula(condition)
        then, otherwise = (
            replace(self, range=[*self.range, f"({known})"], narrowable=frozenset())
            for known in (formula, f"not ({formula})")
        )
        return f"if({formula}, {then.term(value)}, {otherwise._choice(rest)})"

    def _series(self, kind: SymPy, body: SymPy, limits: Sequence[SymPy]) -> str:
        if not limits:
            return self.term(body)
        *inner, (index, low, high) = limits
        is_endless = high is sp.oo
        a, b = self.atom(low), "inf" if is_endless else self.atom(high)
        for bound in (low,) if is_endless else (low, high):
            self._require_whole(bound, kind(body, *limits))

        def write(first: str, last: str) -> str:
            writer, name = self._binding(index, first, last)
            text = writer._series(kind, body, inner)
            return f"{'sum' if kind is sp.Sum else 'prod'}({text}, {name} = {first}..{last})"

        if is_endless or self._is_nonnegative(high - low + 1):
            return write(a, b)
        # With its limits reversed gnomon's sum is empty, and SymPy's is minus the sum of what lies between them.
        is_reversed = self._is_nonnegative(low - high - 1)
        if not is_reversed and self.narrowings is not None and sp.Tuple(low, high).free_symbols <= self.narrowable:
            self.narrowings.append(f"({b} >= {self.atom(low - 1)})")
            return write(a, b)
        between = write(self.atom(high + 1), self.atom(low - 1))
        if is_reversed:
            return f"-{between}" if kind is sp.Sum else f"1/{between}"
        return f"{write(a, b)} {'-' if kind is sp.Sum else '/'} {between}"

    def _limit(self, body: SymPy, index: SymPy, point: SymPy) -> str:
        if point is not sp.oo or not index.is_integer:
            raise Error("gnomon has only the limits of sequences: Limit(a, n, oo), where n has integer=True")
        # gnomon takes a limit in x for one of a real variable.
        writer, name = self._binding(index, "0", "inf", None if is_counter(index) else sp.Symbol("n"))
        return f"limit({writer.term(body)}, {name} -> inf)"

    def _binding(self, index: SymPy, first: str, last: str, namesake: SymPy = None) -> tuple[_Writer, str]:
        """The writer beneath an index. It may hide a symbol, whose name stays taken under a key of its own."""
        name = fresh_name(namesake or index, [variable.name for variable in self.scope.values()])
        scope = {sp.Dummy() if symbol == index else symbol: variable for symbol, variable in self.scope.items()}
        scope[index] = Variable(name, [], sp.Dummy(name, integer=True))
        bounds = [f"({name} >= {first})", *([] if last == "inf" else [f"({name} <= {last})"])]
        range_ = [*self.range, f"integer {name}", *bounds]
        return replace(self, scope=scope, range=range_, narrowable=self.narrowable - {index}), name

    def _require_whole(self, term: SymPy, within: SymPy, *, is_natural: bool = False) -> None:
        if not self._is_integer(term) or (is_natural and not self._is_nonnegative(term)):
            kind, facts = ("a natural number", ", nonnegative=True") if is_natural else ("an integer", "")
            raise Error(f"in {within}, {term} must be {kind}; give its symbols integer=True{facts} or the like")

    def _require_sign(self, term: SymPy, within: SymPy, *, is_strict: bool) -> None:
        if not (self._is(term, "is_positive", "> 0") if is_strict else self._is_nonnegative(term)):
            raise Error(
                f"a condition has {within}, which SymPy can evaluate where it is no real number; "
                f"add the condition {term} {'>' if is_strict else '>='} 0"
            )

    def _is_integer(self, term: SymPy) -> bool:
        return self._is(term, "is_integer", "is integer")

    def _is_nonnegative(self, term: SymPy) -> bool:
        return self._is(term, "is_nonnegative", ">= 0")

    def _is(self, term: SymPy, attribute: str, words: str) -> bool:
        """Whether it is so throughout the scope, by SymPy's assumptions or else by a proof."""
        typed = term.xreplace({symbol: variable.typed for symbol, variable in self.scope.items()})
        known = None if term.has(sp.Sum, sp.Product, sp.Limit) else getattr(typed, attribute)
        if known is not None:
            return bool(known)
        source = f"prove {self.atom(term)} {words}{_clause([*self.range, *(self.narrowings or [])])}"
        return _native.run(source, "gnomon", self.timeout, False)[0].verdict() == "proved"


class Statement:
    """A `prove`, `derive` or `compute` of a SymPy expression."""

    def __init__(self, keyword: str, subject: SymPy, conditions: Sequence[SymPy], timeout: float) -> None:
        if subject is sp.true or subject is sp.false:
            raise Error(f"SymPy has made this {subject} already; write Eq(a, b, evaluate=False), or likewise Ge or Gt")
        for condition in conditions:
            if not is_sympy(condition):
                raise TypeError(f"a condition is a SymPy relation, such as n >= 1, not {type(condition).__name__}")
        self._subject = subject
        self.scope = variables(subject, conditions)
        self.symbols = {variable.name: symbol for symbol, variable in self.scope.items()}
        if keyword == "compute" and self.scope:
            raise Error(f"compute() takes no free symbol, such as {next(iter(self.scope))}; use derive()")
        range_ = [item for variable in self.scope.values() for item in variable.range]
        waiting = [part for condition in conditions for part in _conjuncts(condition) if part is not sp.true]
        while waiting:
            range_.append(f"({_take_condition(waiting, _Writer(self.scope, range_, timeout, is_condition=True))})")
        # A claim is about every value that was declared. A closed form comes with the range on which it holds.
        narrowable = frozenset(x for x, variable in self.scope.items() if variable.is_inferred or keyword == "derive")
        narrowings: list[str] = []
        writer = _Writer(self.scope, range_, timeout, narrowable, narrowings)
        body = writer.formula(subject) if keyword == "prove" else writer.atom(subject)
        self.text = f"{keyword} {body}{_clause([*range_, *narrowings])}"

    def confirm(self, finding: Finding) -> None:
        """Raises if gnomon has refuted the text at a point that does not refute the expression."""
        if finding.verdict != "refuted":
            return
        values = (finding.counterexample or {}).items()
        point = {x: value.to_sympy() if isinstance(value, Expression) else sp.Rational(value) for x, value in values}
        place = "".join(
            f" at {self.symbols[name]} = {text}," for name, text, _ in finding._fields["counterexample"] or ()
        )
        for symbol, value in point.items():
            for fact in WIDENED:
                if getattr(symbol, f"is_{fact}") and not getattr(value, f"is_{fact}"):
                    raise Error(f"this fails{place} but gnomon cannot confine {symbol} to {fact} numbers")
        if _partiality(self._subject) and _stands(self._subject, point):
            raise Error(
                f"SymPy gives this a value{place} where gnomon, which has only real numbers, leaves it undefined; "
                "narrow the range with an assumption or a condition"
            )


def _conjuncts(formula: SymPy) -> Sequence[SymPy]:
    return sorted(formula.args, key=_partiality) if isinstance(formula, sp.And) else [formula]


def _take_condition(waiting: list[SymPy], writer: _Writer) -> str:
    """Removes and writes the first condition that needs none of the others."""
    errors = []
    for condition in waiting:
        try:
            text = writer.formula(condition)
        except Error as error:
            errors.append(error)
        else:
            waiting.remove(condition)
            return text
    raise errors[0]


def question(term: SymPy, conditions: Sequence[SymPy], timeout: float) -> Statement:
    return Statement("derive" if term.free_symbols or conditions else "compute", term, conditions, timeout)


def answer(given: SymPy, statement: Statement | None, timeout: float) -> str:
    """A student's answer, in the names of the question."""
    if given is sp.S.EmptySet:
        return "none"
    if isinstance(given, sp.FiniteSet | sp.Tuple):
        items = ", ".join(answer(item, statement, timeout) for item in given.args)
        return items if isinstance(given, sp.FiniteSet) else f"({items})"
    if given in (sp.oo, -sp.oo):
        return "inf" if given is sp.oo else "-inf"
    given = given.xreplace({x: sp.Rational(str(x)) for x in given.atoms(sp.Float)})
    scope = variables(given, ())
    known = statement.scope if statement else {}
    names = names_for(scope.keys() - known.keys(), [variable.name for variable in known.values()])
    for symbol, name in names.items():
        if any(symbol.name == other.name for other in known):
            raise Error(f"the answer's {symbol} has other assumptions than the question's; use the same symbol in both")
        if name != spelling(symbol):
            raise Error(f"the symbol {symbol} of the answer is not one of the question's")
    scope = {**known, **{x: replace(scope[x], name=name) for x, name in names.items()}}
    range_ = [item for variable in scope.values() for item in variable.range]
    writer = _Writer(scope, range_, timeout)
    return writer.term(given) if isinstance(given, sp.Expr) else writer.formula(given)


def _clause(range_: Sequence[str]) -> str:
    return f" for {', '.join(range_)}" if range_ else ""


def _has_minus(term: SymPy) -> bool:
    first = sp.Mul.make_args(term)[0]
    return bool(first.is_Rational and first.p < 0)


def _is_reciprocal(term: SymPy) -> bool:
    return type(term) is sp.Pow and bool(term.exp.is_Rational and term.exp.p < 0)


def _partiality(expression: SymPy) -> int:
    """How many of its parts may be undefined."""
    parts = sp.preorder_traversal(expression)
    is_partial = (not (x.exp.is_Integer and x.exp >= 0) if x.is_Pow else x.is_Function or x is sp.oo for x in parts)
    return sum(map(bool, is_partial))


def _stands(subject: SymPy, point: Mapping[SymPy, SymPy]) -> bool:
    """Whether SymPy finds the formula true at the point, or the term finite."""

    def at(term: SymPy) -> SymPy:
        return term.subs(point, simultaneous=True).doit()

    if isinstance(subject, sp.And | sp.Or):
        return (all if isinstance(subject, sp.And) else any)(_stands(part, point) for part in subject.args)
    try:
        if isinstance(subject, sp.Expr):
            return bool(at(subject).is_finite)
        # SymPy holds that 1/0 = 1/0.
        if isinstance(subject, sp.Rel) and any(at(side).has(sp.zoo, sp.nan) for side in subject.args):
            return False
        value = at(subject)
    except (TypeError, ValueError, ZeroDivisionError):
        return False
    return value is sp.true or (isinstance(value, sp.Eq) and value.lhs.equals(value.rhs) is True)


def _refusal(term: SymPy) -> str:
    if isinstance(term, sp.Float):
        return f"{float(term)} is a Float, which is not exact; write a Rational"
    if isinstance(term, sp.core.function.AppliedUndef):
        return f"{term.func} has no definition; give gnomon.run() the problem as text, with a `let` for it"
    if isinstance(term, sp.logic.boolalg.Boolean):
        return "a number is needed here, not a relation; prove() takes those"
    return f"gnomon has nothing that means the same as SymPy's {type(term).__name__}, in {term}"
