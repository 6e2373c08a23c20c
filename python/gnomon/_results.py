"""What became of a statement, a problem or a certificate."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from . import _native, _values
from ._native import Error
from ._values import Named, Point, Symbols, SymPy, Value, number_or_text

if TYPE_CHECKING:
    from ._native import _Fields

_NAME = "<input>"
_ARTICLE = re.compile("<article .*?</article>", re.DOTALL)
_LONGEST_IN_REPR = 200


class Verdict(Named):
    """How a statement fared. Only the kernel says `proved` or `refuted`."""

    PROVED = "proved"
    REFUTED = "refuted"
    FLAWED = "flawed"
    UNKNOWN = "unknown"
    SKIPPED = "skipped"
    ERROR = "error"


class Finding:
    """The verdict on one statement, with its answer. It is true exactly when it is proved."""

    def __init__(self, fields: _Fields, symbols: Symbols, report: Report | None) -> None:
        self._fields, self._symbols, self._report = fields, symbols, report
        self.verdict = Verdict(fields["verdict"])
        self.statement = fields["statement"]
        """The statement as it was read, with its range."""
        self.line = fields["line"]
        self.exercise = fields["exercise"]
        self.row = None if fields["row"] is None else {name: int(text) for name, text in fields["row"].items()}
        """The values of the row variables, in a `table`."""
        self.suggestions = fields["suggestions"]
        """Corrections to a refuted claim, each of them proved."""
        self.message = fields["message"]
        """The cause of an error, or why the verdict is unknown, flawed or skipped."""
        self.help = fields["help"]
        self.flaw_line = fields["flaw_line"]
        """The line of the first false link of a written proof."""
        self.supplied = fields["supplied"]
        """What gnomon had to add to a written proof: `base`, `step`, `case` or `proof`."""
        move = fields["winning_move"]
        self.winning_move = None if move is None else tuple(map(number_or_text, move))
        """The coordinates to move to, or the parts that are left of a sum of games."""
        self.moves = _pairs(fields["moves"])
        """The pairs that are merged, in the play that refutes a statement about a board."""
        self.other_moves = _pairs(fields["other_moves"])

    @cached_property
    def result(self) -> Value | list[Value | tuple[Value, ...]] | None:
        """The value or closed form, the list of solutions, or who wins. A rational number is an int or a Fraction."""
        result = self._fields["result"]
        return None if result is None else _values.result(*result, self._symbols)

    @cached_property
    def counterexample(self) -> Point | None:
        """The point that refutes the statement or a link of its proof. Its keys are your symbols, or else names."""
        point, symbols = self._fields["counterexample"], self._symbols
        if point is None:
            return None
        return Point((symbols.get(name, name), _values.value(text, tree, symbols)) for name, text, tree in point)

    @property
    def report(self) -> Report:
        """The report that it is part of, which has the working and the certificate."""
        if self._report is None:
            raise Error("a finding from check() has no report")
        return self._report

    def to_sympy(self, *symbols: SymPy) -> SymPy:
        """The result in SymPy. A variable is the one of `symbols` with its name, or the symbol that it came from."""
        result = self._fields["result"]
        if result is None:
            raise Error(f"there is no result in {self!r}")
        return _values.as_sympy(result[1], self._symbols, symbols)

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED

    def __repr__(self) -> str:
        return f"<{self._summary()}>"

    def __str__(self) -> str:
        is_alone = self._report is not None and len(self._report.findings) == 1
        return str(self._report) if is_alone else self._summary()

    def _summary(self) -> str:
        text = f"{self.verdict}: {_short(self.statement)}"
        if result := self._fields["result"]:
            text += f"; result {_short(result[0]) or 'none'}"
        if point := self._fields["counterexample"]:
            text += "; fails at " + _short(", ".join(f"{name} = {value}" for name, value, _ in point))
        separator = "; " if self.statement else ""
        return f"{text}{separator}{self.message}" if self.message else text

    def _repr_html_(self) -> str | None:
        return None if self._report is None else self._report._html_of(self)


class Report:
    """A worked problem. It is true exactly when every statement is proved."""

    def __init__(self, native: _native.Report, findings: Sequence[_Fields], symbols: Symbols) -> None:
        self._native = native
        self.verdict = Verdict(native.verdict())
        """The first of error, refuted, flawed, unknown, skipped and proved that occurs."""
        self.findings = [Finding(fields, symbols, self) for fields in findings]
        """One for each statement that asks for something, and for each faulty one."""

    def to_text(self, name: str = _NAME, *, worksheet: bool = False) -> str:
        """The solutions and diagnostics, as `gnomon run` prints them for a file of this name."""
        return self._native.write("text", name, worksheet, False)

    def to_latex(self, name: str = _NAME, *, worksheet: bool = False, fragment: bool = False) -> str:
        """A LaTeX document. A worksheet has the questions alone, and a fragment is for pasting into another."""
        return self._native.write("latex", name, worksheet, fragment)

    def to_markdown(self, name: str = _NAME, *, worksheet: bool = False, fragment: bool = False) -> str:
        """As `to_latex`, in Markdown."""
        return self._native.write("markdown", name, worksheet, fragment)

    def to_html(self, name: str = _NAME, *, worksheet: bool = False, fragment: bool = False) -> str:
        """As `to_latex`, as a web page that needs no network."""
        return self._native.write("html", name, worksheet, fragment)

    def to_json(self, name: str = _NAME) -> str:
        """The results and their working, as `gnomon run --format json` prints them."""
        return self._native.write("json", name, False, False)

    def to_lean(self, name: str = _NAME) -> str:
        """The Lean 4 file that `gnomon lean` writes."""
        return self._native.write("lean", name, False, False)

    def certificate(self) -> str:
        """The certificate of every proved or refuted statement, as JSON for `check`."""
        return self._native.write("certificate", _NAME, False, False)

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED

    def __repr__(self) -> str:
        return "\n  ".join([f"<Report: {self.verdict}", *(finding._summary() for finding in self.findings)]) + ">"

    def __str__(self) -> str:
        return self.to_text().strip("\n")

    def _repr_html_(self) -> str:
        return self.to_html(fragment=True)

    def _html_of(self, finding: Finding) -> str:
        """The page with only this finding's article. The rows of a table share one."""
        page = self._repr_html_()
        problems = groupby(self.findings, lambda x: x if x.row is None else x._fields["span"])
        articles = zip(_ARTICLE.findall(page), problems, strict=True)
        article = next(article for article, (_, rows) in articles if finding in rows)
        return f"{page[: page.index('</style>')]}</style>{article}</div>"


class Audit:
    """What the kernel made of a certificate. It is true exactly when it is complete."""

    def __init__(
        self, accepted: Sequence[_Fields], unsettled: Sequence[_Fields], rejections: list[str], text: str
    ) -> None:
        self._text = text
        self.accepted = [Finding(fields, {}, None) for fields in accepted]
        """The statements whose entries were accepted, each proved or refuted."""
        self.unsettled = [Finding(fields, {}, None) for fields in unsettled]
        """The statements that have no entry."""
        self.rejections = rejections
        """Why each rejected entry was rejected."""
        self.is_complete = not unsettled and not rejections
        """Whether every entry was accepted and every statement has one."""

    def __bool__(self) -> bool:
        return self.is_complete

    def __str__(self) -> str:
        """The theorems, with the definitions and assumptions that they rest on."""
        return self._text

    def __repr__(self) -> str:
        counts = f"{len(self.accepted)} accepted, {len(self.unsettled)} unsettled, {len(self.rejections)} rejected"
        return "\n  ".join([f"<Audit: {counts}", *self.rejections]) + ">"


def _pairs(moves: list[list[str]] | None) -> list[tuple[int | Fraction | str, ...]] | None:
    return None if moves is None else [tuple(map(number_or_text, pair)) for pair in moves]


def _short(text: str) -> str:
    text, half = " ".join(text.split()), _LONGEST_IN_REPR // 2
    return text if len(text) <= _LONGEST_IN_REPR else f"{text[:half]} [...] {text[-half:]}"
