from typing import TypeAlias, TypedDict, final, type_check_only

from typing_extensions import Self

__all__ = ["VERSION", "Error", "Key", "Report", "bernoulli", "check", "digits", "power_sum", "run"]

# A variable; ("number", (numerator, denominator)); or an operation and its arguments, as in the library's `Tree`.
_Tree: TypeAlias = str | tuple[str, tuple[int, int]] | tuple[str, list[_Tree]]

@type_check_only
class _Fields(TypedDict):
    verdict: str
    statement: str
    line: int
    span: tuple[int, int]
    exercise: str | None
    row: dict[str, str] | None
    result: tuple[str, _Tree] | None
    counterexample: list[tuple[str, str, _Tree]] | None
    winning_move: list[str] | None
    moves: list[list[str]] | None
    other_moves: list[list[str]] | None
    flaw_line: int | None
    supplied: list[str]
    suggestions: list[str]
    message: str | None
    help: list[str]

VERSION: str

class Error(ValueError): ...

@final
class Report:
    def verdict(self) -> str: ...
    def write(self, form: str, name: str, worksheet: bool, fragment: bool) -> str: ...

@final
class Key:
    def __new__(cls, source: str, syntax: str, timeout: float) -> Self: ...
    def exercises(self) -> list[str]: ...
    def mark(self, exercise: str, answer: str) -> tuple[str, str]: ...

def run(source: str, syntax: str, timeout: float, working: bool) -> tuple[Report, list[_Fields]]: ...
def check(certificate: str) -> tuple[list[_Fields], list[_Fields], list[str], str]: ...
def bernoulli(n: int) -> tuple[int, int]: ...
def power_sum(k: int) -> list[tuple[int, int]]: ...
def digits(n: int) -> str: ...
