"""The first stage of reading CoNLL-U: sentences, their columns and their IDs."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from scoring.corpus.model import MAX_WORD, WORD_SHIFT, Row, Sentence, position_of
from scoring.limits import Limits
from scoring.problems import Findings, quote

# Past this many errors the rest of a file tells the reader nothing new.
_ENOUGH_ERRORS = 200
# In characters. Below this, setting up arrays takes longer than reading the lines.
_WORTH_SCANNING = 20_000

_TRAILING_SPACE = re.compile(r"\n(?<=[ \t]\n)")
# At a line's start. A pattern that begins with a character is found sooner than one that begins with ^.
_SENT_ID = re.compile(r"#(?<![^\n]#)\s*sent_id\s*=?[ \t]*(\S+)")
_NEWDOC = re.compile(r"^# ?newdoc(?:[ \t_]+id[ \t]*=?[ \t]*(.*)|[ \t]*=[ \t]*(.*))?$", re.M)
_GLOBAL_ENTITY = re.compile(r"^# global\.Entity[ \t]*=[ \t]*(\S+)", re.M)
_RANGE = re.compile(r"[0-9]{1,6}-[0-9]{1,6}")
_ENTITY_LOOKALIKE = re.compile(r"[Ee]ntit(?:y|ies) ?[=:] ?[\"']?(?:[(\[]|[^\s|()]{1,40}\))")
_BARE_BRACKET = re.compile(r"(?<=[\t|])\([A-Za-z]{0,20}[0-9]")
_BARE_START = re.compile(r"\n\n[0-9]")
# Blank lines before an ID that cannot begin a sentence, and after one that cannot end it.
_GAP = re.compile(r"(\n)(?<!\n\n)(\n++)(?=(?:[2-9]|1[0-9.])[0-9.-]*\t)")
_GAP_AT_START = re.compile(r"(\n(?:1-|0\.)[0-9]+\t.*\n)(\n+)(?=[01])")
_UNFINISHED = re.compile(r"(?:^|\|)(?:E|En|Ent|Enti|Entit|Entity=?|Entity=[^|]*[^|)\s])$")
# A line without MISC. HEAD and DEPS must be in their places, or it is another column that is absent.
_NINE_COLUMNS = re.compile(
    r"^[0-9][0-9.-]*+\t(?:[^\t\n]*+\t){5}(?:_|[0-9]*+)\t[^\t\n]*+\t(?:_|[0-9.]++:[^\t\n=]*+)$", re.M
)
_WORD = 1 << WORD_SHIFT
_USUAL_WORDS = 1000
_IDS = [f"\n{number}" for number in range(1, _USUAL_WORDS + 1)]


class Block(NamedTuple):
    """A sentence with what the next stages need to know about it."""

    sentence: Sentence
    newdoc: str | None  # "" where `# newdoc` has no id
    entity_fields: str | None  # the value of `# global.Entity`
    nodes: Sequence[int]  # positions as in sentence 0, ascending
    marks: list[tuple[int, str, int]]  # (index into nodes, value of Entity=, line)


def read_blocks(text: str, findings: Findings, limits: Limits) -> list[Block]:
    """Raises Refused unless the text is a sequence of well-formed sentences."""
    _check_last_line(text, findings)
    blocks = _read_in_bulk(text, findings, limits)
    if blocks is None and (_TRAILING_SPACE.search(text) or text.endswith((" ", "\t"))):
        text = "\n".join(map(_trimmed, text.split("\n")))
        blocks = _read_in_bulk(text, findings, limits)
    if blocks is None:
        blocks = _read_by_line(text, findings, limits)
    findings.refuse_on_error()
    return blocks


def _read_in_bulk(text: str, findings: Findings, limits: Limits) -> list[Block] | None:
    """What `_read_by_line` gives, several times sooner. None if the text is short or in any way irregular."""
    if len(text) < _WORTH_SCANNING:
        return None
    from scoring.formats.conllu import bulk

    try:
        pieces = list(bulk.scan(text, limits.max_sentence_length))
    except bulk.Irregular:
        return None
    blocks: list[Block] = []
    for piece in pieces:
        blocks += map(_assembled, *piece[:-1])
        for index in piece.doubtful:
            read = {line for _, _, line in piece.marks[index]}
            _warn_of_ignored_entities(piece.bodies[index], piece.lines[index], read, findings)
    return blocks


def _read_by_line(text: str, findings: Findings, limits: Limits) -> list[Block]:
    if _BARE_START.search(text):
        text = _GAP_AT_START.sub(_filled, _GAP.sub(_filled, text))
    blocks = []
    comments: list[str] = []
    line = 1
    chunks = text.split("\n\n")
    for number, chunk in enumerate(chunks, 1):
        start = 0
        while chunk.startswith(("#", "\n"), start):
            end = chunk.find("\n", start)
            if end < 0:
                end = len(chunk)
            if end > start:
                comments.append(chunk[start:end])
            line += end < len(chunk)
            start = end + 1
        if body := chunk[start:].rstrip("\n"):
            if len(body) > limits.max_sentence_length:
                message = "This sentence is too long to read. Separate sentences by one blank line."
                findings.error("too-large", line, message)
            elif block := _block(comments, _with_misc(body, number == len(chunks)), line, findings):
                blocks.append(block)
            elif findings.error_count > _ENOUGH_ERRORS:
                break
            comments = []
        line += body.count("\n") + 2
    else:
        _check_end(blocks, comments, text, findings)
    return blocks


def _trimmed(line: str) -> str:
    """Without trailing white space. An empty tenth column stays a column."""
    trimmed = line.rstrip(" \t")
    if trimmed.count("\t") == 8 and line.count("\t") > 8 and trimmed[0] != "#":
        return trimmed + "\t_"
    return trimmed


def _filled(gap: re.Match[str]) -> str:
    """Blank lines within a sentence become empty comments, so that line numbers hold."""
    return gap[1] + "#\n" * len(gap[2])


def _with_misc(body: str, ends_file: bool) -> str:
    """With `_` for each absent tenth column, but on the file's last line, where it shows a cut."""
    if body.count("\t") == 9 * (body.count("\n") + 1):
        return body
    return _NINE_COLUMNS.sub(lambda m: m[0] if ends_file and m.end() == len(body) else f"{m[0]}\t_", body)


def _check_last_line(text: str, findings: Findings) -> None:
    """A cut within the last column leaves every word and column in place, but may lose a mention."""
    columns = text[text.rfind("\n") + 1 :].split("\t")
    if len(columns) != 10 or not columns[0][:1].isdigit():
        return
    # An empty tenth column is a habit, not a cut, where other lines have one too.
    if _UNFINISHED.search(columns[9]) or (not columns[9] and "\t\n" not in text):
        message = (
            f"The file ends within the tenth column, at {quote(columns[9])}. It is cut off: write it again."
        )
        findings.error("cut-off", text.count("\n") + 1, message)


def _check_end(blocks: list[Block], comments: list[str], text: str, findings: Findings) -> None:
    if not blocks and not findings.error_count:
        findings.error("empty-file", None, "Expected CoNLL-U sentences, found none. Write the file again.")
    elif _SENT_ID.search("\n".join(comments)):
        findings.error(
            "cut-off",
            text.rstrip("\n").count("\n") + 1,
            "The file ends after a sentence's comments, before its words. It is cut off: write it again.",
        )


def _block(comments: list[str], body: str, line: int, findings: Findings) -> Block | None:
    table = _table(body, line, findings)
    layout = table and _layout(table, findings)
    if not table or not layout:
        return None
    miscs = table.cells[9::10]
    marks = [
        (index, value, table.lines[row])
        for index, row in enumerate(layout.rows)
        if "Entity=" in miscs[row] and (value := _entity_value(miscs[row], table.lines[row], findings))
    ]
    if body.count("ntit") != len(marks) or "|(" in "|".join(["", *miscs]):
        _warn_of_ignored_entities(body, line, {mark[2] for mark in marks}, findings)
    spelling = unicodedata.normalize("NFC", "\t".join(layout.forms))
    return _assembled("\n".join(comments), body, line, spelling, layout.empty_nodes, layout.nodes, marks)


def _assembled(
    header: str,
    body: str,
    line: int,
    spelling: str,
    empty_nodes: tuple[Row, ...],
    nodes: Sequence[int],
    marks: list[tuple[int, str, int]],
) -> Block:
    sent_id = _SENT_ID.search(header)
    newdocs = _NEWDOC.findall(header) if "newdoc" in header else None
    fields = _GLOBAL_ENTITY.findall(header) if "global.Entity" in header else None
    comments = tuple(header.split("\n")) if header else ()
    sentence = Sentence(sent_id[1] if sent_id else None, comments, body, line, spelling, empty_nodes)
    newdoc = "".join(newdocs[-1]) if newdocs else None
    # Skips the Python-level constructor of a named tuple.
    return tuple.__new__(Block, (sentence, newdoc, fields[-1] if fields else None, nodes, marks))


class _Table(NamedTuple):
    cells: list[str]  # ten for each row; an ID keeps the newline before it
    lines: Sequence[int]  # by row


def _table(body: str, first_line: int, findings: Findings) -> _Table | None:
    # One split for the whole sentence. Where every tenth cell starts a line, every line has ten columns.
    cells = ("\n" + body.replace("\n", "\t\n")).split("\t")
    rows = body.count("\n") + 1
    ids = "".join(cells[::10])
    if len(cells) == 10 * rows and ids.count("\n") == rows and "#" not in ids:
        return _Table(cells, range(first_line, first_line + rows))
    cells, lines = [], []
    for line, text in enumerate(body.split("\n"), first_line):
        if text[0] != "#":
            if (found := text.count("\t") + 1) != 10:
                findings.error("columns", line, _columns_message(text, found))
                return None
            cells += f"\n{text}".split("\t")
            lines.append(line)
    return _Table(cells, lines)


class _Layout(NamedTuple):
    nodes: Sequence[int]  # positions, ascending
    rows: Sequence[int]  # by node
    forms: list[str]  # by word
    empty_nodes: tuple[Row, ...]


def _layout(table: _Table, findings: Findings) -> _Layout | None:
    """Tell words, empty nodes and multi-word tokens apart by their IDs."""
    cells, lines = table
    ids = cells[::10]
    if ids == _IDS[: len(ids)]:
        return _Layout(range(_WORD, (len(ids) + 1) * _WORD, _WORD), range(len(ids)), cells[1::10], ())
    rows: dict[int, int] = {}
    forms: list[str] = []
    empty_nodes: list[Row] = []
    words = 0
    for row, cell in enumerate(ids):
        if cell == (_IDS[words] if words < _USUAL_WORDS else f"\n{words + 1}"):
            words += 1
            rows[words * _WORD] = row
            forms.append(cells[10 * row + 1])
        elif "." in cell and (node := position_of(0, cell[1:])) and node not in rows:
            if node // _WORD != words or next(reversed(rows), 0) > node:
                findings.warn(
                    "empty-node-order",
                    lines[row],
                    f"Empty node {cell[1:]} stands after word {words}, out of the order of IDs. It is read "
                    "where its ID puts it. Number the empty nodes after word N as N.1, N.2 and so on.",
                )
            rows[node] = row
            empty_nodes.append(Row(cell[1:], *cells[10 * row + 1 : 10 * row + 10]))
        elif not _RANGE.fullmatch(cell, 1):
            findings.error("node-id", lines[row], _id_message(cell[1:], words))
            return None
    if not 0 < words <= MAX_WORD:
        findings.error(
            "node-id", lines[0], f"Expected a sentence, found {words:,} words. Remove these lines."
        )
        return None
    nodes = sorted(rows)
    return _Layout(nodes, [rows[node] for node in nodes], forms, tuple(empty_nodes))


def _columns_message(text: str, found: int) -> str:
    if found < 10 and len(text.split()) >= 10:
        remedy = "Separate the columns by tabs, not spaces."
    elif found == 1:
        remedy = "Remove the line, or start it with # if it is a comment."
    elif found < 10:
        remedy = "Write _ in an empty column, and see that the file is not cut off."
    else:
        remedy = "Remove the extra tabs. Coreference belongs in the tenth column, joined to the rest by |."
    return f"Expected 10 tab-separated columns, found {found} in {quote(text)}. {remedy}"


def _id_message(found: str, words: int) -> str:
    if found == "1":
        remedy = "Put a blank line between sentences."
    elif "." in found:
        remedy = "Number the empty nodes after word N as N.1, N.2 and so on, each once."
    else:
        remedy = "Keep every word of the input once, numbered from 1, with no blank line inside a sentence."
    return f"Expected the ID {words + 1}, found {quote(found)}. {remedy}"


def _entity_value(misc: str, line: int, findings: Findings) -> str:
    if "|" not in misc and misc.count("Entity=") == 1:
        return misc[7:] if misc.startswith("Entity=") else ""
    values = [attribute[7:] for attribute in misc.split("|") if attribute.startswith("Entity=")]
    if len(values) > 1:
        findings.warn(
            "ignored-entity",
            line,
            f"Expected one Entity attribute, found {len(values)}; only the last counts. "
            "Write all of a node's brackets in one, as in Entity=(e1--1(e2--1).",
        )
    return values[-1] if values else ""


def _warn_of_ignored_entities(body: str, first_line: int, read: set[int], findings: Findings) -> None:
    for line, text in enumerate(body.split("\n"), first_line):
        found = _BARE_BRACKET.search(text, max(text.rfind("\t"), 0))
        if not found and line not in read:
            found = _ENTITY_LOOKALIKE.search(text)
        if found and text[0] != "#":
            findings.warn(
                "ignored-entity",
                line,
                f"Found {quote(text[found.start() :])} where it does not count. Write one Entity=… in the "
                "tenth column of a word or an empty node (not a multi-word token), joined to the rest by |.",
            )
