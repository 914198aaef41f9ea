"""Finding the stretches of an answer that follow the input, in one pass over both as coded units.

From a run of three units that the input has, a passage follows the input for as long as edit distance,
taken over a small window, finds the way back after each difference. Time is therefore linear, and the
earliest match wins: a loop or a second copy becomes a later passage, and cannot pull at the first.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein, Prefix

from scoring.cleaning.source import Source

SEED = 3
WINDOW = 32
# Fewer units than this match by chance, unless they stand where they are expected.
STRONG = 8
_PLACES = 64


class Block(NamedTuple):
    """Equal units."""

    answer: int
    source: int
    length: int


@dataclass(frozen=True, slots=True)
class Passage:
    document: int
    blocks: list[Block]
    matched: int
    answer: range
    source: range


def _passage(document: int, blocks: list[Block]) -> Passage:
    first, last = blocks[0], blocks[-1]
    return Passage(
        document,
        blocks,
        sum(block.length for block in blocks),
        range(first.answer, last.answer + last.length),
        range(first.source, last.source + last.length),
    )


def common_length(a: str, i: int, b: str, j: int) -> int:
    """How far `a[i:]` and `b[j:]` agree, without copying either."""
    total, step = 0, 64
    while True:
        length = Prefix.similarity(a[i + total : i + total + step], b[j + total : j + total + step])
        total += length
        if length < step:
            return total
        step *= 2


class PassageFinder:
    def __init__(self, answer: str, line_starts: list[int], source: Source) -> None:
        self._answer = answer
        self._line_starts = [*line_starts, len(answer)]
        self._text = source.coded.text
        self._documents = source.document_units
        self._starts = [units.start for units in self._documents]
        self._openings: dict[str, list[int]] = defaultdict(list)
        for units in filter(None, self._documents):
            self._openings[self._text[units.start : units.stop][:SEED]].append(units.start)
        self._short = any(len(opening) < SEED for opening in self._openings)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        """Where each seed occurs. An undamaged answer never needs this."""
        places: dict[str, list[int]] = {}
        for start in range(len(self._text) - SEED + 1):
            places.setdefault(self._text[start : start + SEED], []).append(start)
        return places

    def passages(self) -> list[Passage]:
        found: list[Passage] = []
        seen: dict[tuple[str, int], int] = {}
        at = 0
        while at < len(self._answer):
            last = found[-1] if found else None
            passage = self._next_document(at, last)
            if not passage and (places := self._candidates(at, last)):
                at += self._loop_length(at, last, seen)
                passage = self._best(at, places, last)
            if passage:
                found.append(passage)
            at = passage.answer.stop if passage else at + 1
        return found

    def _line(self, at: int) -> range:
        line = bisect_right(self._line_starts, at)
        return range(self._line_starts[line - 1], self._line_starts[line])

    def _next_document(self, at: int, last: Passage | None) -> Passage | None:
        """The ordinary case: right after a whole document, a line that is exactly the next."""
        if last and (last.answer.stop != at or last.source.stop != self._documents[last.document].stop):
            return None
        document = last.document + 1 if last else 0
        if document < len(self._documents):
            units = self._documents[document]
            whole = self._line(at) == range(at, at + len(units))
            if whole and self._answer.startswith(self._text[units.start : units.stop], at):
                return _passage(document, [Block(at, units.start, len(units))])
        return None

    def _candidates(self, at: int, last: Passage | None) -> list[int]:
        """Places in the input that this may be, in the order in which they are due."""
        seed = self._answer[at : at + SEED]
        lists = [self._places.get(seed), self._openings.get(seed)]
        if self._short:
            lists += [self._openings.get(seed[:length]) for length in range(1, SEED)]
        if not any(lists):
            return []
        due = last.source.stop if last else 0
        places: set[int] = set()
        for occurrences in filter(None, lists):
            first = bisect_left(occurrences, due)
            ahead = occurrences[first : first + _PLACES]
            places.update(ahead, occurrences[: _PLACES - len(ahead)])
        return sorted(places, key=lambda place: (place < due, place))

    def _loop_length(self, at: int, last: Passage | None, seen: dict[tuple[str, int], int]) -> int:
        """How much to skip: the same text in the same state would only give the same passages again."""
        state = self._answer[at : at + WINDOW], last.source.stop if last else 0
        period = at - seen.get(state, at)
        turns = common_length(self._answer, at, self._answer, at - period) // period - 2 if period else 0
        if len(seen) > 100_000:
            seen.clear()
        seen[state] = at + period * max(turns, 0)
        return period * max(turns, 0)

    def _best(self, at: int, places: list[int], last: Passage | None) -> Passage | None:
        window = self._answer[at : at + WINDOW]
        likeness = [LCSseq.similarity(window, self._text[place : place + WINDOW]) for place in places]
        enough = max(max(likeness) - SEED, STRONG)
        expected = {place for place in places if self._is_expected(at, place, last)}
        pairs = zip(places, likeness, strict=True)
        endings = {place for place in places if last and self._may_end(at, place, last)}
        likely = (place for place, like in pairs if like >= enough or place in expected or place in endings)
        credible = [
            passage
            for passage in (self._follow(at, place) for place in likely)
            if passage.matched >= STRONG
            or passage.source.start in expected
            or (
                passage.source.start in endings
                and passage.source.stop == self._documents[passage.document].stop
            )
        ]
        return max(credible, key=self._merit, default=None)

    def _merit(self, passage: Passage) -> tuple[int, bool]:
        return passage.matched, passage.source == self._documents[passage.document]

    def _is_expected(self, at: int, place: int, last: Passage | None) -> bool:
        """Whether this goes on from the last passage, or is at about the start of a line and a document."""
        if last:
            skipped = place - last.source.stop
            if 0 <= skipped <= WINDOW and abs(at - last.answer.stop - skipped) <= SEED + skipped // 4:
                return True
        units = self._documents[bisect_right(self._starts, place) - 1]
        inset, indent = place - units.start, at - self._line(at).start
        if inset == 0:
            return len(units) < 2 * STRONG or indent < STRONG
        return inset < STRONG and abs(indent - inset) <= SEED

    def _may_end(self, at: int, place: int, last: Passage) -> bool:
        """Whether these may be a document's last few words, after a skip or after a loop."""
        end = self._documents[last.document].stop
        adjoins = min(at - last.answer.stop, place - last.source.stop) <= SEED
        return adjoins and max(last.source.stop, end - 2 * STRONG) <= place < end

    def _follow(self, at: int, place: int) -> Passage:
        document = bisect_right(self._starts, place) - 1
        end = self._documents[document].stop
        blocks = []
        while True:
            length = common_length(self._answer, at, self._text, place)
            blocks.append(Block(at, place, length))
            at, place = at + length, place + length
            width = min(WINDOW, len(self._answer) - at, end - place)
            skip = _way_back(self._answer[at : at + width], self._text[place : place + width])
            if skip is None:
                return _passage(document, blocks if place == end else self._without_overrun(blocks))
            at, place = at + skip[0], place + skip[1]

    def _without_overrun(self, blocks: list[Block]) -> list[Block]:
        """A document that is cut off must not take the next line's first words for its own."""
        stop = blocks[-1].answer + blocks[-1].length
        line = self._line(stop - 1)
        if line.start <= blocks[0].answer or stop == line.stop or stop - line.start >= WINDOW:
            return blocks
        return [
            b._replace(length=min(b.length, line.start - b.answer)) for b in blocks if b.answer < line.start
        ]


def _way_back(answer: str, source: str) -> tuple[int, int] | None:
    """How much of each window to skip for them to agree again. None if they have little in common."""
    edits = Levenshtein.editops(answer, source)
    if 2 * len(edits) > len(answer):
        return None
    for block in edits.as_matching_blocks():
        if block.size >= SEED:
            earliest = answer.find(source[block.b : block.b + SEED])
            return earliest if block.a - earliest >= SEED else block.a, block.b
    return None
