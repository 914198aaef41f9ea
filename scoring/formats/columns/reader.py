"""Reading CoNLL-2012 columns: a token a line, with coreference in the last column."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from scoring.corpus.model import Corpus
from scoring.corpus.spans import SpanDocument
from scoring.formats.columns.brackets import UNMARKED, Brackets, check_other_columns
from scoring.limits import Limits
from scoring.problems import Findings, quote, refusal
from scoring.reading import Reading

COLUMNS_SIGN = re.compile(r"^[ \t]*#[ \t]*begin document", re.M | re.I)
_BEGIN = re.compile(r"#\s*begin document(.*)", re.I)
_END = re.compile(r"#\s*end document", re.I)
# Past this many errors the rest of a file tells the reader nothing new.
_ENOUGH_ERRORS = 200
_ROWS_SAMPLED = 200
# OntoNotes has a column for each predicate of a sentence. What is left beyond these is no valid last column.
_MOST_COLUMNS = 1000
_SPACES = re.compile(" +")


class Section(NamedTuple):
    name: str
    line: int
    lines: list[str]  # those below `#begin document`, stripped


def read_columns(
    text: str, findings: Findings, reading: Reading, limits: Limits, reference: Corpus | None
) -> list[SpanDocument]:
    """The file's documents. Raises Refused."""
    if reference is not None:
        _check_length(text, findings, reference, limits)
    documents = []
    for section in sections(text, findings):
        documents.append(_document(section, findings, limits))
        if findings.error_count > _ENOUGH_ERRORS:
            break
    if not documents and not findings.error_count:
        findings.error("empty-file", None, "Expected CoNLL-2012 documents, found none. Write the file again.")
    findings.refuse_on_error()
    return documents


def _check_length(text: str, findings: Findings, reference: Corpus, limits: Limits) -> None:
    """A loop is refused before its lines are split."""
    words = reference.word_count
    if (lines := text.count("\n")) > 100_000 + limits.max_lines_per_word * words:
        message = f"Found {lines:,} lines for an input of {words:,} words. Is this the right file?"
        raise refusal("too-large", findings.file, message)


def sections(text: str, findings: Findings) -> Iterator[Section]:
    """The lines of each document."""
    lines = [line.strip(" \t") for line in text.split("\n")]
    marks = [
        n for n, line in enumerate(lines) if line[:1] == "#" and (_BEGIN.match(line) or _END.match(line))
    ]
    begin, done = None, 0
    for mark in [*marks, len(lines)]:
        is_end = mark < len(lines) and _END.match(lines[mark])
        if begin is None:
            _check_outside(lines, range(done, mark), findings)
        else:
            if not is_end:
                _report_no_end(lines, begin, mark, findings)
            name = _BEGIN.sub(r"\1", lines[begin]).strip()
            yield Section(name, begin + 1, lines[begin + 1 : mark])
        begin, done = None if is_end else mark, mark + 1


def _check_outside(lines: Sequence[str], between: range, findings: Findings) -> None:
    stray = next((n for n in between if lines[n] and lines[n][0] != "#"), None)
    if stray is not None:
        message = (
            f"Expected `#begin document (NAME); part 000` above {quote(lines[stray])}. Put each document "
            "between that line and `#end document`."
        )
        findings.error("outside-document", stray + 1, message)


def _report_no_end(lines: Sequence[str], begin: int, stop: int, findings: Findings) -> None:
    if stop < len(lines):
        message = "This document has no `#end document`, and is ended where the next begins. Add that line."
        findings.warn("no-end", begin + 1, message)
    else:
        last = next(n for n in reversed(range(stop)) if lines[n])
        message = "The file ends without `#end document`. If it is not cut off, add that line."
        findings.error("cut-off", last + 1, message)


def _document(section: Section, findings: Findings, limits: Limits) -> SpanDocument:
    rows = [cells_of(line) for line in section.lines]
    column = word_column(list(filter(None, rows)))
    brackets = Brackets(findings, limits)
    sentences: list[list[str]] = [[]]
    words, word = sentences[0], 0
    for line, row in enumerate(rows, section.line + 1):
        if row:
            words.append(row[column] if column is not None and column < len(row) - 1 else "_")
            if row[-1] not in UNMARKED:
                brackets.read(row[-1], word, line)
                if findings.error_count > _ENOUGH_ERRORS:
                    findings.refuse_on_error()
            word += 1
        elif words and row is not None:
            words = []
            sentences.append(words)
    clusters = brackets.finish()
    if not clusters and not findings.error_count:
        check_other_columns(rows, section.line + 1, column, findings)
    return SpanDocument(section.name or None, list(filter(None, sentences)), clusters, section.line)


def cells_of(line: str) -> list[str] | None:
    """A line's columns: none if it is blank, and None for a comment."""
    if "\t" in line:
        cells = line.split("\t", _MOST_COLUMNS)
        if " " in line:
            # Some writers align the columns with spaces, and put a tab before the last alone.
            cells = [*cells[0].split(None, _MOST_COLUMNS), cells[1]] if len(cells) == 2 else cells
            cells = [cell.strip(" ") for cell in cells]
    else:
        cells = _SPACES.split(line, _MOST_COLUMNS) if line.strip() else []
    # A word or a document's name may begin with #.
    is_comment = line[:1] == "#" and "\t" not in line and not Brackets.is_value(cells[-1])
    return None if is_comment else cells


def word_column(rows: Sequence[Sequence[str]]) -> int | None:
    """The column of the words, which follows the tokens' numbers. None if there are no words.

    CoNLL-2012 has `name part number word …`, SemEval has `number word …`, and some have `word …`.
    """
    sample = rows[:_ROWS_SAMPLED]
    # A damaged row must not change what the others mean.
    width = median_low(map(len, sample)) if sample else 0
    sample = [row for row in sample if len(row) >= min(width, 5)]
    numeric = [all(row[i].isdecimal() for row in sample) for i in range(min(width - 1, 3))]
    if numeric[2:] == [True] and (numeric[1] or not _is_counter(sample, 0)):
        column = 3
    elif numeric[:2] == [False, True] and _is_counter(sample, 1):
        column = 2
    else:
        column = int(numeric[:1] == [True])
    return column if column < width - 1 else None


def _is_counter(rows: Sequence[Sequence[str]], column: int) -> bool:
    """Whether a column's numbers go up by one, or start again."""
    cells = [row[column] for row in rows]
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    numbers = list(map(int, cells))
    steps = pairwise(numbers)
    return len(set(numbers)) > 1 and all(after in (0, 1, before + 1) for before, after in steps)
