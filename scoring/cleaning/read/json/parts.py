"""From JSON objects to lines of tagged tokens, where one document may be answered in several objects.

A cluster has no id, so each object's clusters are entities of their own. Only a mention that two overlapping
objects share makes one entity of two clusters.
"""

import json
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice
from typing import NamedTuple

from rapidfuzz.distance.Levenshtein import distance, opcodes

from scoring.cleaning.read.json.budget import Allowance
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import EntityKey, Tag, Token, Trust, Written
from scoring.corpus.flat import ZERO, Span

_LONGEST_OVERLAP = 5000  # tokens; it bounds the time, like _STARTS_TRIED
# A shorter overlap may be chance, so the input must confirm it, with this many words on either side.
_SURE_OVERLAP = 8
_CONTEXT = 3
# Two versions of an overlap may differ in this share of their words, and in length by this many.
_MOST_DIFFERENT = 0.25
_MOST_STRETCH = 8
# An overlap is looked for where one of the later object's first seeds (words in a row) is in the earlier one.
_SEED = 3
_SEEDS = 8
_STARTS_TRIED = 8


class TokenSpan(NamedTuple):
    """A mention's first and last token."""

    first: int
    last: int
    trust: Trust = Trust.AS_WRITTEN


@dataclass(slots=True)
class Part:
    """One JSON object: a document, or a part of one."""

    line: int
    name: str
    forms: list[str]
    clusters: list[list[TokenSpan]]
    lengths: Sequence[int] = ()  # of its sentences, if it tells them
    document: int | None = None  # the input's, if its id names one
    sure_ends: bool = False  # whether its ends were told or checked

    def mentions(self) -> list[TokenSpan]:
        return list(chain(*self.clusters))


def lines_of(parts: Sequence[Part], source: Source, log: Log, work: Allowance) -> Written:
    """A line for each object. An object that overlaps the one before it continues that one's line."""
    forms: list[str] = []  # tokens are numbered through the file
    rows: list[tuple[int, list[int]]] = []
    numbers: list[list[int]] = []  # for each object, the token at each of its offsets
    names = frozenset(source.ids)
    for index, part in enumerate(parts):
        tokens = list(range(len(forms), len(forms) + len(part.forms)))
        forms += part.forms
        overlap = None
        if index and _may_continue(parts[index - 1], part, names, source):
            row = rows[-1][1]
            overlap = _overlap([forms[t] for t in row[-_LONGEST_OVERLAP:]], part.forms, source, work)
        if overlap:
            old, new = overlap
            row[-old:], tokens[:new] = _merged(row[-old:], tokens[:new], forms)
            row += tokens[new:]
            log.add(Kind.SPLIT_DOCUMENT, part.line, part.name or " ".join(part.forms[:8]))
        else:
            rows.append((part.line, tokens))
        numbers.append(tokens.copy())
        for cluster in part.clusters:
            if crossing := _crossing([(first, last) for first, last, _ in cluster]):
                log.add(Kind.CROSSING_MENTIONS, part.line, json.dumps(crossing))
    written, tags = Written(objects=True), _tags(_linked_mentions(parts, numbers))
    for line, row in rows:
        written.add_line(line, (Token(forms[token], tags.get(token, ())) for token in row))
    return written


def _may_continue(earlier: Part, later: Part, names: frozenset[str], source: Source) -> bool:
    """Whether two objects may be parts of one document: neither is whole, nor do their ids name two."""
    two_documents = len({earlier.name, later.name} & names) == 2
    return not (two_documents or source.is_document(earlier.forms) or source.is_document(later.forms))


def _overlap(
    earlier: Sequence[str], later: Sequence[str], source: Source, work: Allowance
) -> tuple[int, int] | None:
    """How many tokens at the end of `earlier` and at the start of `later` are the same text, if any are.

    earlier:  Ann left . She ran .
    later:               She ## ran . Bob came .
    overlap:  (3, 4)
    """
    old, new = ([i for i, form in enumerate(f) if not form.startswith(ZERO)] for f in (earlier, later))
    a, b = [earlier[i] for i in old], [later[i] for i in new[: 2 * _LONGEST_OVERLAP]]
    for start, length in _alike_ends(a, b, work.spend):
        work.spend(len(a) - start + len(source.words) // 100)
        before = a[max(start - _CONTEXT, 0) :]
        if _in_input(before + b[: length + _CONTEXT], source):
            continue  # the input itself repeats these words
        if length >= _SURE_OVERLAP or _in_input(before + b[length : length + _CONTEXT], source):
            # The later object may begin with zeros, which the earlier one may have too.
            first = max(old[start] - new[0], old[start - 1] + 1)
            return len(earlier) - first, new[length] if length < len(new) else len(later)
    return None


def _alike_ends(a: list[str], b: list[str], spend: Callable[[int], object] = int) -> list[tuple[int, int]]:
    """Each (start, length) where `a[start:]` is about `b[:length]`, the best match first.

    `spend` is told the work before it is done.

    >>> _alike_ends("So Ann left . She saw Tom .".split(), ". She saw Tim . He ran .".split())
    [(3, 5), (7, 1)]
    """
    spend(len(a))
    starts = set(range(len(a))[1 - _SEED :])  # too near the end to hold a seed
    places: dict[str, list[int]] = {form: [] for form in b[: _SEED * _SEEDS : _SEED]}
    for i in compress(range(len(a)), map(places.__contains__, a)):
        places[a[i]].append(i)
    spend(_SEEDS * max(map(len, places.values()), default=0))
    for skip in range(0, len(b) - _SEED + 1, _SEED)[:_SEEDS]:
        seed = b[skip : skip + _SEED]
        found = (i - skip for i in places.get(seed[0], ()) if i >= skip and a[i : i + _SEED] == seed)
        starts.update(islice(found, _STARTS_TRIED))
    matches = []
    for start in starts - {0}:
        tail = a[start:]
        most = int(_MOST_DIFFERENT * len(tail))
        stretch = min(most, _MOST_STRETCH)
        lengths = range(len(tail) - stretch, min(len(tail) + stretch, len(b)) + 1)
        spend(len(lengths) * len(tail) * (1 + len(tail) // 1000) // 2)
        fits = [(distance(tail, b[:n], score_cutoff=most), abs(n - len(tail)), n) for n in lengths]
        edits, _, length = min(fits, default=(most + 1, 0, 0))
        # An object that starts where the earlier one does, give or take a slip, is a retry and no sequel.
        is_retry = a[:_CONTEXT] == b[:_CONTEXT] or (start < _CONTEXT and len(b) - len(a) <= edits)
        if edits <= most and not is_retry:
            matches.append((3 * edits - len(tail), start, length))
    return [(start, length) for _, start, length in sorted(matches)]


def _in_input(forms: Sequence[str], source: Source) -> bool:
    return source.alphabet.encode(forms, source.fused).text in source.unbroken


def _merged(old: list[int], new: list[int], forms: Sequence[str]) -> tuple[list[int], list[int]]:
    """Merge two versions of an overlap. Returns its tokens, and which of them each of `new` became."""
    row: list[int] = []
    same: list[int] = []
    for edit in opcodes([forms[t] for t in old], [forms[t] for t in new]):
        a, b = old[edit.src_start : edit.src_end], new[edit.dest_start : edit.dest_end]
        alike = [forms[t].startswith(ZERO) for t in a] == [forms[t].startswith(ZERO) for t in b]
        row += a if alike else a + b
        same += a if alike else b
    return row, same


def _linked_mentions(
    parts: Sequence[Part], numbers: Sequence[list[int]]
) -> list[tuple[TokenSpan, EntityKey]]:
    """All mentions, the longest first, each with its entity. A shared mention makes two clusters one."""
    mentions: list[tuple[int, TokenSpan, EntityKey]] = []
    owners: dict[Span, EntityKey] = {}
    merged_into: dict[EntityKey, EntityKey] = {}

    def root(entity: EntityKey) -> EntityKey:
        while (earlier := merged_into.get(entity, entity)) != entity:
            merged_into[entity] = merged_into.get(earlier, earlier)
            entity = earlier
        return entity

    for index, (part, tokens) in enumerate(zip(parts, numbers, strict=True)):
        seen: set[Span] = set()
        for number, cluster in enumerate(part.clusters, 1):
            entity = index, f"e{number}"
            for first, last, trust in cluster:
                span = tokens[first], tokens[last]
                if trust is not Trust.GUESSED and span not in seen:
                    seen.add(span)
                    if (owner := owners.setdefault(span, entity)) != entity:
                        earlier, later = sorted((root(owner), root(entity)))
                        merged_into[later] = earlier
                        continue
                mentions.append((last - first, TokenSpan(*span, trust), entity))
    return [(offsets, root(entity)) for _, offsets, entity in sorted(mentions, key=lambda m: -m[0])]


def _tags(mentions: Sequence[tuple[TokenSpan, EntityKey]]) -> dict[int, tuple[Tag, ...]]:
    """Each token's tags: closings from the inside out, then openings from the outside in."""
    tags: dict[int, deque[Tag]] = defaultdict(deque)
    for number, ((first, last, trust), (part, label)) in enumerate(mentions, 1):
        tags[first].append(Tag(label, True, first == last, trust, number, part))
        if first != last:
            tags[last].appendleft(Tag(label, False, True, trust, number, part))
    return {token: tuple(own) for token, own in tags.items()}


def _crossing(spans: Sequence[Span]) -> tuple[Span, Span] | None:
    around: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        while around and around[-1][1] <= span[0]:
            around.pop()
        if around and around[-1][1] < span[1]:
            return around[-1], span
        around.append(span)
    return None
