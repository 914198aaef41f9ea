"""From a document to a row of tokens with continuous mentions."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate

from scoring.corpus.flat import ZERO, FlatDocument, Span, written_form
from scoring.corpus.model import (
    Document,
    Entity,
    Row,
    is_empty,
    position,
    position_of,
    sentence_of,
    word_of,
)
from scoring.formats.conllu.writer import continuous_spans


def flatten(document: Document, *, blind: bool = False, zeros: bool = True) -> FlatDocument:
    """Put each empty node after its parent, and reduce each mention to the part with its head."""
    if blind and not zeros:
        return _bare(document)
    rows = document.nodes()
    places = token_places(rows, zeros=zeros)
    order = list(places)
    chains = [] if blind else sorted(filter(None, (_spans(e, places) for e in document.entities)), key=_start)
    return FlatDocument(
        document.id,
        tuple(_token(rows[node]) for node in order),
        frozenset(place for node, place in places.items() if is_empty(node)),
        {f"e{number}": chain for number, chain in enumerate(chains, 1)},
        tuple(n for n, node in enumerate(order) if not n or sentence_of(node) != sentence_of(order[n - 1])),
    )


def _bare(document: Document) -> FlatDocument:
    """The words alone, for which two columns are enough."""
    tokens: list[str] = []
    starts = []
    for sentence in document.sentences:
        starts.append(len(tokens))
        rows = [line.split("\t", 2) for line in sentence.body.split("\n")]
        tokens += [written_form(row[1]) for row in rows if row[0].isdigit()]
    return FlatDocument(document.id, tuple(tokens), frozenset(), {}, tuple(starts))


def token_places(rows: Mapping[int, Row], *, zeros: bool) -> dict[int, int]:
    """Each node's place in the row of tokens, in that order."""
    order = [node for node in rows if zeros or not is_empty(node)]
    if zeros:
        order.sort(key=lambda node: _place(node, rows))
    return {node: place for place, node in enumerate(order)}


def with_sentences(flat: FlatDocument, document: Document) -> FlatDocument:
    """Clean tokens, with the breaks between the input's sentences."""
    words = [place for place in range(len(flat.tokens)) if place not in flat.zeros]
    firsts = accumulate((sentence.word_count for sentence in document.sentences[:-1]), initial=0)
    return replace(flat, sentence_starts=tuple(words[first] for first in firsts))


def _token(row: Row) -> str:
    form = written_form(row.form)
    return ZERO + ("" if form == "_" else form) if row.is_empty else form


def _start(spans: tuple[Span, ...]) -> tuple[int, int]:
    return spans[0][0], -spans[0][1]


def _place(node: int, rows: Mapping[int, Row]) -> tuple[int, bool, int]:
    """Where a node is written: the word that it follows, and its turn there. Newcomers go last."""
    word = _word_to_follow(node, rows) if is_empty(node) else node
    return word, word != position(sentence_of(node), word_of(node)), node


def _word_to_follow(node: int, rows: Mapping[int, Row]) -> int:
    """An empty node's highest overt parent. Below another empty node it follows an earlier one, or stays."""
    sentence = sentence_of(node)
    while True:
        found = (position_of(sentence, parent) for parent, _ in rows[node].dependencies)
        parents = [p for p in found if p is not None and (p in rows or p == position(sentence, 0))]
        if words := [parent for parent in parents if not is_empty(parent)]:
            return min(words, key=lambda word: _depth(word, rows))
        if not parents or parents[0] >= node:
            return position(sentence, word_of(node))
        node = parents[0]


def _depth(word: int | None, rows: Mapping[int, Row]) -> int:
    seen = set()
    while word is not None and word in rows and word not in seen:
        seen.add(word)
        word = position_of(sentence_of(word), rows[word].head)
    return len(seen)


def _spans(entity: Entity, places: Mapping[int, int]) -> tuple[Span, ...]:
    spans = set()
    for mention in entity.mentions:
        if kept := sorted(places[node] for node in mention.nodes if node in places):
            head = places.get(mention.head, kept[0])
            spans.add(next(span for span in continuous_spans(kept) if span[1] >= head))
    return tuple(sorted(spans, key=lambda span: (span[0], -span[1])))
