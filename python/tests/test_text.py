"""The package as it is used with text."""

import doctest
import json
import math
import pkgutil
import subprocess
import sys
from collections.abc import Callable
from fractions import Fraction
from importlib import import_module
from pathlib import Path

import pytest

import gnomon

FALSE_LINK = "prove (n + 1)^2 > 2n proof {\n have (n + 1)^2 = n^2 + 1 \n}"


def test_the_manual_runs() -> None:
    outcome = doctest.testfile(
        str(Path(__file__).parents[2] / "docs/python.md"), module_relative=False, encoding="utf-8"
    )
    assert outcome.attempted > 10
    assert outcome.failed == 0


def test_the_docstrings_run() -> None:
    modules = [gnomon, *(import_module(f"gnomon.{module.name}") for module in pkgutil.iter_modules(gnomon.__path__))]
    outcomes = [doctest.testmod(module) for module in modules]
    assert sum(outcome.attempted for outcome in outcomes) > 10
    assert sum(outcome.failed for outcome in outcomes) == 0


def test_a_report_has_a_finding_for_each_question_and_fault() -> None:
    report = gnomon.run("let f(n) = 2n\nprove f(3) = 6\nprove f(n) = n\nprove 1 +\n" + FALSE_LINK)
    assert [finding.verdict.value for finding in report.findings] == ["proved", "refuted", "error", "flawed"]
    assert [finding.line for finding in report.findings] == [2, 3, 4, 5]
    assert [bool(finding) for finding in report.findings] == [True, False, False, False]
    assert (report.findings[3].flaw_line, report.findings[3].counterexample) == (6, {"n": 1})
    assert report.verdict is gnomon.Verdict.ERROR
    assert not report


def test_verdicts_and_marks_are_their_names() -> None:
    for member in [*gnomon.Verdict, *gnomon.Mark]:
        name = member.name.lower()
        assert member == name
        assert {name: 1}[member] == 1
        assert (str(member), f"{member}", json.dumps(member)) == (name, name, f'"{name}"')


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("compute 2^10 - 2000", -976),
        ("compute -6/4", Fraction(-3, 2)),
        ("compute 0.25", Fraction(1, 4)),
        ("compute pi to 3 digits", Fraction(1571, 500)),
        ("find x: 2x^2 = x for real x", [0, Fraction(1, 2)]),
        ("find x: x^2 = -1 for real x", []),
        ("find a, b: a*b = 2 for natural a, b", [(1, 2), (2, 1)]),
        ("prove 1 < 2", None),
    ],
)
def test_numbers_are_pythons_own(source: str, expected: object) -> None:
    assert repr(gnomon.run(source).findings[0].result) == repr(expected)


def test_an_irrational_value_is_an_expression() -> None:
    point = gnomon.prove("x^2 != 2 for real x > 0").counterexample
    assert point == {"x": "sqrt(2)"}
    assert isinstance(point["x"], gnomon.Expression)


def test_numbers_may_be_longer_than_python_prints() -> None:
    finding = gnomon.compute("3000!/7^7000")
    assert finding.result == Fraction(math.factorial(3000), 7**7000)
    assert len(repr(finding)) < 300
    assert gnomon.compute(-(10**5000)).result == -(10**5000)
    assert gnomon.prove("n != 10^5000 for n >= 10^5000").counterexample == {"n": 10**5000}


def test_games_tables_and_boards_give_numbers() -> None:
    source = """game Pile(n) { move n - k for 1 <= k <= 3 }  solve Pile(10)
        board B { start 1/2, 5  replace x, y by x + y }  prove B is even
        table sum(i^k, i = 1..n) for k in 1..2"""
    game, board, *rows = gnomon.run(source).findings
    assert (game.result, game.winning_move) == ("winning", (8,))
    assert board.moves == [(Fraction(1, 2), 5)]
    assert [row.row for row in rows] == [{"k": 1}, {"k": 2}]


@pytest.mark.parametrize(
    "text",
    [
        "1 < 2 prove 2 < 1",
        "1 < 2\nlet f(n) = 3",
        "1 < 2 # é\ncompute 5",
        '1 < 2 title "x"',
        "prove 1 < 2",
        "1 < 2 exercise 1 { }",
    ],
)
def test_one_statement_does_not_become_several(text: str) -> None:
    with pytest.raises(gnomon.Error, match="not one statement"):
        gnomon.prove(text)


@pytest.mark.parametrize(
    "text", ["n³ ≥ n  # so prove it\r\n", "\n $n^2 \\ge n$.", "that 6 divides n^3 - n for every positive integer n."]
)
def test_one_statement_may_be_typed_in_any_way(text: str) -> None:
    assert gnomon.prove(text)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: gnomon.derive("1/2n"), gnomon.Error, r"two ways"),
        (lambda: gnomon.prove(""), gnomon.Error, "<input>:1"),
        (lambda: gnomon.prove(True), TypeError, "Eq"),
        (lambda: gnomon.compute(0.1), TypeError, "not float"),
        (lambda: gnomon.prove("n > 0", "n > 1"), TypeError, "part of the text"),
        (lambda: gnomon.run(b"compute 1"), TypeError, "not bytes"),  # type: ignore[arg-type]
        (lambda: gnomon.run("", syntax="word"), gnomon.Error, "'markdown'"),  # type: ignore[arg-type]
        (lambda: gnomon.run("", timeout=-1), gnomon.Error, "positive"),
        (lambda: gnomon.run("", timeout=math.nan), gnomon.Error, "positive"),
        (lambda: gnomon.check("{"), gnomon.Error, "cut short"),
        (lambda: gnomon.bernoulli(-1), gnomon.Error, "negative"),
        (lambda: gnomon.bernoulli(10**6 + 1), gnomon.Error, "limit"),
        (lambda: gnomon.power_sum(10**30), gnomon.Error, "limit"),
        (lambda: gnomon.power_sum(2.0), TypeError, "integer"),  # type: ignore[arg-type]
        (lambda: gnomon.prove("1 < 2").to_sympy(), gnomon.Error, "no result"),
        (lambda: gnomon.mark("compute 1", "2", "1"), gnomon.Error, "no exercise 2"),
        (lambda: gnomon.mark("compute 1/0", "1"), gnomon.Error, "cannot be marked"),
        (lambda: gnomon.mark("exercise 1 { compute 1 } exercise 2 { compute 2 }", "1"), gnomon.Error, "2 exercises"),
        (lambda: gnomon.mark("compute 1/2", None), TypeError, "not NoneType"),
        (lambda: gnomon.mark("compute 1/2", math.nan), gnomon.Error, "nan"),
        (lambda: gnomon.mark("sum(k, k = 1..n)", "n"), gnomon.Error, "'derive "),
        (lambda: gnomon.mark("compute 1", 1, conditions=["n > 1"]), TypeError, "part of the text"),
        (lambda: gnomon.run(""), gnomon.Error, "no statement"),
        (lambda: gnomon.run("# nothing"), gnomon.Error, "no statement"),
        (lambda: gnomon.run("let f(n) = n"), gnomon.Error, "no statement"),
        (lambda: gnomon.prove("1 < 2", timeout=None), TypeError, "timeout"),  # type: ignore[arg-type]
    ],
)
def test_bad_input_raises(call: Callable[[], object], kind: type[Exception], words: str) -> None:
    with pytest.raises(kind, match=words):
        call()


def test_a_sheet_is_read_in_its_syntax() -> None:
    report = gnomon.run("1. Show that $2^{10} > 10^3$.\n2. Draw a tree.", syntax="markdown", timeout=math.inf)
    assert [(x.exercise, x.verdict.value) for x in report.findings] == [("1", "proved"), ("2", "skipped")]


def test_a_sheet_with_no_exercise_says_so() -> None:
    assert repr(gnomon.run("Prose.", syntax="markdown").findings[0]).startswith("<error: no exercise was found")


def test_a_float_is_the_decimal_that_it_prints_as() -> None:
    assert gnomon.mark("compute 1/10", 0.1)
    assert gnomon.mark("compute 1/10^7", 1e-7)
    assert not gnomon.mark("compute 1/10", 0.2)


def test_a_time_out_is_unknown() -> None:
    assert gnomon.derive("sum(i^900, i = 1..n)", timeout=1e-6).verdict is gnomon.Verdict.UNKNOWN


def test_a_report_is_written_in_each_form() -> None:
    report = gnomon.run("compute 6*7")
    for write in (report.to_text, report.to_latex, report.to_markdown, report.to_html):
        assert "42" in write().split("</style>")[-1]
        assert "42" not in write(worksheet=True).split("</style>")[-1]
    assert "\\documentclass" in report.to_latex()
    assert "\\documentclass" not in report.to_latex(fragment=True)
    assert json.loads(report.to_json())["results"][0]["result"] == "42"
    assert "theorem" in report.to_lean()


def test_jupyter_gets_each_solution_typeset() -> None:
    report = gnomon.run("# <script>\ntable sum(i^k, i = 1..n) for k in 1..2\ncompute 1111 + 1\nprove <article >")
    page = report._repr_html_()
    assert page.startswith("<div")
    assert "<math" in page
    assert "<script" not in page
    pages = [finding._repr_html_() or "" for finding in report.findings]
    assert [page.count("<article") for page in pages] == [1, 1, 1, 1]
    assert ["1112" in page for page in pages] == [False, False, True, False]


def test_a_forged_certificate_is_rejected() -> None:
    finding = gnomon.prove("2^10 = 1024")
    assert [x.statement for x in gnomon.check(finding).accepted] == [finding.statement]
    audit = gnomon.check(finding.report.certificate().replace("1024", "1000"))
    assert (bool(audit), len(audit.rejections), audit.accepted) == (False, 1, [])


@pytest.mark.parametrize(
    ("answer", "mark"),
    [
        ("x = 2 or x = 1/2", "right"),
        ({2, Fraction(1, 2)}, "right"),
        ([2.0, 0.5], "right"),
        (2, "incomplete"),
        ([2, 3], "wrong"),
        ("", "blank"),
    ],
)
def test_answers_are_marked(answer: object, mark: str) -> None:
    assert gnomon.mark("find x: 2x^2 - 5x + 2 = 0 for real x  # a comment", answer).mark == mark


def test_power_sums_and_bernoulli_numbers_agree_with_adding_up() -> None:
    for k in (0, 1, 7, 60):
        coefficients = gnomon.power_sum(k)
        assert sum(c * 9**power for power, c in enumerate(coefficients)) == sum(i**k for i in range(1, 10))
        assert sum(math.comb(k + 2, j) * gnomon.bernoulli(j) for j in range(k + 2)) == 0


def test_sympy_is_optional() -> None:
    script = """import sys, gnomon
finding = gnomon.derive("sum(i, i = 1..n)")
repr(finding), finding.result, gnomon.mark("compute 1", 1)
assert "sympy" not in sys.modules
sys.modules["sympy"] = None
finding.to_sympy()"""
    outcome = subprocess.run([sys.executable, "-I", "-c", script], capture_output=True, text=True)
    assert outcome.stderr.endswith("ImportError: to_sympy() needs SymPy: pip install sympy\n")


def test_an_audit_shows_what_was_assumed() -> None:
    report = gnomon.run("real sequence b\nassume b(n) > 5\nprove b(n) > 1", timeout=100)
    assert "assume b(n) > 5" in str(gnomon.check(report))
