"""The plaintext format. Reading it is the cleaner's work, since the input decides what is a word."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from scoring.corpus.flat import FlatDocument
from scoring.limits import Limits
from scoring.problems import refusal

if TYPE_CHECKING:
    from scoring.cleaning.repairs import Log
    from scoring.cleaning.source import Source
    from scoring.cleaning.tokens import Written

PLAINTEXT_SIGN = re.compile(r"\|(?:\[[eE]?[0-9]+|[eE][0-9]+\])")


def read_lines(text: str, source: "Source", log: "Log", limits: Limits) -> "Written":
    """The tagged tokens of each line. Raises Refused if a line is too long."""
    from scoring.cleaning.bounds import Bound
    from scoring.cleaning.read.plaintext_reader import read_plaintext

    Bound.LINES.check(text.count("\n"), log.findings.file, source, limits)
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > limits.max_line_length:
            message = (
                f"Expected at most {limits.max_line_length:,} characters in a line, found {len(line):,}. "
                "See that this is the right file, and that the model did not loop."
            )
            raise refusal("line-too-long", log.findings.file, message, number)
    return read_plaintext(text, source, log, limits)


def write_plaintext(documents: Iterable[FlatDocument], blind: bool = False) -> str:
    return "".join(f"{_line(document)}\n" for document in documents)


def _line(document: FlatDocument) -> str:
    tags: dict[int, list[str]] = defaultdict(list)
    for label, spans in document.entities.items():
        for first, last in spans:
            if first == last:
                tags[first].append(f"[{label}]")
            else:
                tags[first].append(f"[{label}")
                tags[last].append(f"{label}]")
    tokens = list(document.tokens)
    for place, found in tags.items():
        tokens[place] += "|" + ",".join(_in_order(found))
    return " ".join(tokens)


def _in_order(tags: list[str]) -> list[str]:
    """Sorted, except that a mention closes before the next of its entity opens on the same word."""
    opened = {f"{tag[1:]}]" for tag in tags if not tag.endswith("]")}
    return sorted(tags, key=lambda tag: (tag not in opened, tag))
