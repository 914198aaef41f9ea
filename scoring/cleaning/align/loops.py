"""Cutting a phrase that repeats without end down to its first turn, before alignment can mistake a turn.

A loop's words are the document's own, so they often resemble the words that should have come next.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat

from scoring.cleaning.align.passages import common_length
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Token, Written

_LONGEST_PHRASE = 200
_TURNS = 3
_PROBE = 6


def without_loops(written: Written, source: Source, log: Log) -> tuple[Written, int]:
    """The answer with its loops cut, and how many tokens were cut.

    `so so so so so so so so so she` becomes `so she`, unless the input has `so so so`.
    """
    letters: dict[str, str] = defaultdict(map(chr, _code_points()).__next__)
    text = "".join(map(letters.__getitem__, written.forms))
    cuts = {}
    for line in range(len(written.line_starts)):
        tokens = written.line(line)
        for run, period in _repetitions(text[tokens.start : tokens.stop], tokens.start):
            if cut := _surplus(run, period, tokens, written, source):
                cuts[cut.start] = cut.stop, _zeros(written, run.start) == _zeros(written, cut.start)
                phrase = written.excerpt(run[:period])
                log.add(Kind.LOOP, written.line_numbers[line], f"{phrase} {phrase} …", phrase)
    return (_cut(written, cuts) if cuts else written), sum(stop - at for at, (stop, _) in cuts.items())


def _code_points() -> Iterator[int]:
    return chain.from_iterable(repeat(range(sys.maxunicode)))


def _zeros(written: Written, before: int) -> list[str]:
    return [zero.form for _, zero in written.zeros.get(before, ())]


def _repetitions(text: str, offset: int) -> Iterator[tuple[range, int]]:
    """Each longest stretch in which a phrase comes at least three times, with the phrase's length."""
    at, done = 1, 0
    last, rfind = len(text) - _PROBE, text.rfind
    while at <= last:
        low = at - _LONGEST_PHRASE
        earlier = rfind(text[at : at + _PROBE], low if low > done else done, at + _PROBE - 1)
        if earlier >= 0:
            period, start, stop = at - earlier, earlier, at + common_length(text, at, text, earlier)
            while start > done and text[start - 1] == text[start - 1 + period]:
                start -= 1
            if stop - start >= _TURNS * period:
                yield range(offset + start, offset + stop), period
                at = done = stop
        at += 3


def _surplus(run: range, period: int, line: range, written: Written, source: Source) -> range | None:
    """The tokens to cut from a repetition: all turns but one, or but two if the input has two.

    `a b a b a b a b a b a c` becomes `a b a c`. Only whole turns are cut, unless the line ends there.
    """
    forms = [written.tokens[token].form for token in run[:period]]
    phrase = source.alphabet.encode(forms, source.fused).text
    if phrase * _TURNS in source.unbroken:
        return None
    start = run.start + period * (2 if phrase * 2 in source.unbroken else 1)
    return range(start, run.stop if run.stop == line.stop else run.stop - len(run) % period)


def _cut(written: Written, cuts: dict[int, tuple[int, bool]]) -> Written:
    """Remove the cuts. Each is given by its start, with its stop and whether its turns begin with zeros."""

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

    result = replace(written, tokens=[], zeros={}, line_starts=[], line_numbers=[])
    for line, number in enumerate(written.line_numbers):
        result.add_line(number, kept(line))
    return result
