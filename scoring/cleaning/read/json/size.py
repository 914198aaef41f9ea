"""Bounds on a JSON answer against the size of its input. Each is checked before its kind is expanded."""

from dataclasses import dataclass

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
    """All grow with `max_lines_per_word`, like the bounds on CoNLL-U. Gold, with no `words`, has no input."""

    def __init__(self, file: str, words: int, limits: Limits, *, length: int = 0) -> None:
        # Gold may hold what its own length can spell out.
        lines = limits.max_lines_per_word * words + 2 * length

        def allowance(what: str, most: int) -> Allowance:
            return Allowance(what, most, file, words)

        self.brackets = allowance("JSON lists and objects", 100_000 + lines)
        self.values = allowance("JSON values", 500_000 + 4 * lines)
        self.objects = allowance("documents or parts of them", 5_000 + lines // 20)
        self.keys = allowance("keys in documents", 100_000 + lines)
        self.tokens = allowance("tokens", 200_000 + lines // 2)
        self.characters = allowance("characters in tokens and keys", 2_000_000 + 5 * lines)
        self.mentions = allowance("mentions and clusters", 50_000 + lines // 4)
        self.comparisons = allowance("words to compare in overlapping objects", 3_000_000 + 30 * lines)
