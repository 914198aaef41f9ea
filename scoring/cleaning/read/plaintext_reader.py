"""From a plaintext answer to lines of tokens."""

import re
from itertools import chain, filterfalse

from scoring.cleaning.bounds import Bound
from scoring.cleaning.read.inline import InlineReader
from scoring.cleaning.read.tags import has_spaced_tags, mark_inner_spaces, read_piece, without_habitual_mark
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Token, Written
from scoring.corpus.flat import ZERO
from scoring.limits import DEFAULT_LIMITS, Limits

_REASONING = re.compile(r"<(/?)(think|thinking|thought|reasoning|reflection|scratchpad)>", re.I)
_REASONING_END = "</think>"
_ESCAPED_NEWLINE = re.compile(r"(?:\\r)?\\n")
_INLINE_SIGN = re.compile(r"<[ /\\]{0,3}[ecmsz]|\][({_]", re.I)
_PIPED_TAG = re.compile(r"\|[\[{]?e?[0-9]", re.I)
# Characters split at once. A list of all the pieces of a looping line would fill the memory.
_CHUNK = 1 << 16


def read_plaintext(text: str, source: Source, log: Log, limits: Limits = DEFAULT_LIMITS) -> Written:
    """Each line is read in the notation that most of its tags have. Raises Refused beyond a limit."""
    written, file = Written(), log.findings.file
    text = without_reasoning(text, source, log)
    pieces, inline = _Pieces(source, file, limits), InlineReader(text, source, log, limits)
    lines = zeros = 0
    for number, line in enumerate(text.split("\n"), 1):
        # Chat templates put the opening into the prompt, so where such a block began is unknown.
        if _REASONING_END in line and _REASONING_END not in source.vocabulary:
            written.reasoning_ends.append(number)
            line = line.replace(_REASONING_END, f" {_REASONING_END} ")
        Bound.LINES.check(lines := lines + 1 + line.count("\\n"), file, source, limits, number)
        Bound.TOKENS.check(zeros := zeros + line.count(ZERO), file, source, limits, number)
        for part in filter(None, _at_escaped_newlines(line, number, source, log)):
            Bound.TOKENS.check(len(written.tokens) + zeros + part.count(" "), file, source, limits, number)
            if _INLINE_SIGN.search(part) and inline.count(part, number) > _PIPED_TAG.subn("", part)[1]:
                written.inline.add(number)
                written.add_line(number, inline.tokens(part, number))
                continue
            part = without_habitual_mark(part, number, log)
            tokens = pieces.tokens(part, number)
            if has_spaced_tags(part) and not source.is_document([token.form for token in tokens]):
                tokens = pieces.tokens(mark_inner_spaces(part, source), number)
            (written.add_line if "#" in part else written.add_words)(number, tokens)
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


class _Pieces:
    """Keeps what each piece between spaces gave, so that it is read only once."""

    def __init__(self, source: Source, file: str, limits: Limits) -> None:
        self._source, self._file, self._limits = source, file, limits
        self._known: dict[str, tuple[Token, ...]] = {**source.untagged, "": ()}
        self._characters = 0

    def tokens(self, line: str, number: int) -> list[Token]:
        known, source = self._known, self._source
        tokens: list[Token] = []
        start = 0
        while start < len(line):
            stop = line.find(" ", start + _CHUNK) + 1 or len(line)
            pieces = line[start:stop].split(" ")
            new = set(filterfalse(known.__contains__, pieces))
            self._characters += sum(map(len, new))
            Bound.SPELLINGS.check(self._characters, self._file, source, self._limits, number)
            for piece in new:
                known[piece] = read_piece(piece, source)
            tokens += chain.from_iterable(map(known.__getitem__, pieces))
            Bound.TOKENS.check(len(tokens), self._file, source, self._limits, number)
            start = stop
        return tokens
