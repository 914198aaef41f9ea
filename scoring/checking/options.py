"""Options that can do nothing for a file, which its author must not take for applied."""

from scoring.formats import Format
from scoring.problems import Problem, Severity
from scoring.reading import Reading


def ignored(message: str, file: str) -> Problem:
    return Problem(Severity.WARNING, "ignored-option", file, None, message)


def unused_reading(reading: Reading, format: Format | None, file: str) -> list[Problem]:
    """A warning if `--ends` or `--offsets` is given for a file that has no offsets."""
    given = {"--ends": reading.ends, "--offsets": reading.offsets}
    flags = " and ".join(flag for flag, value in given.items() if value)
    if not flags or format is None or format.is_among([Format.JSON]):
        return []
    return [ignored(f"Only JSON has offsets, so {flags} can change nothing in {format.label}.", file)]
