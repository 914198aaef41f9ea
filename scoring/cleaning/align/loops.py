"""Cutting a phrase that repeats without end down to its first turn, before alignment can mistake a turn.

A loop's words are the document's own, so they often resemble the words that should have come next.
"""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from scoring.cleaning.align.passages import common_length
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Token, Written

_LONGEST_PHRASE = 200
_TURNS = 3
_PROBE = 6


class _Cut(NamedTuple):
    stop: int
    zeros_lead: bool  # whether the zeros where it starts are the next turn's, and not the last of the first


def without_loops(written: Written, source: Source, log: Log) -> tuple[Written, int]:
    """The answer, and how many tokens were cut from it."""
    letters: dict[str, str] = {}
    for form in {token.form for token in written.tokens}:
        letters[form] = chr(len(letters) % sys.maxunicode)
    text = "".join([letters[token.form] for token in written.tokens])
    cuts = {}
    for line in range(len(written.line_starts)):
        tokens = written.line(line)
        for run, period in _repetitions(text[tokens.start : tokens.stop], tokens.start):
            if cut := _surplus(run, period, tokens, written, source):
                cuts[cut.start] = _Cut(cut.stop, _zeros(written, run.start) == _zeros(written, cut.start))
                phrase = written.excerpt(run[:period])
                log.add(Kind.LOOP, written.line_numbers[line], f"{phrase} {phrase} …", phrase)
    return (_cut(written, cuts) if cuts else written), sum(cut.stop - at for at, cut in cuts.items())


def _zeros(written: Written, before: int) -> list[str]:
    return [zero.form for _, zero in written.zeros.get(before, ())]


def _repetitions(text: str, offset: int) -> Iterator[tuple[range, int]]:
    """Each longest stretch in which a phrase comes at least three times, with the phrase's length."""
    at, done = 1, 0
    while at + _PROBE <= len(text):
        earlier = text.rfind(text[at : at + _PROBE], max(at - _LONGEST_PHRASE, done), at + _PROBE - 1)
        if earlier >= 0:
            period, start, stop = at - earlier, earlier, at + common_length(text, at, text, earlier)
            while start > done and text[start - 1] == text[start - 1 + period]:
                start -= 1
            if stop - start >= _TURNS * period:
                yield range(offset + start, offset + stop), period
                at = done = stop
        at += 3


def _surplus(run: range, period: int, line: range, written: Written, source: Source) -> range | None:
    """The turns to cut. Whole ones only, unless the line ends there: the text may go on in mid-turn."""
    forms = [written.tokens[token].form for token in run[:period]]
    phrase = source.alphabet.encode(forms, source.fused).text
    if phrase * _TURNS in source.unbroken:
        return None
    start = run.start + period * (2 if phrase * 2 in source.unbroken else 1)
    return range(start, run.stop if run.stop == line.stop else run.stop - len(run) % period)


def _cut(written: Written, cuts: dict[int, _Cut]) -> Written:
    def kept(line: int) -> Iterator[Token]:
        tokens = written.line(line)
        at = tokens.start
        while True:
            zeros = written.zeros.get(at, [])
            if at in cuts:
                at, zeros_lead = cuts[at]
                if zeros_lead or not zeros:
                    zeros = written.zeros.get(at, []) if at < tokens.stop else []
            yield from (zero for own, zero in zeros if own == line)
            if at == tokens.stop:
                return
            yield written.tokens[at]
            at += 1

    result = Written(reasoning_ends=written.reasoning_ends, objects=written.objects)
    for line, number in enumerate(written.line_numbers):
        result.add_line(number, kept(line))
    return result
