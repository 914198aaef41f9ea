"""Bounds on each kind of repetition in an answer, against the size of its input.

Each is checked before the step whose cost it bounds, so a loop is cheap or quickly refused.
"""

from collections.abc import Iterable
from enum import Enum
from itertools import chain
from operator import attrgetter

from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Written
from scoring.corpus.flat import FlatDocument
from scoring.limits import Limits
from scoring.problems import refusal


class Bound(Enum):
    """What is counted, how many any answer may have, and how many more for each word of the input."""

    # Text with tags
    LINES = "lines", 100_000, 5
    TOKENS = "words and `##`, loops included", 1_000_000, 10
    WORDS = "words outside loops", 200_000, 5
    ZEROS = "`##`", 20_000, 2
    TAGS = "tags", 100_000, 10
    SPELLINGS = "characters in distinct words that the input lacks", 500_000, 20
    # JSON, where a `Budget` keeps the counts
    JSON_BRACKETS = "JSON lists and objects", 100_000, 10
    JSON_VALUES = "JSON values", 500_000, 40
    JSON_OBJECTS = "documents or parts of them", 5_000, 0.5
    JSON_KEYS = "keys in documents", 100_000, 10
    JSON_TOKENS = "tokens", 200_000, 5
    JSON_CHARACTERS = "characters in tokens and keys", 2_000_000, 50
    JSON_MENTIONS = "mentions and clusters", 50_000, 2.5
    JSON_COMPARISONS = "words to compare in overlapping objects", 3_000_000, 300

    def __init__(self, label: str, base: int, per_word: float) -> None:
        self.label, self.base, self.per_word = label, base, per_word

    def most(self, source: Source, limits: Limits) -> int:
        return self.for_lines(len(source.words) * limits.max_lines_per_word)

    def for_lines(self, lines: int) -> int:
        """All grow with the lines allowed in CoNLL-U, ten a word by default, so one limit raises all."""
        return self.base + int(self.per_word * lines) // 10

    def check(self, found: int, file: str, source: Source, limits: Limits, line: int | None = None) -> None:
        """Raises Refused if `found` is too many."""
        if found > (most := self.most(source, limits)):
            message = (
                f"Expected at most {most:,} {self.label} for an input of {len(source.words):,} words, found "
                f"{found:,} or more. See that this is the right file, and that the model did not loop."
            )
            raise refusal("too-large", file, message, line)


def check_uncut(written: Written, file: str, source: Source, limits: Limits) -> None:
    """For an answer whose loops are still in it. Raises Refused."""
    Bound.LINES.check(len(written.line_starts), file, source, limits)
    Bound.TOKENS.check(len(written.tokens), file, source, limits)


def check_cut(written: Written, file: str, source: Source, limits: Limits) -> None:
    """For an answer whose loops are cut. Raises Refused."""
    Bound.WORDS.check(len(written.tokens), file, source, limits)
    zeros = (zero for found in written.zeros.values() for _, zero in found)
    tagged = chain(map(written.tokens.__getitem__, written.marked), zeros)
    Bound.TAGS.check(sum(map(len, map(attrgetter("tags"), tagged))), file, source, limits)


def check_coverage(documents: Iterable[FlatDocument], file: str, source: Source, limits: Limits) -> None:
    """Bound the mentions' lengths, added up, before they become lists of nodes. Raises Refused."""
    mean = limits.max_mean_mentions_per_word
    chains = (spans for document in documents for spans in document.entities.values())
    if sum([last - first + 1 for spans in chains for first, last in spans]) > 100_000 + mean * len(
        source.words
    ):
        message = (
            f"Found over {mean} mentions a word on average, far more than any corpus has. "
            "Send the chosen mentions, not all candidates."
        )
        raise refusal("too-many-mentions", file, message)
