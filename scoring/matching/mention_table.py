"""All mentions of a corpus as columns, so that a dataset is scored by array operations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import cast

import numpy as np

from scoring.arrays import Flags, Ints, ranges, starts_run
from scoring.corpus import MAX_EMPTY, SENTENCE_SHIFT, Corpus, Document, Mention, position_of, sentence_of

Dependencies = frozenset[tuple[int | None, str]]

# udapi keeps an empty node's ID as a decimal fraction: 1.10 *is* 1.1, and 1.11 comes before 1.2.
_SAME_FRACTION = [int(str(empty).rstrip("0") or 0) for empty in range(1000)]
_FRACTION = np.array([int(str(empty).ljust(3, "0")) for empty in range(1000)])


@dataclass(frozen=True, slots=True)
class MentionTable:
    """One row for each mention, by entity and then by (first node, last node, length).

    Positions here count sentences from the start of the file.
    """

    mentions: list[Mention]
    entity: Ints
    document: Ints
    head: Ints
    length: Ints
    rank: Ints  # the row's place by (document, first node, last node, length)
    node_start: Ints  # a row's distinct nodes are nodes[node_start : node_start + node_count]
    node_count: Ints
    nodes: Ints
    span_keys: list[tuple[int, tuple[int, ...]]]  # equal, across tables, for the same nodes
    dependencies: dict[int, Dependencies]  # of the head, by row, for zeros
    entity_document: Ints

    @property
    def is_zero(self) -> Flags:
        zero: Flags = self.head & MAX_EMPTY != 0
        return zero

    def nodes_of(self, rows: Ints) -> tuple[Ints, Ints]:
        """(i, node) for every node of the mention in `rows[i]`."""
        owners, places = ranges(self.node_start[rows], self.node_count[rows])
        return owners, self.nodes[places]


def mention_table(corpus: Corpus, document_ids: Sequence[str]) -> MentionTable:
    """The corpus's table, built once. As in the official scorer, documents with one id are one document."""
    key = (MentionTable, tuple(document_ids))
    if key not in corpus.cache:
        corpus.cache[key] = _build(corpus, document_ids)
    return cast(MentionTable, corpus.cache[key])


def _build(corpus: Corpus, document_ids: Sequence[str]) -> MentionTable:
    homes: dict[str, int] = {}
    numbers: dict[tuple[int, int, str], int] = {}
    mentions: list[Mention] = []
    sources: list[int] = []
    entities: list[int] = []
    for index, document in enumerate(corpus.documents):
        home = homes.setdefault(document_ids[index], index)
        scope = index if "GRP" in corpus.entity_fields else home
        for entity in document.entities:
            if entity.mentions:
                mentions += entity.mentions
                entities += [numbers.setdefault((home, scope, entity.id), len(numbers))] * len(
                    entity.mentions
                )
        sources += [index] * (len(mentions) - len(sources))

    spans = [mention.nodes for mention in mentions]
    crowded = {index for index, document in enumerate(corpus.documents) if _has_tenth_empty_node(document)}
    if crowded:
        spans = [_as_udapi(span) if at in crowded else span for at, span in zip(sources, spans, strict=True)]
    sentence_counts = (len(document.sentences) for document in corpus.documents)
    offset = np.array([0, *accumulate(sentence_counts)])[sources] << SENTENCE_SHIFT
    length = np.array([len(span) for span in spans], np.int64)
    head = offset + _in_udapi_order(np.array([mention.head for mention in mentions], np.int64))
    owner = np.repeat(np.arange(len(spans)), length)
    nodes = offset[owner] + _in_udapi_order(np.fromiter(chain.from_iterable(spans), np.int64, len(owner)))
    distinct = starts_run(nodes) | starts_run(owner)
    nodes, node_count = nodes[distinct], np.bincount(owner[distinct], minlength=len(spans))
    node_start = np.cumsum(node_count) - node_count

    entity_of = np.array(entities, np.int64)
    entity_document = np.array([home for home, _, _ in numbers], np.int64)
    document_of = entity_document[entity_of]
    rank = np.argsort(
        np.lexsort((length, nodes[node_start + node_count - 1], nodes[node_start], document_of))
    )
    order = np.lexsort((rank, entity_of))
    listed = order.tolist()
    return MentionTable(
        mentions=[mentions[row] for row in listed],
        entity=entity_of[order],
        document=document_of[order],
        head=head[order],
        length=length[order],
        rank=rank[order],
        node_start=node_start[order],
        node_count=node_count[order],
        nodes=nodes,
        span_keys=[(sources[row], spans[row]) for row in listed],
        dependencies={
            row: _dependencies(corpus.documents[sources[listed[row]]], mentions[listed[row]].head)
            for row in np.flatnonzero(head[order] & MAX_EMPTY).tolist()
        },
        entity_document=entity_document,
    )


def _dependencies(document: Document, empty_node: int) -> Dependencies:
    sentence = sentence_of(empty_node)
    for row in document.sentences[sentence].empty_nodes:
        if position_of(sentence, row.id) == empty_node:
            return frozenset((position_of(0, parent), relation) for parent, relation in row.dependencies)
    return frozenset()


def _has_tenth_empty_node(document: Document) -> bool:
    return any(row.id[-2] != "." for sentence in document.sentences for row in sentence.empty_nodes)


def _as_udapi(span: tuple[int, ...]) -> tuple[int, ...]:
    nodes = (node & ~MAX_EMPTY | _SAME_FRACTION[node & MAX_EMPTY] for node in span)
    return tuple(sorted(nodes, key=lambda node: (node & ~MAX_EMPTY, _FRACTION[node & MAX_EMPTY])))


def _in_udapi_order(nodes: Ints) -> Ints:
    ordered: Ints = nodes & ~MAX_EMPTY | _FRACTION[nodes & MAX_EMPTY]
    return ordered
