"""What checking and cleaning have to say about a file."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Problem:
    """One finding. The message says what was expected, what was found and what to do."""

    severity: Severity
    code: str
    file: str
    line: int | None
    message: str


@dataclass(frozen=True, slots=True)
class Repair:
    """One kind of change that the cleaner made, with a few (before, after) examples."""

    kind: str
    description: str
    count: int
    examples: tuple[tuple[str, str], ...] = ()


class Refused(Exception):
    """A file cannot be used. At least one of its problems is an error."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        first = next(p for p in self.problems if p.severity is Severity.ERROR)
        place = f"{first.file}, line {first.line}" if first.line else first.file
        return f"{place}: {first.message}" if place else first.message
