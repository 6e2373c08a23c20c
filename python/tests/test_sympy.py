"""The bridge to SymPy and back, against SymPy's own evaluation."""

import itertools
import random
import re
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest
import sympy as sp

import gnomon

k, m, n, x, y = sp.symbols("k m n x y")
z = sp.Symbol("z", integer=True)
r = sp.Symbol("r", real=True)
p = sp.Symbol("n", positive=True)
PROBLEMS = sorted((Path(__file__).parents[2] / "problems").glob("*.gnomon"))


@pytest.mark.parametrize(
    ("assumptions", "range_"),
    [
        ({}, "real t"),
        ({"rational": True}, "real t"),
        ({"integer": True}, "integer t"),
        ({"integer": True, "nonnegative": True}, "natural t"),
        ({"integer": True, "positive": True}, "natural t, t > 0"),
        ({"negative": True}, "real t, t < 0"),
        ({"nonzero": True}, "real t, t != 0"),
        ({"odd": True}, "integer t, t is odd"),
        ({"even": True, "nonpositive": True}, "integer t, t <= 0, t is even"),
        ({"prime": True}, "natural t, t is prime"),
        ({"integer": False}, "real t, t is not an integer"),
    ],
)
def test_assumptions_become_the_range(assumptions: dict[str, bool], range_: str) -> None:
    t = sp.Symbol("t", **assumptions)
    assert gnomon.prove(sp.Ge(t**2, 0, evaluate=False)).statement == f"prove t^2 >= 0 for {range_}"


@pytest.mark.parametrize(
    ("claim", "verdict", "range_"),
    [
        (n**2 >= n, "refuted", "real n"),
        (sp.factorial(n) >= n, "proved", "natural n"),
        (sp.Eq(sp.Mod(n**2 + n, 2), 0), "proved", "integer n"),
        (sp.Eq(sp.Mod(x, 1), 0), "refuted", "real x"),
        (2**n >= n + 1, "proved", "natural n"),
        (2**x >= x + 1, "refuted", "real x"),
        (sp.Implies(n < 0, sp.Sum(k, (k, 1, n)) < 0), "refuted", "integer n"),
        (sp.Le((-1) ** n, 1), "proved", "integer n"),
        (sp.factorial(2 * n + 1) >= 1, "proved", "natural n"),
        (2**p >= p + 1, "refuted", "real n, n > 0"),
        (2 ** sp.floor(n) >= 2**n, "refuted", "real n"),
        (sp.Eq(sp.Sum(1, (k, 1, p)), p), "proved", "natural n, n > 0"),
        (sp.Eq(sp.Sum(1, (k, 1, r)), r), "proved", "integer r"),
        (sp.Ge(sp.Sum(k, (k, 5, p)), 0, evaluate=False), "refuted", "natural n, n > 0"),
        (sp.Sum(1, (k, 0, 2 * x + 1)) >= 1 + sp.floor(x), "proved", "natural x"),
        (sp.Implies(sp.Abs(sp.sqrt(x)) < 5, x >= 0), "refuted", "real x"),
        (sp.Eq(sp.Sum(1, (k, m, n)), n - m + 1), "proved", "natural m, natural n, n >= m - 1"),
        (sp.Eq(sp.Sum(k, (k, 1, z)), z * (z + 1) / 2), "proved", "integer z"),
        (sp.Ge(sp.Sum(k**2, (k, 1, z)), 0, evaluate=False), "refuted", "integer z"),
        (sp.Eq(sp.Sum(sp.binomial(n, k), (k, 0, n)), 2**n), "proved", "natural n"),
        (sp.Eq(sp.Sum(1, (k, m, n), (m, 1, n)), n * (n + 1) / 2), "proved", "natural n"),
        (sp.Eq(sp.Sum(n, (n, 1, n)), n * (n + 1) / 2), "proved", "natural n"),
        (sp.Or(1 / x**2 > 0, sp.Eq(x, 0)), "proved", "real x"),
        (sp.Implies(x > 1, x**2 > x), "proved", "real x"),
        (sp.Equivalent(x**2 > 0, x > 0), "refuted", "real x"),
        (sp.Eq((x**2 - 1) / (x - 1), x + 1), "refuted", "real x"),
    ],
    ids=str,
)
def test_a_claim_is_read_as_it_is_meant(claim: Any, verdict: str, range_: str) -> None:
    finding = gnomon.prove(claim)
    assert (finding.verdict, finding.statement.split(" for ")[-1]) == (verdict, range_)


@pytest.mark.parametrize("claim", [2 ** (1 / n) <= 2, n ** (1 / n) >= 1, 2 ** (1 / n) <= 2**n], ids=str)
def test_the_order_of_a_root_is_real(claim: Any) -> None:
    finding = gnomon.prove(claim, n > 0, timeout=1)
    assert not finding
    assert finding.statement.endswith("for real n, n > 0")


@pytest.mark.parametrize(
    "condition",
    [sp.Abs(sp.sqrt(x)) < 5, sp.Abs(sp.log(x)) < 5, sp.Ne(x**y, 5), 1 / sp.sqrt(x) > 1, 1 / sp.factorial(z) < 5],
    ids=str,
)
def test_a_condition_loses_no_point_where_sympy_has_a_value(condition: Any) -> None:
    with pytest.raises(gnomon.Error, match="add the condition"):
        gnomon.prove(x + z >= 0, condition)


def test_the_other_conditions_can_keep_a_root_real() -> None:
    for conditions in ([sp.sqrt(x) < 5, x > 1], [x >= 0, sp.sqrt(x) < 5], [(sp.sqrt(x) < 5) & (x >= 0)]):
        assert gnomon.prove(x >= 0, *conditions)
    assert gnomon.prove(x**2 >= 0, sp.log(x**2 + 1) < 5)


def test_a_condition_can_make_a_plain_symbol_negative() -> None:
    assert gnomon.prove(sp.fibonacci(n) >= 0, n >= -2).counterexample == {n: -2}
    assert gnomon.prove(sp.Sum(k**2, (k, 1, n)) >= 0, n >= -2).counterexample == {n: -2}


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (sp.Sum(k, (k, 5, 1)), -9),
        (sp.Product(k, (k, 5, 1)), Fraction(1, 24)),
        (sp.bernoulli(1, evaluate=False), Fraction(1, 2)),
        (sp.Mod(7, -3, evaluate=False), -2),
        (sp.Mod(sp.Rational(7, 2), 2, evaluate=False), Fraction(3, 2)),
        (sp.binomial(-1, -1, evaluate=False), 0),
        (sp.harmonic(3, 2, evaluate=False), Fraction(49, 36)),
        (sp.Sum(2**-k, (k, 0, sp.oo)), 2),
        (sp.Limit((2 * z + 1) / z, z, sp.oo), 2),
    ],
    ids=str,
)
def test_sympys_conventions_are_kept(term: Any, value: Fraction) -> None:
    assert gnomon.compute(term).result == value == term.doit()


def test_any_name_will_do() -> None:
    names = ["e", "pi", "phi", "in", "lambda", "x_{1}", "x1", "\u03b1", "x y", "1) prove (1", "", "sum", "E", "\u6570"]
    symbols = [*map(sp.Symbol, names), sp.Dummy("x"), x, sp.Symbol("x", positive=True)]
    total = sum(place * symbol for place, symbol in enumerate(symbols, 1)) + sp.E
    assert sp.expand(gnomon.derive(sp.Sum(total, (k, 1, n))).to_sympy() - n * total) == 0
    e = symbols[0]
    point = gnomon.prove(e < sp.E).counterexample
    assert point is not None
    assert point["e"] == point[e]
    assert (e < sp.E).subs(point) is sp.false


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        (sp.Eq(n + 1, 1 + n), "evaluate=False"),
        (x + 1, "relation"),
        (x**2 >= 0.5, "Float"),
        (sp.sin(x) <= 1, "sin"),
        (sp.Eq(x * sp.I, 1), "ImaginaryUnit"),
        (x < sp.oo, "Infinity"),
        (sp.Function("fib")(n) >= 0, "no definition"),
        (sp.IndexedBase("a")[n] >= 0, "Indexed"),
        (sp.Eq(sp.bernoulli(n, x), 0), "bernoulli"),
        (sp.Piecewise((1, x > 0)) + x > 0, "last case"),
        (sp.factorial(r) > 0, "must be an integer"),
        *((f(t) >= 1, "integer=True") for f in (sp.gamma, sp.factorial, sp.harmonic) for t in (p, x, 2 * x)),
        (sp.Sum(k**2 - k, (k, x, x + 1)) >= 0, "integer=True"),
        (sp.gamma(n + 1) >= 1, "integer=True"),
        (sp.Ge(sp.Sum(1, (k, 1, 2 * p)), 2, evaluate=False), "integer=True"),
        (sp.Ge(sp.Sum(k**2 - k, (k, p, p + 1)), 0, evaluate=False), "integer=True"),
        (sp.Sum(k, (k, 1, n / 2)) > 0, "must be an integer"),
        (sp.rf(x, z) > 0, "must be a natural number"),
        (sp.Eq(sp.Limit(x - sp.floor(x), x, sp.oo), 0), "sequences"),
        (sp.Eq(sp.Symbol("w", complex=True) ** 2, -1), "real numbers"),
        (sp.Eq(sp.Symbol("A", commutative=False) ** 2, 1), "real numbers"),
        (sp.Ne(sp.Symbol("q", rational=True) ** 2, 2), "rational"),
        (sp.Eq((sp.sqrt(x) + 1) * (sp.sqrt(x) - 1), x - 1), "undefined"),
        (sp.Gt(sp.Sum(k, (k, 1, sp.oo)), 5, evaluate=False), "undefined"),
        (sp.Ne(sp.cbrt(x) ** 2, -1), "undefined"),
        (sp.Ge(1 / sp.factorial(z), 0, evaluate=False), "undefined"),
    ],
    ids=str,
)
def test_what_has_no_faithful_reading_is_refused(claim: Any, words: str) -> None:
    with pytest.raises(gnomon.Error, match=words):
        gnomon.prove(claim)


def test_results_come_back_in_the_users_symbols() -> None:
    count = sp.Symbol("n", integer=True, positive=True)
    finding = gnomon.derive(sp.Sum(k, (k, 1, count)))
    assert isinstance(finding.result, gnomon.Expression)
    assert finding.to_sympy() == finding.result.to_sympy() == count * (count + 1) / 2
    typed = gnomon.derive("sum(k, k = 1..n)")
    assert (typed.to_sympy(), typed.to_sympy(count)) == (n * (n + 1) / 2, count * (count + 1) / 2)
    assert gnomon.compute(sp.Integer(10) ** 5000 / 3).to_sympy() == sp.Integer(10) ** 5000 / 3
    assert gnomon.prove(sp.Ne(x, 10**5000)).counterexample == {x: 10**5000}


def test_a_term_that_sympy_cannot_evaluate_either_is_refuted() -> None:
    assert gnomon.derive(sp.Min(1 / x, 2)).counterexample == {x: 0}
    assert gnomon.derive(sp.Mod(5, z)).counterexample == {z: 0}


def test_an_old_sympy_is_refused(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sp, "__version__", "1.9")
    with pytest.raises(ImportError, match="or later"):
        gnomon.derive(n)


@pytest.mark.parametrize(
    "term",
    [
        "gcd(n, 6) + lcm(n, 4) + xor(n + 3, 5)",
        "root(3, n^3) + bernoulli(n + 3)",
        "if(n is prime or 2 | n or n is square, 1, 0) + if(n | 6 and n in -1..2, 2, 0) + if(n = 1 (mod 3), 4, 0)",
    ],
)
def test_functions_that_sympy_lacks_keep_their_values(term: str) -> None:
    form = gnomon.derive(f"{term} for integer n, n >= -3").to_sympy()
    values = gnomon.run("\n".join(f"exercise {i + 3} {{ let n = {i} compute {term} }}" for i in range(-3, 5))).findings
    assert [form.subs(n, i) for i in range(-3, 5)] == [value.result for value in values]


def test_sympy_answers_are_marked() -> None:
    key = gnomon.Key(sp.Sum(k, (k, 1, n)))
    answers = [n**2 / 2 + n / 2, n**2, sp.Sum(m, (m, 0, n)), x * (x + 1) / 2]
    assert [key.mark(1, answer).mark.value for answer in answers] == ["right", "wrong", "incomplete", "wrong"]
    key = gnomon.Key("find x: x^2 = 2 for real x")
    for answer in (sp.solve(x**2 - 2), sp.solveset(x**2 - 2), sp.Eq(x, sp.sqrt(2)) | sp.Eq(x, -sp.sqrt(2))):
        assert key.mark(1, answer)


def test_a_key_takes_conditions() -> None:
    question, answer = sp.Sum(x**k, (k, 0, n)), (x ** (n + 1) - 1) / (x - 1)
    assert gnomon.mark(question, answer, conditions=[sp.Ne(x, 1)])
    assert gnomon.mark(question, answer).mark == "wrong"


def test_the_symbols_of_an_answer_are_the_questions() -> None:
    key = gnomon.Key(sp.Sum(k, (k, 1, n)))
    assert key.mark(1, 0.5 * n**2 + 0.5 * n)
    for name in ("\u03b1", r"\alpha", "alpha"):
        assert gnomon.mark(sp.Sum(sp.Symbol(name), (k, 1, n)), f"{name}*n")
    with pytest.raises(gnomon.Error, match="other assumptions"):
        key.mark(1, p * (p + 1) / 2)


@pytest.mark.parametrize("name", ["e", "a_1", "speed"])
def test_a_renamed_symbol_spoils_no_mark(name: str) -> None:
    symbol = sp.Symbol(name)
    key = gnomon.Key(sp.Sum(symbol, (k, 1, n)))
    assert key.mark(1, symbol * n)
    assert f" {name} = " in key.mark(1, symbol * n + 1).feedback
    with pytest.raises(gnomon.Error, match=f"symbol {name};"):
        key.mark(1, f"{name}*n")


def test_jupyter_gets_an_expression_typeset() -> None:
    results = [gnomon.compute(text).result for text in ("sqrt(2)", "limit((-1)^n, n -> inf)")]
    assert [x._repr_latex_() for x in results if isinstance(x, gnomon.Expression)] == [r"$\sqrt{2}$", None]


def random_term(rng: random.Random, depth: int, integers: list[Any]) -> Any:
    def whole() -> Any:
        return rng.choice([1, -1, 2]) * rng.choice(integers) + rng.randint(-2, 2)

    def inner(*more: Any) -> Any:
        return random_term(rng, depth - 1, [*integers, *more])

    if depth == 0:
        return rng.choice([r, whole(), sp.Rational(rng.randint(-5, 5), rng.randint(1, 3))])
    index = sp.Symbol(rng.choice("kz"), integer=True)
    forms: list[Any] = [
        lambda: inner() + inner(),
        lambda: inner() - inner(),
        lambda: -inner() * inner(),
        lambda: inner() / inner(),
        lambda: inner() ** rng.choice([whole(), -2, sp.Rational(1, 2), sp.Rational(-3, 2)]),
        lambda: rng.choice([sp.Sum, sp.Product])(inner(index), (index, whole(), whole())),
        lambda: rng.choice([sp.floor, sp.ceiling, sp.Abs, sp.sign, sp.frac])(inner()),
        lambda: rng.choice([sp.Min, sp.Max, sp.KroneckerDelta])(inner(), inner()),
        lambda: sp.Mod(inner(), rng.choice([whole(), 3, -2, sp.Rational(3, 2)]), evaluate=False),
        lambda: sp.binomial(inner(), whole()),
        lambda: rng.choice([sp.rf, sp.ff])(inner(), abs(whole())),
        lambda: rng.choice([sp.factorial, sp.gamma, sp.fibonacci, sp.lucas, sp.harmonic, sp.bernoulli])(whole()),
        lambda: sp.catalan(abs(whole())),
        lambda: sp.Piecewise((inner(), (whole() > r) | ~((whole() <= 1) & sp.Ne(whole(), 0))), (inner(), True)),
    ]
    return rng.choice(forms)()


def value_at(term: Any, point: dict[Any, Any]) -> Any:
    """From the leaves up, so that SymPy's rules see only numbers."""
    if isinstance(term, sp.Sum | sp.Product):
        *inner, (index, low, high) = term.limits
        body = term.func(term.function, *inner) if inner else term.function
        low, high = value_at(low, point), value_at(high, point)
        values = sp.Function("values")
        outline = term.func(values(index), (index, low, high)).doit()
        return outline.xreplace({f: value_at(body, {**point, index: f.args[0]}) for f in outline.atoms(values)})
    if isinstance(term, sp.Piecewise):
        return next(value_at(value, point) for value, condition in term.args if value_at(condition, point))
    return term.func(*(value_at(part, point) for part in term.args)) if term.args else point.get(term, term)


def test_random_terms_have_sympys_values() -> None:
    from gnomon._from_sympy import Statement

    rng, compared = random.Random(24), 0
    for _ in range(120):
        try:
            term = random_term(rng, 2, [z])
            text = Statement("prove", sp.Eq(y, term, evaluate=False), (), 10).text
        except (ValueError, ZeroDivisionError, TypeError):
            continue
        body = text.removeprefix("prove y = ").split(" for ")[0]
        points = [{z: sp.Integer(rng.randint(-3, 3)), r: sp.Rational(rng.randint(-7, 7), 2)} for _ in range(3)]
        source = f"let f(z, r) = {body}\n" + "".join(f"compute f({point[z]}, {point[r]})\n" for point in points)
        for point, finding in zip(points, gnomon.run(source, working=False).findings, strict=True):
            assert finding.verdict is not gnomon.Verdict.ERROR, (term, finding)
            if finding:
                assert abs((finding.to_sympy() - value_at(term, point)).n(40)) < 1e-25, (term, point, finding)
                compared += 1
    assert compared > 200


@pytest.mark.parametrize("path", PROBLEMS, ids=lambda path: path.stem)
def test_each_result_of_the_problems_has_the_value_of_its_text(path: Path) -> None:
    source = bytearray(path.read_bytes())
    unworked = gnomon.run(source.decode(), working=False, timeout=1e-9).findings
    assert (unworked[-1]._repr_html_() or "").count("<article") == 1
    # A `prove` has no result, and they take most of the time.
    for finding in reversed(unworked):
        if finding.statement.startswith("prove"):
            del source[slice(*finding._fields["span"])]
    if all(finding.statement.startswith("prove") for finding in unworked):
        return
    for finding in gnomon.run(source.decode(), working=False, timeout=60).findings:
        if finding.result is None or finding.result in ("winning", "losing", "diverges", "inf", "-inf"):
            continue
        values = finding.result if isinstance(finding.result, list) else [finding.result]
        for value in itertools.chain.from_iterable(x if isinstance(x, tuple) else [x] for x in values):
            if isinstance(value, gnomon.Expression):
                assert_same(value)
            else:
                assert finding.to_sympy().has(sp.Rational(value))


def assert_same(text: gnomon.Expression) -> None:
    """gnomon reads the printed text anew and computes it at some points, and SymPy evaluates the tree there."""
    form = text.to_sympy()
    symbols, compared = sorted(form.free_symbols, key=str), 0
    term = text if isinstance(form, sp.Expr) else f"if({text}, 1, 0)"
    term = re.sub(r"(\^\d+)\(", r"\1*(", term)
    for start in (2, 3, 7) if symbols else (0,):
        point = {symbol: sp.Integer(start + place) for place, symbol in enumerate(symbols)}
        constants = "".join(f"let {symbol} = {value}\n" for symbol, value in point.items())
        (finding,) = gnomon.run(f"{constants}compute {term} to 20 digits", working=False).findings
        if finding:
            value = form.subs(point).doit()
            value = value if isinstance(value, sp.Expr) else sp.Integer(bool(value))
            assert abs((value - finding.to_sympy()).n(30, maxn=1000)) < 1e-19, (text, point)
            compared += 1
    assert compared, text
