"""The first stage of reading CoNLL-U: sentences, their columns and their IDs."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from scoring.corpus import MAX_WORD, WORD_SHIFT, Row, Sentence, position_of
from scoring.limits import Limits
from scoring.problems import Findings, quote

# Past this many errors the rest of a file tells the reader nothing new.
_ENOUGH_ERRORS = 200

_SENT_ID = re.compile(r"^#\s*sent_id\s*=?[ \t]*(\S+)", re.M)
_NEWDOC = re.compile(r"^# ?newdoc(?:[ \t_]+id[ \t]*=?[ \t]*(.*)|[ \t]*=[ \t]*(.*))?$", re.M)
_GLOBAL_ENTITY = re.compile(r"^# global\.Entity[ \t]*=[ \t]*(\S+)", re.M)
_RANGE = re.compile(r"[0-9]{1,6}-[0-9]{1,6}")
_ENTITY_LOOKALIKE = re.compile(r"(?i)entit(?:y|ies) ?[=:] ?[\"']?(?:[(\[]|[^\s|()]{1,40}\))")
_IDS = [f"\n{number}" for number in range(1, 1001)]


class Block(NamedTuple):
    """A sentence with what the next stages need to know about it."""

    sentence: Sentence
    newdoc: str | None  # "" where `# newdoc` has no id
    entity_fields: str | None  # the value of `# global.Entity`
    nodes: Sequence[int]  # positions as in sentence 0, ascending
    marks: list[tuple[int, str, int]]  # (index into nodes, value of Entity=, line)


def read_blocks(text: str, findings: Findings, limits: Limits) -> list[Block]:
    """Raises Refused unless the text is a sequence of well-formed sentences."""
    if " \n" in text or "\t\n" in text or text.endswith((" ", "\t")):
        text = "\n".join(map(_trimmed, text.split("\n")))
    blocks = []
    comments: list[str] = []
    line = 1
    for chunk in text.split("\n\n"):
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
            elif block := _block(comments, body, line, findings):
                blocks.append(block)
            elif findings.error_count > _ENOUGH_ERRORS:
                break
            comments = []
        line += body.count("\n") + 2
    else:
        _check_end(blocks, comments, text, findings)
    findings.refuse_on_error()
    return blocks


def _trimmed(line: str) -> str:
    """Without trailing white space. An empty tenth column stays a column."""
    trimmed = line.rstrip(" \t")
    if trimmed.count("\t") == 8 and line.count("\t") > 8 and trimmed[0] != "#":
        return trimmed + "\t_"
    return trimmed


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
    # One split for the whole sentence. Every line's first cell keeps its newline, so where each tenth
    # cell is the next ID, every line has ten columns.
    cells = f"\n{body}".replace("\n", "\t\n").split("\t")
    count = len(cells) // 10
    nodes: Sequence[int]
    lines: Sequence[int]
    if cells[1::10] == _IDS[:count] and len(cells) == 10 * count + 1 and body.count("\n") == count - 1:
        nodes = range(1 << WORD_SHIFT, count + 1 << WORD_SHIFT, 1 << WORD_SHIFT)
        lines = range(line, line + count)
        forms, miscs = cells[2::10], cells[10::10]
        empty_nodes: list[Row] = []
    elif table := _read_lines(body, line, findings):
        nodes, lines, miscs, forms, empty_nodes = table
    else:
        return None

    marks = [
        (index, value, lines[index])
        for index, misc in enumerate(miscs)
        if "Entity=" in misc and (value := _entity_value(misc, lines[index], findings))
    ]
    if body.count("ntit") != len(marks) or "NTIT" in body:
        _warn_of_ignored_entities(body, line, {mark[2] for mark in marks}, findings)
    header = "\n".join(comments)
    sent_id = _SENT_ID.search(header)
    newdocs = _NEWDOC.findall(header) if "newdoc" in header else None
    fields = _GLOBAL_ENTITY.findall(header) if "global.Entity" in header else None
    spelling = unicodedata.normalize("NFC", "\t".join(forms))
    sentence = Sentence(
        sent_id[1] if sent_id else None, tuple(comments), body, line, spelling, tuple(empty_nodes)
    )
    return Block(
        sentence, "".join(newdocs[-1]) if newdocs else None, fields[-1] if fields else None, nodes, marks
    )


class _Table(NamedTuple):
    nodes: Sequence[int]
    lines: Sequence[int]
    miscs: list[str]
    forms: list[str]
    empty_nodes: list[Row]


def _read_lines(body: str, first_line: int, findings: Findings) -> _Table | None:
    """Line by line, for a sentence with multi-word tokens, empty nodes or a fault."""
    nodes: list[tuple[int, int, str]] = []
    forms: list[str] = []
    empty_nodes: dict[int, Row] = {}
    for line, text in enumerate(body.split("\n"), first_line):
        if text[0] == "#":
            continue
        cells = text.split("\t")
        if len(cells) != 10:
            findings.error("columns", line, _columns_message(text, len(cells)))
            return None
        if cells[0] == str(len(forms) + 1) and len(forms) < MAX_WORD:
            forms.append(cells[1])
            nodes.append((len(forms) << WORD_SHIFT, line, cells[9]))
        elif "." in cells[0] and (node := position_of(0, cells[0])) and node not in empty_nodes:
            if node >> WORD_SHIFT != len(forms) or (nodes and nodes[-1][0] > node):
                findings.warn(
                    "empty-node-order",
                    line,
                    f"Empty node {cells[0]} stands after word {len(forms)}, out of the order of IDs. It is "
                    "read where its ID puts it. Number the empty nodes after word N as N.1, N.2 and so on.",
                )
            empty_nodes[node] = Row._make(cells)
            nodes.append((node, line, cells[9]))
        elif not _RANGE.fullmatch(cells[0]):
            findings.error("node-id", line, _id_message(cells[0], len(forms)))
            return None
    if not forms:
        findings.error("node-id", first_line, "Expected word 1, found a sentence without words. Remove it.")
        return None
    positions, lines, miscs = zip(*sorted(nodes), strict=True)
    return _Table(positions, lines, list(miscs), forms, list(empty_nodes.values()))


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
        if line not in read and text[0] != "#" and (found := _ENTITY_LOOKALIKE.search(text)):
            findings.warn(
                "ignored-entity",
                line,
                f"Found {quote(text[found.start() :])} where it does not count. Write Entity=… in the tenth "
                "column of a word or an empty node (not of a multi-word token), joined to the rest by |.",
            )
