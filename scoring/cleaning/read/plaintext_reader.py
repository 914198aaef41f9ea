"""From a plaintext answer to lines of tokens."""

import re

from scoring.cleaning.read.tags import SPACE_IN_TAGS, mark_inner_spaces, read_piece, without_habitual_mark
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Token, Written
from scoring.problems import refusal

_REASONING = re.compile(r"<(/?)(think|thinking|thought|reasoning|reflection|scratchpad)>", re.I)
_REASONING_END = "</think>"
_ESCAPED_NEWLINE = re.compile(r"(?:\\r)?\\n")
# Each distinct piece costs memory, and an answer has few more than the input has words.
_SPARE_PIECES = 500_000


def read_plaintext(text: str, source: Source, log: Log) -> Written:
    written = Written()
    known: dict[str, tuple[Token, ...]] = {}
    for number, line in enumerate(without_reasoning(text, source, log).split("\n"), 1):
        # Chat templates put the opening into the prompt, so where such a block began is unknown.
        if _REASONING_END in line and _REASONING_END not in source.vocabulary:
            written.reasoning_ends.append(number)
            line = line.replace(_REASONING_END, f" {_REASONING_END} ")
        for part in filter(None, _at_escaped_newlines(line, number, source, log)):
            part = without_habitual_mark(part, number, log)
            tokens = _tokens(part, known, source, log)
            if SPACE_IN_TAGS.search(part) and not source.is_document([token.form for token in tokens]):
                tokens = _tokens(mark_inner_spaces(part, source), known, source, log)
            written.add_line(number, tokens)
    return written


def _at_escaped_newlines(line: str, number: int, source: Source, log: Log) -> list[str]:
    r"""Split an answer that was saved as a string literal, unless an input word has a backslash and `n`.

    Input:   Ann left . Bob came .
    Answer:  Ann left .\nBob|[e1] came .
    Cleaned: Ann left . Bob|[e1] came .
    """
    at = line.find("\\n")
    if at < 0 or source.has_escaped_newline:
        return [line]
    parts = _ESCAPED_NEWLINE.split(line)
    log.add(Kind.ESCAPED_NEWLINE, number, line[max(at - 20, 0) : at + 22], count=len(parts) - 1)
    return parts


def without_reasoning(text: str, source: Source, log: Log) -> str:
    """Blank out `<think>` blocks and their like, which may hold drafts. Line numbers are kept.

    Input:   Ann left .
    Answer:  <think>Ann left|[e2] .</think> Ann|[e1] left .
    Cleaned: Ann|[e1] left .
    """
    kept, done, line = [], 0, 1
    opening: re.Match[str] | None = None
    for found in _REASONING.finditer(text):
        if found[0] in source.vocabulary:
            continue
        if not found[1]:
            opening = opening or found
        elif opening:
            before, block = text[done : opening.start()], text[opening.start() : found.end()]
            line += before.count("\n")
            log.add(Kind.REASONING, line, " ".join(block[:200].split()))
            line += block.count("\n")
            kept += [before, "\n" * block.count("\n") or " "]
            done, opening = found.end(), None
    return "".join([*kept, text[done:]])


def _tokens(line: str, known: dict[str, tuple[Token, ...]], source: Source, log: Log) -> list[Token]:
    """A line's tokens. `known` keeps what each piece between spaces gave, so that it is read only once."""
    tokens: list[Token] = []
    for match in re.finditer("[^ ]+", line):  # a list of a looping line's pieces would fill the memory
        if (piece := match[0]) not in known:
            if len(known) > _SPARE_PIECES + 5 * len(source.words):
                found = f"the input's {len(source.words):,} words, found over {len(known):,} different ones"
                message = f"Expected {found}. See that this is the right file."
                raise refusal("too-large", log.findings.file, message)
            known[piece] = read_piece(piece, source)
        tokens += known[piece]
    return tokens
