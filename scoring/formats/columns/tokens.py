"""CoNLL-2012 columns for the cleaner, which `clean` turns to when a file cannot be scored as it is."""

import re
from collections.abc import Iterator, Sequence

from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.tokens import Tag, Token, Written
from scoring.corpus.flat import written_form
from scoring.formats.columns.brackets import UNMARKED
from scoring.formats.columns.reader import cells_of, sections, word_column
from scoring.problems import Findings

_BRACKET = re.compile(r"(\(?)[A-Za-z_]*+([0-9]++)(\)?)")


def read_tokens(text: str, log: Log) -> Written:
    """A line of tagged tokens for each document."""
    written = Written()
    # What the strict reader says of the layout, the cleaner mends and says in its own words.
    for section in sections(text, Findings(log.findings.file)):
        rows = [(line, row) for line, row in enumerate(map(cells_of, section.lines), section.line + 1) if row]
        column = word_column([row for _, row in rows])
        written.add_line(section.line, (_token(row, column, line, log) for line, row in rows))
    return written


def _token(row: Sequence[str], column: int | None, line: int, log: Log) -> Token:
    form = written_form(row[column]) if column is not None and column < len(row) else "_"
    if row[-1] in UNMARKED:
        return Token(form)
    tags = sorted(_tags(row[-1]), key=lambda tag: (not tag.opens, not tag.closes))
    if not tags or _BRACKET.sub("", row[-1]).strip("| "):
        log.add(Kind.UNREADABLE_TAG, line, row[-1])
    return Token(form, tuple(tags))


def _tags(cell: str) -> Iterator[Tag]:
    for opens, number, closes in _BRACKET.findall(cell):
        if opens or closes:
            yield Tag(f"e{number}", bool(opens), bool(closes))
