"""From a plaintext answer to lines of tokens."""

import re
from collections.abc import Iterator

from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tags import read_piece
from scoring.cleaning.tokens import Token, Written
from scoring.problems import refusal

_REASONING = re.compile(r"<(/?)(think|thinking|thought|reasoning|reflection|scratchpad)>", re.I)
_CHUNK = 1 << 16
# Each distinct piece costs memory, and an answer has few more than the input has words.
_SPARE_PIECES = 500_000


def read_plaintext(text: str, source: Source, log: Log) -> Written:
    written = Written()
    reader = _Reader(source, log.findings.file)
    for number, line in enumerate(without_reasoning(text, source, log).split("\n"), 1):
        if line:
            written.add_line(number, reader.tokens(line))
    return written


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
        tokens: list[Token] = []
        for piece in _pieces(line):
            found = self._read.get(piece)
            for token in self._learn(piece) if found is None else found:
                if not token.form:
                    self._attach(token, tokens)
                elif token.form[0] != "]" or not self._close(token, tokens):
                    tokens.append(token)
        return tokens

    def _learn(self, piece: str) -> tuple[Token, ...]:
        if len(self._read) > _SPARE_PIECES + 5 * len(self._source.words):
            raise refusal(
                "too-large",
                self._file,
                f"Expected the input's {len(self._source.words):,} words, found over {len(self._read):,} "
                "different ones. See that this is the right file.",
            )
        self._read[piece] = read_piece(piece, self._source.vocabulary)
        return self._read[piece]

    def _attach(self, loose: Token, tokens: list[Token]) -> None:
        """Give tags that a space cut off to the word before them, as in `son|e4] , e5]` or `she | [e1]`."""
        between: list[str] = []
        while len(tokens) > 1 and len(between) < 3 and self._is_syntax(tokens[-1], tokens[-2]):
            between.append(tokens.pop().form)
        text = loose.flaw[1] if loose.flaw else ""
        if text.startswith("|") and tokens and self._source.follows(tokens[-1].form, "|"):
            tokens.append(loose._replace(form="|"))
            return
        if not tokens:
            tokens.append(Token(text, loose.tags))
            return
        word, tags = tokens[-1], loose.tags
        stood = word.flaw[1] if word.flaw else str(word)
        if "[" in between or (word.flaw and stood.endswith("[")):
            tags = (tags[0]._replace(opens=True), *tags[1:])
        stood = " ".join([stood[:100], *reversed(between), text])
        # A tag repeated without end would make this quadratic, and its copies mean nothing.
        if len(word.tags) < 1000:
            tokens[-1] = Token(word.form, word.tags + tags, (Kind.TAG_SPELLING, stood))

    def _is_syntax(self, token: Token, previous: Token) -> bool:
        is_symbol = token.form in ("|", ",", "[") and not token.tags
        return is_symbol and not self._source.follows(previous.form, token.form)

    def _close(self, token: Token, tokens: list[Token]) -> bool:
        """Take the `]` of `[e1 ]` as the end of that tag, unless the input has it there as a word."""
        if not tokens or not (word := tokens[-1]).tags or word.tags[-1].closes:
            return False
        if self._source.follows(word.form, "]") or (
            token.form != "]" and token.form in self._source.vocabulary
        ):
            return False
        rest = token.form[1:].removeprefix(",") if token.tags else token.form[1:]
        tags = (*word.tags[:-1], word.tags[-1]._replace(closes=True), *(() if rest else token.tags))
        tokens[-1] = Token(word.form, tags, (Kind.TAG_SPELLING, f"{word} {token}"))
        if rest:
            tokens.append(token._replace(form=rest))
        return True


def _pieces(line: str) -> Iterator[str]:
    """What spaces separate. A long line is split a chunk at a time, to spare memory."""
    start = 0
    while start < len(line):
        end = line.find(" ", start + _CHUNK)
        end = len(line) if end < 0 else end
        yield from line[start:end].split(" ")
        start = end + 1
