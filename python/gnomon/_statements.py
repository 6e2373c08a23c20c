"""Working a problem or one statement, and checking a certificate."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Literal, SupportsFloat, TypeAlias

from . import _native
from ._native import Error
from ._results import Audit, Finding, Report, Verdict
from ._values import TIMEOUT, Symbols, SymPy, is_sympy, numeral

Syntax: TypeAlias = Literal["gnomon", "latex", "markdown"]


def run(source: str, *, syntax: Syntax = "gnomon", timeout: float = TIMEOUT, working: bool = True) -> Report:
    """Works every statement of a problem, or every exercise of a sheet in LaTeX or Markdown.

    A faulty statement gets the verdict `error`, and the rest are still worked. `timeout` is in seconds for each
    statement. Without `working` the results are the same, and come sooner.

    >>> run("derive sum(i, i = 1..n)  prove 2 | n^2 + n").verdict
    'proved'
    """
    report = Report(*_native.run(text_of(source, "a problem"), syntax, seconds(timeout), working), {})
    if not report.findings:
        raise Error("the problem has no statement that asks for something, such as `prove`, `derive` or `compute`")
    return report


def prove(claim: str | SymPy, *conditions: SymPy, timeout: float = TIMEOUT) -> Finding:
    """Proves a claim on its whole range, or gives a counterexample.

    The claim is what follows `prove` in a problem, or a SymPy relation. The range of the latter comes from the
    assumptions of its symbols, and from `conditions`.

    >>> prove("2^n > n^2 for n >= 5").verdict
    'proved'
    """
    return _ask("prove", claim, conditions, timeout)


def derive(term: str | SymPy, *conditions: SymPy, timeout: float = TIMEOUT) -> Finding:
    """Finds a closed form, and proves it. The arguments are as for `prove`.

    >>> derive("sum(2i - 1, i = 1..n)").result
    'n^2'
    """
    return _ask("derive", term, conditions, timeout)


def compute(term: str | int | Fraction | SymPy, *, timeout: float = TIMEOUT) -> Finding:
    """Gives the exact value of a term without variables.

    >>> compute("harmonic(4)").result
    Fraction(25, 12)
    """
    return _ask("compute", term, (), timeout)


def check(certificate: str | Report | Finding) -> Audit:
    """Rechecks a certificate with the kernel alone. A wrong proof is a rejection in the audit, and no exception.

    >>> check(run("prove 2^10 = 1024").certificate())
    <Audit: 1 accepted, 0 unsettled, 0 rejected>
    """
    if isinstance(certificate, Finding):
        certificate = certificate.report
    if isinstance(certificate, Report):
        certificate = certificate.certificate()
    return Audit(*_native.check(text_of(certificate, "a certificate").removeprefix("\ufeff")))


def text_of(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} is a str, not {type(value).__name__}")
    return value


def seconds(timeout: object) -> float:
    if not isinstance(timeout, SupportsFloat):
        raise TypeError(f"timeout is a number of seconds, or math.inf for no limit, not {type(timeout).__name__}")
    return float(timeout)


def _ask(keyword: str, subject: object, conditions: tuple[SymPy, ...], timeout: float) -> Finding:
    timeout = seconds(timeout)
    if isinstance(subject, bool):
        raise TypeError(f"Python has made this {subject} already; write Eq(a, b) or Ne(a, b) for a == b or a != b")
    if isinstance(subject, int | Fraction):
        subject = numeral(subject.numerator, subject.denominator)
    if isinstance(subject, str):
        if conditions:
            raise TypeError("the range of a statement in text is part of the text, as in '2^n > n^2 for n >= 5'")
        return _only(f"{keyword} {subject}", {}, timeout)
    if not is_sympy(subject):
        raise TypeError(f"{keyword}() takes text or a SymPy expression, not {type(subject).__name__}")
    from ._from_sympy import Statement

    statement = Statement(keyword, subject, conditions, timeout)
    finding = _only(statement.text, statement.symbols, timeout)
    statement.confirm(finding)
    return finding


def _only(source: str, symbols: Symbols, timeout: float) -> Finding:
    report = Report(*_native.run(source, "gnomon", timeout, True), symbols)
    finding, *others = report.findings
    # A definition has no finding, so what follows the statement is looked at too.
    rest = source.encode()[finding._fields["span"][1] :].decode()
    if others or re.sub("#[^\r\n]*", "", rest).strip():
        raise Error("this is not one statement without its keyword; gnomon.run() takes a whole problem")
    if finding.verdict is Verdict.ERROR:
        raise Error(str(report).removeprefix("error: "))
    return finding
