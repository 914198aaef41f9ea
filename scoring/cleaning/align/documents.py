"""Choosing, among an answer's passages, those that make up each document."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from scoring.cleaning.align.passages import STRONG, Block, Passage, PassageFinder
from scoring.cleaning.source import Source
from scoring.cleaning.spelling import SEED, Coded, key
from scoring.cleaning.tokens import Written

# So many matching units are a document, whatever surrounds them.
_CERTAIN = 100
# A later copy wins only over one that has less than this share of its words.
_COMPLETE = 0.9
_UNMARKED = re.compile(b"\0+")
# Bounds on the time of `similar_lines`.
_COMPARED_LETTERS = 400
_COMPARED_PAIRS = 500_000


class Located(NamedTuple):
    blocks: dict[int, list[Block]]  # by document, in the input's order
    repeats: dict[int, int]  # the document of each line where a copy that was not used starts


class _Copy(NamedTuple):
    passages: list[Passage]
    blocks: list[Block]
    matched: int
    tagged: bool


class Locator:
    def __init__(self, written: Written, coded: Coded, source: Source) -> None:
        self._written = written
        self._coded = coded
        self._source = source
        self._line_starts = [coded.starts[token] for token in written.line_starts]
        self._passages = PassageFinder(coded.text, self._line_starts, source).passages()
        self._strong = [p.answer for p in self._passages if p.matched >= STRONG]
        self._line_has_tags = cache(lambda line: written.has_tags(written.line(line)))

    def locate(self) -> Located:
        by_document = defaultdict(list)
        for passage in self._passages:
            by_document[passage.document].append(passage)
        located = Located({}, {})
        for document, passages in sorted(by_document.items()):
            units = self._source.document_units[document]
            copies = [self._copy(group, units) for group in self._copies(passages, units)]
            if copies := [copy for copy in copies if self._is_credible(copy, units)]:
                chosen = self._choose(copies)
                located.blocks[document] = chosen.blocks
                for copy in copies:
                    if copy is not chosen and 2 * copy.matched >= chosen.matched:
                        located.repeats[self._line(copy.passages[0].answer.start)] = document
        return located

    def _choose(self, copies: list[_Copy]) -> _Copy:
        """Keep the first complete copy of a repeated document. Prefer one with tags, and past `</think>`.

        Of an echo without tags, a tagged half and two tagged whole copies, the first whole copy is kept.
        """
        copies = [copy for copy in copies if copy.tagged] or copies
        most = max(copy.matched for copy in copies)
        return max((copy for copy in copies if copy.matched >= _COMPLETE * most), key=self._reasoning_before)

    def _reasoning_before(self, copy: _Copy) -> int:
        number = self._written.line_numbers[self._line(copy.passages[0].answer.start)]
        return bisect_right(self._written.reasoning_ends, number)

    def _line(self, unit: int) -> int:
        return bisect_right(self._line_starts, unit) - 1

    def _copies(self, passages: Sequence[Passage], units: range) -> Iterator[list[Passage]]:
        """Group a document's passages into copies. A copy starts where the answer returns to the beginning.

        `a b c d e f g h i` twice on one line is two copies, since the first had reached the end.
        After only a part of the document, the return must be on a new line.
        """
        group = [passages[0]]
        begun, reached = passages[0].source.start, passages[0].source.stop
        for passage in passages[1:]:
            start = passage.source.start
            returns = start < min(reached, units.start + 2 * STRONG)
            new_line = self._line(passage.answer.start) != self._line(group[-1].answer.stop - 1)
            finished = reached - units.start >= _COMPLETE * len(units)
            anew = finished or (new_line and start < begun + SEED)
            if returns and anew and passage.matched >= min(STRONG, len(units) // 2):
                yield group
                group, begun, reached = [], start, start
            group.append(passage)
            begun, reached = min(begun, start), max(reached, passage.source.stop)
        yield group

    def _copy(self, passages: list[Passage], units: range) -> _Copy:
        """Join passages into a copy. Where they overlap, strong ones win, then those on tagged lines.

        So the remark `It begins “The keeper of …”` loses those words to the tagged line below it.
        """
        taken = bytearray(len(units))
        blocks: list[Block] = []
        used = []
        for passage in sorted(passages, key=lambda p: (p.matched < STRONG, not self._on_tagged_line(p))):
            start, stop = passage.source.start - units.start, passage.source.stop - units.start
            if taken.find(0, start, stop) < 0:
                continue
            used.append(passage)
            if taken.find(1, start, stop) < 0:
                blocks += [block for block in passage.blocks if block.length]
            else:
                for answer, source, length in passage.blocks:
                    first = source - units.start
                    for run in unmarked_runs(taken, range(first, first + length)):
                        blocks.append(Block(answer + run.start - first, units.start + run.start, len(run)))
            taken[start:stop] = b"\1" * (stop - start)
        used.sort(key=lambda passage: passage.answer.start)
        blocks.sort(key=lambda block: block.source)
        tagged = any(self._written.has_tags(self._tokens(passage.answer)) for passage in used)
        return _Copy(used, blocks, sum(block.length for block in blocks), tagged)

    def _tokens(self, units: range) -> range:
        starts = self._coded.starts
        return range(bisect_right(starts, units.start) - 1, bisect_right(starts, units.stop - 1))

    def _on_tagged_line(self, passage: Passage) -> bool:
        lines = range(self._line(passage.answer.start), self._line(passage.answer.stop - 1) + 1)
        return any(map(self._line_has_tags, lines))

    def _is_credible(self, copy: _Copy, units: range) -> bool:
        """Whether a copy is a document, and not a phrase that other text shares with it by chance.

        Its lines may hold three distinct seeds per matched unit, and 8 more if it has tags or most words.
        So `a b c d` alone is a cut-off document, and amid twenty other words it is chance.
        """
        if copy.matched >= _CERTAIN or copy.matched == len(units) >= STRONG:
            return True
        if copy.matched < min(STRONG, len(units) / 2) and copy.blocks[0].source != units.start:
            return False
        allowed = 3 * copy.matched + (STRONG if copy.tagged or 2 * copy.matched > len(units) else 0)
        seeds: set[str] = set()
        for passage in copy.passages:
            for unit in self._surroundings(passage.answer)[: 100 * _CERTAIN]:
                seeds.add(self._coded.text[unit : unit + SEED])
                if len(seeds) > allowed:
                    return False
        return True

    def _surroundings(self, units: range) -> range:
        """These units and the rest of their lines, up to the next strong passage on either side."""
        start = self._line_starts[self._line(units.start)]
        stop = self._coded.starts[self._written.line(self._line(units.stop - 1)).stop]
        if before := bisect_right(self._strong, units.start, key=lambda other: other.stop):
            start = max(start, self._strong[before - 1].stop)
        after = bisect_right(self._strong, units.stop - 1, key=lambda other: other.start)
        return range(start, min(stop, self._strong[after].start) if after < len(self._strong) else stop)


def unmarked_runs(flags: bytearray, within: range) -> Iterator[range]:
    """The stretches of a range whose flags are 0."""
    return (range(*run.span()) for run in _UNMARKED.finditer(flags, within.start, within.stop))


def similar_lines(
    written: Written, lines: Sequence[int], source: Source, documents: Sequence[int]
) -> dict[int, int]:
    """Give each of these documents the line whose letters are most like its own, if there is one.

    `Hallo Martha|[e1]` is the document `Hello Marta`. A line must be 75% alike, or 60% if it has tags.
    A tagged line that is only the beginning of a document counts as 60% alike.
    """
    lines = sorted(lines, key=lambda line: not written.has_tags(written.line(line)[:_CERTAIN]))
    letters = {
        line: _letters([written.tokens[token].form for token in written.line(line)[:_CERTAIN]])
        for line in lines[: _COMPARED_PAIRS // max(len(documents), 25)]
    }
    pairs = []
    for document in documents:
        own = _letters([source.words[source.slots[s]] for s in source.document_slots[document][:_CERTAIN]])
        alike = process.extract(own, letters, scorer=Indel.normalized_similarity, score_cutoff=0.6, limit=20)
        begun = [(text, 0.6, line) for line, text in letters.items() if own.startswith(text)]
        for _, likeness, line in [*alike, *begun[:20]]:
            if likeness >= 0.75 or written.has_tags(written.line(line)[:_CERTAIN]):
                pairs.append((-likeness, document, line))
    found: dict[int, int] = {}
    for _, document, line in sorted(pairs):
        if document not in found and line in letters:
            del letters[line]
            found[document] = line
    return found


def _letters(forms: Sequence[str]) -> str:
    return "".join(key(form[:_COMPARED_LETTERS]) for form in forms)[:_COMPARED_LETTERS]
