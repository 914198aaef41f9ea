"""Deciding which passages are each document: of several copies one, and of a loop its first turn."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Indel

from scoring.cleaning.align.passages import SEED, STRONG, Block, Passage, PassageFinder
from scoring.cleaning.source import Source
from scoring.cleaning.spelling import Coded, key
from scoring.cleaning.tokens import Written

# So many matching units are a document, whatever surrounds them.
_CERTAIN = 100
# A later copy wins only over one that has less than this share of its words.
_COMPLETE = 0.9
_COMPARED_LETTERS = 400
_COMPARED_PAIRS = 500_000


@dataclass(frozen=True, slots=True)
class Located:
    blocks: dict[int, list[Block]]  # by document, in the input's order
    repeats: dict[int, int]  # the document of each line where a copy that was not used starts


@dataclass(frozen=True, slots=True)
class _Copy:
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
        """The first that is about complete and no draft. An echo without tags is the last resort."""
        copies = [copy for copy in copies if copy.tagged] or copies
        most = max(copy.matched for copy in copies)
        return max((copy for copy in copies if copy.matched >= _COMPLETE * most), key=self._reasoning_before)

    def _reasoning_before(self, copy: _Copy) -> int:
        number = self._written.line_numbers[self._line(copy.passages[0].answer.start)]
        return bisect_right(self._written.reasoning_ends, number)

    def _line(self, unit: int) -> int:
        return bisect_right(self._line_starts, unit) - 1

    def _copies(self, passages: Sequence[Passage], units: range) -> Iterator[list[Passage]]:
        """A copy starts where the text returns to the beginning, on a new line or after the end."""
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
        """Each stretch of the document goes to the first passage that has it; remarks have no tags."""
        taken = bytearray(len(units))
        blocks: list[Block] = []
        used = []
        for passage in sorted(passages, key=lambda p: (p.matched < STRONG, not self._on_tagged_line(p))):
            start, stop = passage.source.start - units.start, passage.source.stop - units.start
            if taken.find(0, start, stop) >= 0:
                used.append(passage)
                blocks += [part for block in passage.blocks for part in _untaken(block, taken, units.start)]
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
        """A stock phrase amid other text is no document. A loop counts as other text only once."""
        if copy.matched >= _CERTAIN or copy.matched == len(units) >= STRONG:
            return True
        if copy.matched < min(STRONG, len(units) / 2) and copy.blocks[0].source != units.start:
            return False
        allowed = 2 * copy.matched + (STRONG if copy.tagged or 2 * copy.matched > len(units) else 0)
        seeds: set[str] = set()
        for passage in copy.passages:
            for unit in self._surroundings(passage.answer)[: 100 * _CERTAIN]:
                seeds.add(self._coded.text[unit : unit + SEED])
                if len(seeds) > allowed + copy.matched:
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


def _untaken(block: Block, taken: bytearray, offset: int) -> Iterator[Block]:
    first = block.source - offset
    stop, end = first, first + block.length
    while (start := taken.find(0, stop, end)) >= 0:
        stop = taken.find(1, start, end)
        stop = end if stop < 0 else stop
        yield Block(block.answer + start - first, offset + start, stop - start)


def similar_lines(
    written: Written, lines: Sequence[int], source: Source, documents: Sequence[int]
) -> dict[int, int]:
    """A line for each document too short or too damaged to have passages, by the likeness of letters."""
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
