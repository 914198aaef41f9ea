"""Linking an answer's tokens to the input's words: equal stretches first, then the gaps between them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from scoring.cleaning.align.documents import Locator, similar_lines
from scoring.cleaning.align.gaps import Item, Link, align_gap, alike_length, mirrored, run
from scoring.cleaning.align.passages import Block
from scoring.cleaning.source import Source
from scoring.cleaning.spelling import is_punctuation, key
from scoring.cleaning.tokens import Written

# A gap of more cells is worked on from its two ends, a window at a time.
_CELLS = 400
_WINDOW = 10
# So few tokens at the edge of a line are changed words, however unlike the input's.
_FEW = 3
_LETTERS = 500  # bounds the time spent on one very long token


@dataclass(frozen=True, slots=True)
class Alignment:
    links: dict[int, list[Link]]  # by document, in the input's order; an absent document has no entry
    linked: bytearray  # 1 for each token that has a link
    repeats: dict[int, int]  # the document of each line where an unused copy starts


def align(written: Written, source: Source) -> Alignment:
    return _Aligner(written, source).run()


class _Aligner:
    def __init__(self, written: Written, source: Source) -> None:
        self._written = written
        self._source = source
        self._coded = source.alphabet.encode(written.forms, source.fused)
        self._linked = bytearray(len(written.tokens))
        self._item = cache(lambda form: Item(form, key(form[:_LETTERS]), is_punctuation(form)))

    def run(self) -> Alignment:
        located = Locator(self._written, self._coded, self._source).locate()
        anchors = {
            d: [link for b in blocks for link in self._anchors(b)] for d, blocks in located.blocks.items()
        }
        slots = self._source.document_slots
        links = {d: self._completed(found, slots[d]) for d, found in anchors.items() if found}
        if absent := [d for d in range(len(slots)) if d not in links and slots[d]]:
            lines = [n for n in range(len(self._written.line_starts)) if self._is_spare(n, located.repeats)]
            for d, line in similar_lines(self._written, lines, self._source, absent).items():
                if found := self._between(self._written.line(line), slots[d]):
                    links[d] = found
        return Alignment(dict(sorted(links.items())), self._linked, located.repeats)

    def _is_spare(self, line: int, repeats: dict[int, int]) -> bool:
        """Whether a line has tokens but no links, and is not an exact copy of a document found elsewhere."""
        tokens, starts = self._written.line(line), self._coded.starts
        units = self._source.document_units[repeats[line]] if line in repeats else range(0)
        copied = self._source.coded.text[units.start : units.stop]
        unlinked = self._linked.find(1, tokens.start, tokens.stop) < 0
        return unlinked and self._coded.text[starts[tokens.start] : starts[tokens.stop]] != copied

    def _anchors(self, block: Block) -> list[Link]:
        """Links for a block of equal units, cut wherever a token and a word begin together."""
        tokens, slots = self._coded.starts, self._source.coded.starts
        shift, slot = block.source - block.answer, bisect_left(slots, block.source)
        first, last = bisect_left(tokens, block.answer), bisect_right(tokens, block.answer + block.length) - 1
        if first < last and slots[slot] == tokens[first] + shift:
            lengths = self._source.coded.lengths[slot : slot + last - first]
            if self._coded.lengths[first:last] == lengths:
                self._mark(first, last, 1)
                return [run(first, slot, last - first)]
        cuts = []
        for token in range(first, last + 1):
            while slots[slot] < tokens[token] + shift:
                slot += 1
            if slots[slot] == tokens[token] + shift:
                cuts.append((token, slot))
        if cuts:
            self._mark(cuts[0][0], cuts[-1][0], 1)
        return [Link(a, b, c, d) for (a, c), (b, d) in pairwise(cuts)]

    def _completed(self, anchors: list[Link], slots: range) -> list[Link]:
        """The anchors, with links for whatever can be placed before, between and after them."""
        pending = anchors[::-1]
        first = _pop_single(pending)
        before = self._free_before(first.token)
        links = self._edge(before, range(slots.start, first.slot), backwards=True)
        if before and not self._linked[before[-1]] and self._is_doubled(first, before[-1:], range(0)):
            self._mark(first.token, first.token_stop, 0)
            links += self._between(range(before[-1], first.token_stop), range(first.slot, first.slot_stop))
        else:
            links.append(first)
        while pending:
            last = links[-1]
            if pending[-1].slot == last.slot_stop and pending[-1].token == last.token_stop:
                links.append(pending.pop())
                continue
            anchor = _pop_single(pending)
            if 0 <= anchor.slot - last.slot_stop < anchor.token - last.token_stop - 2:
                links += self._first_turn(last, slots)
            if anchor.slot < links[-1].slot_stop:
                self._mark(anchor.token, anchor.token_stop, 0)
            else:
                self._bridge(links, anchor)
        last = links[-1]
        return links + self._edge(self._free_after(last.token_stop), range(last.slot_stop, slots.stop))

    def _first_turn(self, last: Link, slots: range) -> list[Link]:
        """Link two or more misspelt words right after `last`, before a correct repetition can take them.

        For the input `the boy waved`, the answer `the boi|[e1] wavd and the boy waved` tags `boy`.
        """
        tokens = self._free_after(last.token_stop)[:_WINDOW]
        slots = range(last.slot_stop, slots.stop)[:_WINDOW]
        length = alike_length(self._tokens(tokens), self._words(slots))
        links = [Link(i, i + 1, i, i + 1) for i in range(length)]
        return self._take(links, tokens, slots) if length > 1 else []

    def _mark(self, start: int, stop: int, linked: int) -> None:
        self._linked[start:stop] = (b"\1" if linked else b"\0") * (stop - start)

    def _bridge(self, links: list[Link], anchor: Link) -> None:
        """Add links for the gap between the last link and this anchor, then the anchor."""
        _separate(links, 1)
        last = links[-1]
        tokens, slots = range(last.token_stop, anchor.token), range(last.slot_stop, anchor.slot)
        if tokens.start > tokens.stop or self._linked.find(1, tokens.start, tokens.stop) >= 0:
            links += self._from_both_ends(
                self._free_after(tokens.start), self._free_before(tokens.stop), slots
            )
        elif len(tokens) + len(slots) == 1 and self._is_doubled(last, tokens, slots):
            # In `the the|[e1` and in `el él`, tags and exact spelling tell which of the two is which.
            self._mark(last.token, last.token_stop, 0)
            links[-1:] = self._between(range(last.token, tokens.stop), range(last.slot, slots.stop))
        elif not tokens:
            self._slide_gap(links, slots)
        elif slots:
            links += self._between(tokens, slots)
        links.append(anchor)

    def _is_doubled(self, last: Link, tokens: range, slots: range) -> bool:
        """Whether a one-word link is spelt like the one token or word beside it."""
        if last.token_stop - last.token > 1 or last.slot_stop - last.slot > 1:
            return False
        written, source = self._written.tokens, self._source
        odd = written[tokens[0]].form if tokens else source.words[source.slots[slots[0]]]
        return self._item(odd).key == self._item(written[last.token].form).key

    def _slide_gap(self, links: list[Link], slots: range) -> None:
        """Move the last links past dropped words, if they are spelt as there or the gap is then sentences.

        In `They scraped it for A|[e1] letter came today .`, the words `a week .` were dropped before `A`.
        Only the capital shows that the tag is not on `a`.
        """
        source = self._source
        exact = False
        for back in range(min(len(slots), 50)):
            if back == len(links):
                return
            start, stop = source.slots[slots.start - back], source.slots[slots.stop - back]
            if exact or (source.starts_sentence(start) and source.starts_sentence(stop)):
                for i in range(len(links) - back, len(links)):
                    a, b, c, d, _ = links[i]
                    links[i] = Link(a, b, c + len(slots), d + len(slots))
                return
            _separate(links, back + 1)
            link = links[-back - 1]
            in_step = link[2:4] == (slots.start - back - 1, slots.start - back)
            here, there = source.words[start - 1], source.words[stop - 1]
            exact = here != there == self._written.tokens[link.token].form
            if not in_step or not (exact or here == there):
                return

    def _free_after(self, token: int) -> range:
        """The unlinked tokens from here on, short of a later line that has links."""
        stop = self._linked.find(1, token)
        if stop < 0:
            return range(token, len(self._linked))
        line_start = self._written.line(self._written.line_of(stop)).start
        return range(token, line_start if line_start >= token else stop)

    def _free_before(self, token: int) -> range:
        last = self._linked.rfind(1, 0, token)
        line_stop = self._written.line(self._written.line_of(last)).stop if last >= 0 else 0
        return range(line_stop if line_stop <= token else last + 1, token)

    def _between(self, tokens: range, slots: range) -> list[Link]:
        if len(tokens) * len(slots) <= _CELLS:
            return self._take(align_gap(self._tokens(tokens), self._words(slots)), tokens, slots)
        return self._from_both_ends(tokens, tokens, slots)

    def _from_both_ends(self, after: range, before: range, slots: range) -> list[Link]:
        head = self._extend(after, slots)
        _, slots = _beyond(head, after, slots, False)
        before = range(max(before.start, self._linked.rfind(1, before.start, before.stop) + 1), before.stop)
        return head + self._extend(before, slots, backwards=True)[::-1]

    def _edge(self, tokens: range, slots: range, *, backwards: bool = False) -> list[Link]:
        """Links for a document's first or last words, beside which there may be chat or a loop.

        Alike words are linked first. Up to three others on the line count as changed words. Of more, only the
        nearest does, if it has tags: for `Zoë typed`, the answer `Here it is : Anna|[e1] typed` tags `Zoë`.
        """
        if not tokens or not slots:
            return []
        links = self._extend(tokens, slots, backwards=backwards)
        tokens, slots = _beyond(links, tokens, slots, backwards)
        line = self._written.line(self._written.line_of(tokens.stop if backwards else tokens.start - 1))
        tokens = range(max(tokens.start, line.start), min(tokens.stop, line.stop))
        if backwards and (opening := self._extend(tokens, slots)):
            # The first few words, and then a skip.
            links += opening
            tokens, slots = _beyond(opening, tokens, slots, False)
        nearest = slice(-1, None) if backwards else slice(1)
        if max(len(tokens), len(slots)) <= _FEW:
            links += self._between(tokens, slots)
        elif 0 < min(len(tokens), len(slots)) <= _FEW:
            (token,), (word,) = self._tokens(tokens[nearest]), self._words(slots[nearest])
            # A token that repeats one just before it is a loop too short to have been cut.
            at, written = tokens[nearest][0], self._written.tokens
            echoes = written[at] in written[max(at - _FEW, 0) : at]
            if token.tagged and token.punctuation == word.punctuation and not echoes:
                links += self._between(tokens[nearest], slots[nearest])
        return sorted(links)

    def _extend(self, tokens: range, slots: range, *, backwards: bool = False) -> list[Link]:
        """Links from one end, nearest first, for as long as tokens and words are alike."""
        links: list[Link] = []
        while tokens and slots:
            window = slice(-_WINDOW, None) if backwards else slice(_WINDOW)
            written, wanted = self._tokens(tokens[window]), self._words(slots[window])
            if backwards:
                m, n = len(written), len(wanted)
                found = align_gap(mirrored(written), mirrored(wanted), open_end=True)
                found = [Link(m - b, m - a, n - d, n - c) for a, b, c, d, _ in found]
            else:
                found = align_gap(written, wanted, open_end=True)
            if not found:
                break
            links += self._take(found, tokens[window], slots[window])
            tokens, slots = _beyond(links, tokens, slots, backwards)
        return links

    def _take(self, links: Sequence[Link], tokens: range, slots: range) -> list[Link]:
        """Place links that count from the start of a gap."""
        t, s = tokens.start, slots.start
        taken = [Link(a + t, b + t, c + s, d + s) for a, b, c, d, _ in links]
        for link in taken:
            self._mark(link.token, link.token_stop, 1)
        return taken

    def _tokens(self, tokens: range) -> list[Item]:
        found = self._written.tokens[tokens.start : tokens.stop]
        return [Item(*self._item(token.form)[:3], tagged=bool(token.tags)) for token in found]

    def _words(self, slots: range) -> list[Item]:
        source = self._source
        words = source.slots[slots.start : slots.stop]
        return [Item(*self._item(source.words[w])[:3], fused=source.multiword.get(w)) for w in words]


def _pop_single(pending: list[Link]) -> Link:
    """Take the next link off a stack. Of a run, take only its first word."""
    if not pending[-1].is_run:
        return pending.pop()
    first, pending[-1] = pending[-1].split(1)
    return first


def _separate(links: list[Link], back: int) -> None:
    """If the link that is `back` from the end is a run, give its last word a link of its own."""
    if (link := links[-back]).is_run:
        at = len(links) - back
        links[at : at + 1] = link.split(link.length - 1)


def _beyond(links: Sequence[Link], tokens: range, slots: range, backwards: bool) -> tuple[range, range]:
    """What is left of a gap past the last of these links."""
    if not links:
        return tokens, slots
    last = links[-1]
    if backwards:
        return range(tokens.start, last.token), range(slots.start, last.slot)
    return range(last.token_stop, tokens.stop), range(last.slot_stop, slots.stop)
