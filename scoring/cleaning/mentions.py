"""Pairing tags into mentions, a sentence at a time, so that the result is always well formed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from scoring.cleaning.placement import Placement
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import Tag, Token, Written
from scoring.formats.flat import FlatDocument, Span
from scoring.limits import Limits
from scoring.problems import quote, refusal

_LABEL = re.compile(r"e[0-9]+")
# The ID of an empty node has at most three digits after its point.
_MOST_ZEROS = 999


class _End(NamedTuple):
    token: int  # in the cleaned document
    word: int  # in the input: the token itself, or a zero's parent
    tag: Tag


class MentionBuilder:
    def __init__(self, written: Written, source: Source, placed: Placement, log: Log, limits: Limits) -> None:
        self._written = written
        self._source = source
        self._placed = placed
        self._log = log
        self._limits = limits

    def document(self, index: int) -> FlatDocument:
        source, placed = self._source, self._placed
        tokens: list[str] = []
        zeros = set()
        sentences: dict[int, list[_End]] = defaultdict(list)
        for word in source.documents[index]:
            if word in placed.tags:
                sentences[source.sentence_of(word)] += [_End(len(tokens), word, t) for t in placed.tags[word]]
            tokens.append(source.words[word])
            if word in placed.zeros:
                for zero in self._zeros(word):
                    sentences[source.sentence_of(word)] += [_End(len(tokens), word, t) for t in zero.tags]
                    zeros.add(len(tokens))
                    tokens.append(zero.form)
        owners: dict[Span, str] = {}
        for ends in sentences.values():
            owners |= self._owners(ends, tokens)
        return FlatDocument(source.ids[index], tuple(tokens), frozenset(zeros), _entities(owners))

    def _zeros(self, word: int) -> Sequence[Token]:
        zeros, most = self._placed.zeros[word], min(self._limits.max_mentions_per_word, _MOST_ZEROS)
        if len(zeros) > most:
            self._log.touched.add(word)
            self._log.add(Kind.EXCESS_ZERO, self._line(word), str(zeros[most]), count=len(zeros) - most)
        return zeros[:most]

    def _line(self, word: int) -> int:
        return self._written.number_of(self._placed.token_of[word])

    def _report(self, kind: Kind, end: _End, before: str, after: str) -> None:
        self._log.touched.add(end.word)
        self._log.add(kind, self._line(end.word), before, after)

    def _owners(self, ends: Sequence[_End], tokens: Sequence[str]) -> dict[Span, str]:
        """One sentence's spans, each with the entity that opened it first."""
        pairs = [(ends[opening], ends[closing]) for opening, closing in sorted(self._pairs(ends, tokens))]
        if len(pairs) > self._limits.max_mentions_per_word:
            self._check_depth({(a.token, b.token, a.tag.entity) for a, b in pairs}, ends[0], tokens)
        owners: dict[Span, str] = {}
        for first, last in pairs:
            span, entity = (first.token, last.token), first.tag.entity
            if span in owners:
                kind = Kind.REPEATED_MENTION if owners[span] == entity else Kind.SHARED_SPAN
                text = " ".join(tokens[span[0] : min(span[1] + 1, span[0] + 8)])
                self._report(kind, first, f"{text}: {owners[span]}, {entity}", f"{text}: {owners[span]}")
            else:
                owners[span] = entity
        return owners

    def _pairs(self, ends: Sequence[_End], tokens: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Each mention's opening and closing, as indices into `ends`."""
        unclosed: dict[str, list[int]] = defaultdict(list)
        bare: dict[int, int] = {}
        for index, end in enumerate(ends):
            tag, stack = end.tag, unclosed[end.tag.entity]
            if tag.opens and tag.closes:
                yield index, index
            elif tag.opens:
                stack.append(index)
            elif not stack:
                yield self._alone(Kind.UNOPENED_MENTION, index, end, tokens)
            elif tag.closes:
                yield stack.pop(), index
            else:
                # A tag without brackets closes its mention only if nothing else does.
                bare[stack[-1]] = index
                form = tokens[end.token]
                self._report(Kind.TAG_SPELLING, end, f"{form}|{tag}", f"{form}|{tag}]")
        for stack in unclosed.values():
            for i in stack:
                yield (i, bare[i]) if i in bare else self._alone(Kind.UNCLOSED_MENTION, i, ends[i], tokens)

    def _alone(self, kind: Kind, index: int, end: _End, tokens: Sequence[str]) -> tuple[int, int]:
        form = tokens[end.token]
        self._report(kind, end, f"{form}|{end.tag}", f"{form}|[{end.tag.entity}]")
        return index, index

    def _check_depth(self, spans: set[tuple[int, int, str]], place: _End, tokens: Sequence[str]) -> None:
        steps = sorted([(first, 1) for first, _, _ in spans] + [(last + 1, -1) for _, last, _ in spans])
        for (token, _), depth in zip(steps, accumulate(step for _, step in steps), strict=True):
            if depth > self._limits.max_mentions_per_word:
                raise refusal(
                    "too-many-mentions",
                    self._log.findings.file,
                    f"Expected at most {self._limits.max_mentions_per_word:,} mentions on a word, found more "
                    f"on {quote(tokens[token])}. Write only the mentions that the system predicts.",
                    self._line(place.word),
                )


def _entities(owners: dict[Span, str]) -> dict[str, tuple[Span, ...]]:
    """The answer's own labels stay, unless some are not of the form `e1`."""
    chains: dict[str, list[Span]] = defaultdict(list)
    for span in sorted(owners, key=lambda span: (span[0], -span[1])):
        chains[owners[span]].append(span)
    if all(map(_LABEL.fullmatch, chains)):
        return {label: tuple(spans) for label, spans in chains.items()}
    return {f"e{number}": tuple(spans) for number, spans in enumerate(chains.values(), 1)}
