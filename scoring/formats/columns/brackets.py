"""The last column of CoNLL-2012: `(1` opens a mention, `1)` closes the latest, and `(1)` does both."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scoring.corpus.spans import WordSpan
from scoring.limits import Limits
from scoring.problems import Findings, quote

UNMARKED = frozenset(("-", "_", "*"))
_ID = r"[^\s()|*+]++"
_BRACKET = re.compile(rf"\(({_ID})\)|\(({_ID})|({_ID})\)")
# SemEval's mention with two antecedents, which the reference scorer discards.
_DOUBLE = re.compile(r"\([0-9]+\+[0-9]+\)")
_NUMBERED = re.compile(r"(?:\([0-9]++\)?+|[0-9]++\)|\|)++")
_EXAMPLE = "Write (1 on a mention's first token and 1) on its last, (1) on a single token, and - on the rest."


class _Marks(NamedTuple):
    single: list[str]
    opening: list[str]
    closing: list[str]


class Brackets:
    """One document's mentions, read in the reference scorer's order, whatever the order in a cell:
    one-token mentions, then openings, then closings. So `1)|(1` is a mention of one token within another.
    """

    def __init__(self, findings: Findings, limits: Limits) -> None:
        self._findings = findings
        self._most = limits.max_mentions_per_word
        self._clusters: dict[str, list[WordSpan]] = {}
        self._open: dict[str, list[tuple[int, int]]] = {}  # (word, line)
        self._depth = 0
        self._parsed: dict[str, _Marks] = {}

    @staticmethod
    def is_value(cell: str) -> bool:
        """Whether a cell plainly belongs to this column."""
        return cell in UNMARKED or (cell != "|" and _NUMBERED.fullmatch(cell) is not None)

    def read(self, cell: str, word: int, line: int) -> None:
        marks = self._parsed.get(cell) or self._parse(cell, line)
        if marks is None:
            return
        single, opening, closing = marks
        self._depth += len(opening)
        if self._depth + len(single) > self._most:
            self._refuse_crowding(line)
        for entity in single:
            self._clusters.setdefault(entity, []).append(WordSpan(word, word, line))
        for entity in opening:
            self._clusters.setdefault(entity, [])
            self._open.setdefault(entity, []).append((word, line))
        for entity in closing:
            if not self._open.get(entity):
                message = f"Found {quote(f'{entity})')}, but no mention of that entity is open. {_EXAMPLE}"
                self._findings.error("unopened-mention", line, message)
                continue
            first, start = self._open[entity].pop()
            self._depth -= 1
            self._clusters[entity].append(WordSpan(first, word, start))
            if first == word and cell.find(f"{entity})") < cell.rfind(f"({entity}"):
                self._warn_of_touching(entity, line)

    def finish(self) -> dict[str, list[WordSpan]]:
        """The mentions by entity, in the order in which the ids first appear."""
        for line, entity in sorted((line, e) for e, starts in self._open.items() for _, line in starts):
            message = f"This mention of {quote(entity)} is never closed. {_EXAMPLE}"
            self._findings.error("unclosed-mention", line, message)
        return self._clusters

    def _parse(self, cell: str, line: int) -> _Marks | None:
        if max(cell.count("("), cell.count(")")) > self._most:
            self._refuse_crowding(line)
        rest, doubles = _DOUBLE.subn("", cell)
        marks = _Marks([], [], [])
        for piece in rest.replace("|", " ").split():
            start = 0
            while start < len(piece) and piece not in UNMARKED:
                found = _BRACKET.match(piece, start)
                if not found or not found.lastindex or not any(map(str.isdigit, found[0])):
                    message = f"Expected coreference in the last column, found {quote(cell)}. {_EXAMPLE}"
                    self._findings.error("coreference-column", line, message)
                    return None
                marks[found.lastindex - 1].append(found[found.lastindex])
                start = found.end()
        if doubles:
            message = f"A mention with two antecedents, in {quote(cell)}, is left out, as the reference does."
            self._findings.warn("ignored-entity", line, message)
        else:
            self._parsed[cell] = marks
        return marks

    def _warn_of_touching(self, entity: str, line: int) -> None:
        message = (
            f"A mention of {quote(entity)} closes here and another opens. As in the reference scorer, they "
            "are read as one token within a longer mention. Mentions of one entity cannot overlap otherwise."
        )
        self._findings.warn("touching-mentions", line, message)

    def _refuse_crowding(self, line: int) -> None:
        message = (
            f"Found over {self._most} mentions on one word, far more than any corpus has. Close each "
            "mention, and send the chosen mentions, not all candidates."
        )
        self._findings.error("too-many-mentions", line, message)
        self._findings.refuse_on_error()


def check_other_columns(
    rows: Sequence[Sequence[str] | None], first_line: int, words: int | None, findings: Findings
) -> None:
    """For a document whose last column is blank: an error if an earlier one has the brackets."""
    opened: dict[int, tuple[int, str]] = {}
    for line, row in enumerate(rows, first_line):
        for column, cell in enumerate(row or ()):
            if cell[:1] == "(" and (words is None or column > words) and _NUMBERED.fullmatch(cell):
                opened.setdefault(column, (line, cell))
    # A lemma repeats a word such as (1).
    for column, (line, cell) in opened.items():
        if words is None or (rows[line - first_line] or ())[words] != cell:
            message = (
                f"The last column of this document has no mentions, but column {column + 1} has "
                f"{quote(cell)}. Put the coreference in the last column."
            )
            findings.error("coreference-column", line, message)
            return
