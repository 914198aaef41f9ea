"""Finding passages: stretches of an answer that follow the input, in units (see `spelling`).

A passage starts at three units that the input has, and goes on past small differences. The answer is
read once, so time is linear. A loop or a second copy becomes a later passage.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein, Prefix

from scoring.cleaning.source import Source
from scoring.cleaning.spelling import SEED

WINDOW = 32
# Fewer units than this match by chance, unless they stand where they are expected.
STRONG = 8
_PLACES = 64  # bounds the time spent on a frequent seed


class Block(NamedTuple):
    """Where a run of equal units starts in the answer and in the input, and its length."""

    answer: int
    source: int
    length: int


class Passage:
    def __init__(self, document: int, blocks: list[Block]) -> None:
        first, last = blocks[0], blocks[-1]
        self.document, self.blocks = document, blocks
        self.matched = sum(block.length for block in blocks)
        self.answer = range(first.answer, last.answer + last.length)
        self.source = range(first.source, last.source + last.length)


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
        self._source = source
        self._text = source.coded.text
        self._documents = source.document_units
        self._starts = [units.start for units in self._documents]
        self._openings: dict[str, list[int]] = defaultdict(list)
        for units in filter(None, self._documents):
            self._openings[self._text[units.start : units.stop][:SEED]].append(units.start)

    def passages(self) -> list[Passage]:
        found: list[Passage] = []
        at = 0
        while at < len(self._answer):
            last = found[-1] if found else None
            passage = self._next_document(at, last)
            if not passage and (places := self._candidates(at, last)):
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
                return Passage(document, [Block(at, units.start, len(units))])
        return None

    def _candidates(self, at: int, last: Passage | None) -> list[int]:
        """Where the input has these three units, or a shorter document. Those after `last` come first."""
        seed, due = self._answer[at : at + SEED], last.source.stop if last else 0
        lists = [self._source.seeds.places(seed), *(self._openings.get(seed[:n]) for n in range(1, SEED + 1))]
        places: set[int] = set()
        for occurrences in filter(None, lists):
            first = bisect_left(occurrences, due)
            ahead = occurrences[first : first + _PLACES]
            places.update(ahead, occurrences[: _PLACES - len(ahead)])
        return sorted(places, key=lambda place: (place < due, place))

    def _best(self, at: int, places: list[int], last: Passage | None) -> Passage | None:
        """The longest passage from these places. A weak one must be expected, or end its document."""
        window = self._answer[at : at + WINDOW]
        likeness = [LCSseq.similarity(window, self._text[place : place + WINDOW]) for place in places]
        enough = max(max(likeness) - SEED, STRONG)
        credible = []
        for place, like in zip(places, likeness, strict=True):
            expected, ending = self._is_expected(at, place, last), last and self._may_end(at, place, last)
            if like >= enough or expected or ending:
                passage = self._follow(at, place)
                ends = ending and passage.source.stop == self._documents[passage.document].stop
                if passage.matched >= STRONG or expected or ends:
                    credible.append(passage)
        return max(credible, key=lambda p: (p.matched, p.source == self._documents[p.document]), default=None)

    def _is_expected(self, at: int, place: int, last: Passage | None) -> bool:
        """Whether a match keeps step with the last passage, or starts about where a line and a document do.

        In the line `1) Yes|[e1]`, two units come before the document `Yes`, so it is expected there.
        """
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
        """Whether a match is in a document's last 16 units, and follows `last` in the answer or the input.

        For a document from `a` to `z`, the answer `a b c d x y z` keeps `x y z`, though it is weak.
        """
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
                return Passage(document, blocks if place == end else self._without_overrun(blocks))
            at, place = at + skip[0], place + skip[1]

    def _without_overrun(self, blocks: list[Block]) -> list[Block]:
        """Drop a passage's end if that is only the first few units of the next line.

        A document `… yard . The old man` is cut off at `yard .`, and the next line is `The old ship …`.
        The passage ran on over `The old`, and gives those words back.
        """
        stop = blocks[-1].answer + blocks[-1].length
        line = self._line(stop - 1)
        if line.start <= blocks[0].answer or stop == line.stop or stop - line.start >= WINDOW:
            return blocks
        return [
            b._replace(length=min(b.length, line.start - b.answer)) for b in blocks if b.answer < line.start
        ]


def _way_back(answer: str, source: str) -> tuple[int, int] | None:
    """How much of each window to skip to reach three equal units. None if over half of them differ.

    `xbcdef` and `abcdef` give (1, 1). `xxxxdef` and `abcddef` give None.
    """
    edits = Levenshtein.editops(answer, source)
    if 2 * len(edits) <= len(answer):
        for block in edits.as_matching_blocks():
            if block.size >= SEED:
                return block.a, block.b
    return None
