"""Pairing tags into mentions, a sentence at a time, so that the result is always well formed."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from scoring.cleaning.partners import pairs, written_pairs
from scoring.cleaning.placement import Placement
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import EntityKey, Tag, Token, Written
from scoring.corpus.flat import FlatDocument, Span
from scoring.limits import Limits
from scoring.problems import quote, refusal

_LABEL = re.compile(r"e[0-9]+")
_MOST_ZEROS = 999  # the ID of an empty node has at most three digits after its point


class _End(NamedTuple):
    token: int  # in the cleaned document
    word: int  # in the input: the token itself, or a zero's parent
    tag: Tag


@dataclass(frozen=True)
class MentionBuilder:
    written: Written
    source: Source
    placed: Placement
    log: Log
    limits: Limits

    @cached_property
    def _marked(self) -> list[int]:
        return sorted({*self.placed.tags, *self.placed.zeros})

    def document(self, index: int) -> FlatDocument:
        source, placed, words = self.source, self.placed, self.source.documents[index]
        tokens: list[str] = []
        zeros: list[int] = []
        sentences: dict[int, tuple[list[Tag], list[tuple[int, int]]]] = {}
        done, sentence_stop = words.start, 0
        marked = self._marked
        for word in marked[bisect_left(marked, words.start) : bisect_left(marked, words.stop)]:
            if word >= sentence_stop:
                sentence = source.sentence_of(word)
                sentence_stop = source.sentence_stops[sentence]
                tags, places = sentences[sentence] = [], []  # a place is (token, word)
            for tag in placed.tags.get(word, ()):
                tags.append(tag)
                places.append((word - words.start + len(zeros), word))
            if word in placed.zeros:
                tokens += source.words[done : word + 1]
                done = word + 1
                for zero in self._zeros(word):
                    tags += zero.tags
                    places += [(len(tokens), word)] * len(zero.tags)
                    zeros.append(len(tokens))
                    tokens.append(zero.form)
        tokens += source.words[done : words.stop]
        owners: dict[Span, EntityKey] = {}
        for tags, places in sentences.values():
            owners |= self._as_written(tags, places) or self._owners(
                [_End(*place, tag) for place, tag in zip(places, tags, strict=True)], tokens
            )
        return FlatDocument(source.ids[index], tuple(tokens), frozenset(zeros), _entities(owners))

    def _as_written(self, tags: list[Tag], places: list[tuple[int, int]]) -> dict[Span, EntityKey] | None:
        """One sentence's spans with their entities, if there is nothing to repair or to refuse."""
        found = written_pairs(tags)
        if found is None or len(found) > self.limits.max_mentions_per_word:
            return None
        owners = {(places[a][0], places[b][0]): (tags[a].part, tags[a].entity) for a, b in found}
        return owners if len(owners) == len(found) else None

    def _zeros(self, word: int) -> Sequence[Token]:
        zeros, most = self.placed.zeros[word], min(self.limits.max_mentions_per_word, _MOST_ZEROS)
        if len(zeros) > most:
            self.log.touched.add(word)
            self.log.add(Kind.EXCESS_ZERO, self._line(word), str(zeros[most]), count=len(zeros) - most)
        return zeros[:most]

    def _line(self, word: int) -> int:
        return self.written.number_of(self.placed.token_of[word])

    def _report(self, kind: Kind, end: _End, before: str, after: str) -> None:
        self.log.touched.add(end.word)
        self.log.add(kind, self._line(end.word), before, after)

    def _owners(self, ends: Sequence[_End], tokens: Sequence[str]) -> dict[Span, EntityKey]:
        """One sentence's spans, each with its entity: the least repaired one, or else the first to open.

        Input:   Ann saw Bob
        Answer:  Ann|[e2,[e1] saw Bob|[e3],[e4]
        Cleaned: Ann|[e1] saw Bob|[e3]
        """
        found = sorted(pairs([end.tag for end in ends]), key=lambda pair: (pair.trust, pair.opening))
        mentions = [(ends[opening], ends[closing]) for opening, closing, _ in found]
        # Where a mention is one word, a tag needs neither brackets nor a partner.
        if not self.log.reading.heads_only:
            self._report_ends(ends, {opening for opening, closing, _ in found if opening == closing}, tokens)
        if len(mentions) > self.limits.max_mentions_per_word:
            self._check_depth(mentions, ends[0].word, tokens)
        owners: dict[Span, EntityKey] = {}
        for first, last in mentions:
            span = first.token, last.token
            if span in owners:
                kind = Kind.REPEATED_MENTION if owners[span] == first.tag.key else Kind.SHARED_SPAN
                text, owner = " ".join(tokens[span[0] : min(span[1] + 1, span[0] + 8)]), owners[span][1]
                self._report(kind, first, f"{text}: {owner}, {first.tag.entity}", f"{text}: {owner}")
            else:
                owners[span] = first.tag.key
        return owners

    def _report_ends(self, ends: Sequence[_End], alone: set[int], tokens: Sequence[str]) -> None:
        """Report the tags that lack a bracket or a partner. `alone` has those that are one-word mentions."""
        for index, end in enumerate(ends):
            tag, form = end.tag, tokens[end.token]
            if index in alone and not (tag.opens and tag.closes):
                kind = Kind.UNCLOSED_MENTION if tag.opens else Kind.UNOPENED_MENTION
                self._report(kind, end, f"{form}|{tag}", f"{form}|[{tag.entity}]")
            elif not tag.opens and not tag.closes:
                self._report(Kind.TAG_SPELLING, end, f"{form}|{tag}", f"{form}|{tag}]")

    def _check_depth(self, mentions: list[tuple[_End, _End]], word: int, tokens: Sequence[str]) -> None:
        most, spans = self.limits.max_mentions_per_word, {(a.token, b.token, a.tag.key) for a, b in mentions}
        steps = sorted([(first, 1) for first, _, _ in spans] + [(last + 1, -1) for _, last, _ in spans])
        for (token, _), depth in zip(steps, accumulate(step for _, step in steps), strict=True):
            if depth > most:
                message = f"Expected at most {most:,} mentions on a word, found more on "
                message += f"{quote(tokens[token])}. Write only the mentions that the system predicts."
                raise refusal("too-many-mentions", self.log.findings.file, message, self._line(word))


def kept_zeros(placed: Placement, limits: Limits) -> int:
    """How many zeros stay once each word has no more than its limit."""
    return sum(min(len(zeros), limits.max_mentions_per_word, _MOST_ZEROS) for zeros in placed.zeros.values())


def _entities(owners: dict[Span, EntityKey]) -> dict[str, tuple[Span, ...]]:
    """The answer's own labels stay, unless some are not of the form `e1` or name two entities."""
    chains: dict[EntityKey, list[Span]] = defaultdict(list)
    for span in sorted(owners, key=lambda span: (span[0], -span[1])):
        chains[owners[span]].append(span)
    labelled = {label: tuple(spans) for (_, label), spans in chains.items()}
    if len(labelled) == len(chains) and all(map(_LABEL.fullmatch, labelled)):
        return labelled
    return {f"e{number}": tuple(spans) for number, spans in enumerate(chains.values(), 1)}
