"""What a JSON file has used of each bound. Each is checked before its kind is expanded."""

from dataclasses import dataclass

from scoring.cleaning.bounds import Bound
from scoring.limits import Limits
from scoring.problems import refusal


@dataclass(slots=True)
class Allowance:
    """How many more of one kind of thing a file may hold."""

    what: str
    most: int
    file: str
    words: int
    used: int = 0

    @property
    def left(self) -> int:
        return self.most - self.used

    def spend(self, count: int) -> None:
        """Raises Refused once the file has more than it may."""
        self.used += count
        if self.used > self.most:
            size = f" for an input of {self.words:,} words" if self.words else ""
            message = f"Expected at most {self.most:,} {self.what}{size}, found more. "
            raise refusal("too-large", self.file, f"{message}See that your system did not loop.")


class Budget:
    """One file's allowances. Gold, with no `words`, has no input."""

    def __init__(self, file: str, words: int, limits: Limits, *, length: int = 0) -> None:
        # Gold may hold what its own length can spell out.
        lines = limits.max_lines_per_word * words + 2 * length

        def allowance(bound: Bound) -> Allowance:
            return Allowance(bound.label, bound.for_lines(lines), file, words)

        self.brackets = allowance(Bound.JSON_BRACKETS)
        self.values = allowance(Bound.JSON_VALUES)
        self.objects = allowance(Bound.JSON_OBJECTS)
        self.keys = allowance(Bound.JSON_KEYS)
        self.tokens = allowance(Bound.JSON_TOKENS)
        self.characters = allowance(Bound.JSON_CHARACTERS)
        self.mentions = allowance(Bound.JSON_MENTIONS)
        self.comparisons = allowance(Bound.JSON_COMPARISONS)
