"""From a plaintext answer to lines of tokens."""

import re
from collections.abc import Iterator

from scoring.cleaning.read.tags import SPACE_IN_TAGS, mark_inner_spaces, read_piece, without_habitual_mark
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Token, Written
from scoring.problems import refusal

_REASONING = re.compile(r"<(/?)(think|thinking|thought|reasoning|reflection|scratchpad)>", re.I)
_REASONING_END = "</think>"
_ESCAPED_NEWLINE = re.compile(r"(?:\\r)?\\n")
_CHUNK = 1 << 16
# Each distinct piece costs memory, and an answer has few more than the input has words.
_SPARE_PIECES = 500_000


def read_plaintext(text: str, source: Source, log: Log) -> Written:
    written = Written()
    reader = _Reader(source, log.findings.file)
    for number, line in enumerate(without_reasoning(text, source, log).split("\n"), 1):
        # Chat templates put the opening into the prompt, so where such a block began is unknown.
        if _REASONING_END in line and _REASONING_END not in source.vocabulary:
            written.reasoning_ends.append(number)
            line = line.replace(_REASONING_END, f" {_REASONING_END} ")
        for part in _at_escaped_newlines(line, number, source, log):
            if part:
                written.add_line(number, reader.tokens(without_habitual_mark(part, number, log)))
    return written


def _at_escaped_newlines(line: str, number: int, source: Source, log: Log) -> list[str]:
    """The lines of an answer that was saved as a JSON or Python string."""
    at = line.find("\\n")
    if at < 0 or source.has_escaped_newline:
        return [line]
    parts = _ESCAPED_NEWLINE.split(line)
    log.add(Kind.ESCAPED_NEWLINE, number, line[max(at - 20, 0) : at + 22], count=len(parts) - 1)
    return parts


def without_reasoning(text: str, source: Source, log: Log) -> str:
    """Blank out `<think>` blocks, which may hold drafts. Line numbers are kept."""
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


class _Reader:
    def __init__(self, source: Source, file: str) -> None:
        self._source = source
        self._file = file
        self._read: dict[str, tuple[Token, ...]] = {}

    def tokens(self, line: str) -> list[Token]:
        tokens = self._split(line)
        if SPACE_IN_TAGS.search(line) and not self._source.is_document([token.form for token in tokens]):
            return self._split(mark_inner_spaces(line, self._source))
        return tokens

    def _split(self, line: str) -> list[Token]:
        tokens: list[Token] = []
        for piece in _pieces(line):
            found = self._read.get(piece)
            tokens += self._learn(piece) if found is None else found
        return tokens

    def _learn(self, piece: str) -> tuple[Token, ...]:
        if len(self._read) > _SPARE_PIECES + 5 * len(self._source.words):
            raise refusal(
                "too-large",
                self._file,
                f"Expected the input's {len(self._source.words):,} words, found over {len(self._read):,} "
                "different ones. See that this is the right file.",
            )
        self._read[piece] = read_piece(piece, self._source)
        return self._read[piece]


def _pieces(line: str) -> Iterator[str]:
    """What spaces separate. A long line is split a chunk at a time, to spare memory."""
    start = 0
    while start < len(line):
        end = line.find(" ", start + _CHUNK)
        end = len(line) if end < 0 else end
        yield from line[start:end].split(" ")
        start = end + 1
