"""What checking and cleaning have to say about a file."""

from collections import Counter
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


def refusal(code: str, file: str, message: str, line: int | None = None) -> Refused:
    """The exception for a file with one error."""
    return Refused([Problem(Severity.ERROR, code, file, line, message)])


def quote(text: str, limit: int = 60) -> str:
    """A piece of a user's file, short and printable enough for a message."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:limit])
    return f"“{shown}…”" if len(text) > limit else f"“{shown}”"


class Findings:
    """Collects one file's problems, grouped by code, keeping the first few of each."""

    SHOWN_PER_CODE = 10

    def __init__(self, file: str) -> None:
        self.file = file
        self._kept: dict[tuple[Severity, str], list[Problem]] = {}
        self._totals: Counter[tuple[Severity, str]] = Counter()

    def error(self, code: str, line: int | None, message: str) -> None:
        self._add(Severity.ERROR, code, line, message)

    def warn(self, code: str, line: int | None, message: str) -> None:
        self._add(Severity.WARNING, code, line, message)

    def _add(self, severity: Severity, code: str, line: int | None, message: str) -> None:
        self._totals[severity, code] += 1
        if self._totals[severity, code] <= self.SHOWN_PER_CODE:
            self._kept.setdefault((severity, code), []).append(
                Problem(severity, code, self.file, line, message)
            )

    @property
    def error_count(self) -> int:
        return sum(total for (severity, _), total in self._totals.items() if severity is Severity.ERROR)

    def problems(self) -> tuple[Problem, ...]:
        """Errors first. A capped group ends with a problem that counts the rest."""
        listed: list[Problem] = []
        for key in sorted(self._kept, key=lambda key: key[0] is not Severity.ERROR):
            listed += self._kept[key]
            if (more := self._totals[key] - self.SHOWN_PER_CODE) > 0:
                listed.append(Problem(*key, self.file, None, f"And at least {more:,} more of this kind."))
        return tuple(listed)

    def refuse_on_error(self) -> None:
        if self.error_count:
            raise Refused(self.problems())
