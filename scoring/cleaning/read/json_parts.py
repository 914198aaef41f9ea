"""From JSON objects to lines of tagged tokens, where one document may be answered in several objects.

A cluster has no id, so each object's clusters are entities of their own. Only a mention that two overlapping
objects share makes one entity of two clusters.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.cleaning.tokens import EntityKey, Tag, Token, Trust, Written
from scoring.formats.flat import ZERO, Span

# In tokens, like the two below.
_LONGEST_OVERLAP = 5000
# A shorter overlap may be chance, so the input must confirm it, with this many words on either side.
_SURE_OVERLAP = 8
_CONTEXT = 3
_MOST_DIFFERENT = 0.25
# Overlaps are tried where three words in a row, among this many at the start, stand in the earlier object.
_SEEDED = 24
_STARTS_TRIED = 8


class Offsets(NamedTuple):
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
    clusters: list[list[Offsets]]


def lines_of(parts: Sequence[Part], source: Source, log: Log) -> Written:
    """A line for each object. An object that overlaps the one before it continues that one's line."""
    forms: list[str] = []  # tokens are numbered through the file
    rows: list[tuple[int, list[int]]] = []
    entities = _Entities()
    names = frozenset(source.ids)
    for index, part in enumerate(parts):
        tokens = list(range(len(forms), len(forms) + len(part.forms)))
        forms += part.forms
        overlap = None
        if index and _may_continue(parts[index - 1], part, names, source):
            row = rows[-1][1]
            overlap = _overlap([forms[t] for t in row[-_LONGEST_OVERLAP:]], part.forms, source)
        if overlap:
            old, new = overlap
            row[-old:], tokens[:new] = _merged(row[-old:], tokens[:new], forms)
            row += tokens[new:]
            log.add(Kind.SPLIT_DOCUMENT, part.line, part.name or " ".join(part.forms[:8]))
        else:
            rows.append((part.line, tokens))
        entities.add(index, part, tokens)
        for cluster in part.clusters:
            if crossing := _crossing([(first, last) for first, last, _ in cluster]):
                log.add(Kind.CROSSING_MENTIONS, part.line, json.dumps(crossing))
    written, tags = Written(objects=True), entities.tags()
    for line, row in rows:
        written.add_line(line, (Token(forms[token], tags.get(token, ())) for token in row))
    return written


def _may_continue(earlier: Part, later: Part, names: frozenset[str], source: Source) -> bool:
    if earlier.name != later.name and {earlier.name, later.name} <= names:
        return False
    return not source.is_document(earlier.forms) and not source.is_document(later.forms)


def _overlap(earlier: Sequence[str], later: Sequence[str], source: Source) -> tuple[int, int] | None:
    """How many tokens at the end of `earlier` and at the start of `later` are the same text, if any are.

    earlier:  Ann left . She ran .
    later:               She ## ran . Bob came .
    overlap:  (3, 4)
    """
    old, new = ([i for i, form in enumerate(f) if not form.startswith(ZERO)] for f in (earlier, later))
    a, b = [earlier[i] for i in old], [later[i] for i in new[: 2 * _LONGEST_OVERLAP]]
    for start, length in _alike_ends(a, b):
        before = a[max(start - _CONTEXT, 0) :]
        if _in_input(before + b[: length + _CONTEXT], source):
            continue  # the input itself repeats these words
        if length >= _SURE_OVERLAP or _in_input(before + b[length : length + _CONTEXT], source):
            # The later object may begin with zeros, which the earlier one may have too.
            first = max(old[start] - new[0], old[start - 1] + 1)
            return len(earlier) - first, new[length] if length < len(new) else len(later)
    return None


def _alike_ends(a: list[str], b: list[str]) -> list[tuple[int, int]]:
    """Each (start, length) where `a[start:]` is about `b[:length]`, the best match first.

    An object that starts where the earlier one does is another copy, so the start is never 0.
    """
    starts = {start for start in range(max(len(a) - 2, 1), len(a)) if a[start:] == b[: len(a) - start]}
    for skip in range(0, min(len(b) - 2, _SEEDED), 3):
        seed = b[skip : skip + 3]
        found = (i - skip for i in range(skip, len(a)) if a[i] == seed[0] and a[i : i + 3] == seed)
        starts.update(islice(found, _STARTS_TRIED))
    matches = []
    for start in starts - {0}:
        tail = a[start:]
        most = int(_MOST_DIFFERENT * len(tail))
        lengths = range(max(len(tail) - min(most, 8), 1), min(len(tail) + min(most, 8), len(b)) + 1)
        edits = {n: Levenshtein.distance(tail, b[:n], score_cutoff=most) for n in lengths}
        if edits:
            length = min(edits, key=lambda n: (edits[n], abs(n - len(tail))))
            if edits[length] <= most and not _is_copy(start, edits[length], a, b):
                matches.append((3 * edits[length] - len(tail), start, length))
    return [(start, length) for _, start, length in sorted(matches)]


def _is_copy(start: int, edits: int, a: list[str], b: list[str]) -> bool:
    """Whether two objects begin alike but for a slip, which may well be a dropped first word."""
    return a[:_CONTEXT] == b[:_CONTEXT] or (start < _CONTEXT and len(b) - len(a) <= edits)


def _in_input(forms: Sequence[str], source: Source) -> bool:
    return source.alphabet.encode(forms, source.fused).text in source.unbroken


def _merged(old: list[int], new: list[int], forms: Sequence[str]) -> tuple[list[int], list[int]]:
    """One row of tokens from two versions of a text, and the token in it for each of `new`."""
    row: list[int] = []
    same: list[int] = []
    for edit in Levenshtein.opcodes([forms[t] for t in old], [forms[t] for t in new]):
        a, b = old[edit.src_start : edit.src_end], new[edit.dest_start : edit.dest_end]
        alike = [forms[t].startswith(ZERO) for t in a] == [forms[t].startswith(ZERO) for t in b]
        row += a if alike else a + b
        same += a if alike else b
    return row, same


class _Entities:
    """The mentions of all objects, and the clusters that are one entity."""

    def __init__(self) -> None:
        self._mentions: list[tuple[Offsets, EntityKey, int]] = []  # the last item is the length
        self._owners: dict[Span, EntityKey] = {}
        self._earlier: dict[EntityKey, EntityKey] = {}

    def add(self, index: int, part: Part, tokens: Sequence[int]) -> None:
        """Add an object's clusters. `tokens` gives the number in the file for each of its offsets."""
        seen: set[Span] = set()
        for number, cluster in enumerate(part.clusters, 1):
            entity = index, f"e{number}"
            for first, last, trust in cluster:
                span = tokens[first], tokens[last]
                if trust is not Trust.GUESSED and span not in seen:
                    seen.add(span)
                    if (owner := self._owners.setdefault(span, entity)) != entity:
                        earlier, later = sorted((self._root(owner), self._root(entity)))
                        self._earlier[later] = earlier
                        continue
                self._mentions.append((Offsets(*span, trust), entity, last - first))

    def _root(self, entity: EntityKey) -> EntityKey:
        while (earlier := self._earlier.get(entity, entity)) != entity:
            self._earlier[entity] = self._earlier.get(earlier, earlier)
            entity = earlier
        return entity

    def tags(self) -> dict[int, tuple[Tag, ...]]:
        """Each token's tags: closings from the inside out, then openings from the outside in."""
        closing: dict[int, list[Tag]] = defaultdict(list)
        opening: dict[int, list[Tag]] = defaultdict(list)
        longest_first = sorted(self._mentions, key=lambda mention: -mention[2])
        for number, ((first, last, trust), entity, _) in enumerate(longest_first, 1):
            part, label = self._root(entity)
            opening[first].append(Tag(label, True, first == last, trust, number, part))
            if first != last:
                closing[last].append(Tag(label, False, True, trust, number, part))
        return {t: (*closing.get(t, [])[::-1], *opening.get(t, [])) for t in opening.keys() | closing.keys()}


def _crossing(spans: Sequence[Span]) -> tuple[Span, Span] | None:
    around: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        while around and around[-1][1] <= span[0]:
            around.pop()
        if around and around[-1][1] < span[1]:
            return around[-1], span
        around.append(span)
    return None
