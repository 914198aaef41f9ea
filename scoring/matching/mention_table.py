"""All mentions of a corpus as columns, so that a dataset is scored by array operations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from operator import itemgetter
from typing import NamedTuple, cast

import numpy as np

from scoring.corpus.model import (
    MAX_EMPTY,
    SENTENCE_SHIFT,
    WORD_SHIFT,
    Corpus,
    Mention,
    position_of,
    sentence_of,
)
from scoring.matching.arrays import Flags, Ints, flags, ranges, starts_run
from scoring.matching.decimal_ids import crowded_sentences, decimal_positions, reread

Dependencies = frozenset[tuple[str, str]]
_NODES, _HEAD = itemgetter(0), itemgetter(1)  # of a mention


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
    # Equal, across tables, for the same nodes: a number for a run of words, and else a key by row.
    run_keys: Ints
    other_keys: dict[int, tuple[int, tuple[int, ...]]]
    dependency: Ints  # for a zero: the DEPS of its head, as an index into `dependencies`
    dependencies: list[Dependencies]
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


def table_of_points(identity: Ints, entity: Ints, entity_document: Ints) -> MentionTable:
    """The table of mentions that have no words. Each is one node, which its identity names."""
    rows, ones, nodes = np.arange(len(entity)), np.ones(len(entity), np.int64), identity << WORD_SHIFT
    return MentionTable(
        mentions=[],
        entity=entity,
        document=entity_document[entity],
        head=nodes,
        length=ones,
        rank=rows,
        node_start=rows,
        node_count=ones,
        nodes=nodes,
        run_keys=identity,
        other_keys={},
        dependency=np.zeros_like(rows),
        dependencies=[],
        entity_document=entity_document,
    )


class _Listing(NamedTuple):
    """The mentions in the corpus's own order."""

    written: list[Mention]
    scored: list[Mention]  # the same, except around a tenth empty node
    source: Ints  # the index of each one's document
    entity: Ints
    entity_document: Ints


def _list(corpus: Corpus, document_ids: Sequence[str]) -> _Listing:
    homes: dict[str, int] = {}
    numbers: dict[tuple[int, int, str], int] = {}
    written: list[Mention] = []
    scored: list[Mention] = []
    counts: list[int] = []
    entity: list[int] = []
    sizes: list[int] = []
    for index, document in enumerate(corpus.documents):
        home = homes.setdefault(document_ids[index], index)
        scope = index if "GRP" in corpus.entity_fields else home
        own = list(document.mentions())
        entity += [numbers.setdefault((home, scope, id), len(numbers)) for id, _ in document.entities]
        sizes += [len(mentions) for _, mentions in document.entities]
        written += own
        if crowded := crowded_sentences(document):
            own = [reread(m, crowded[m.sentence]) if m.sentence in crowded else m for m in own]
        scored += own
        counts.append(len(own))
    entities = np.repeat(_ints(entity), _ints(sizes))
    source = np.repeat(np.arange(len(counts)), _ints(counts))
    return _Listing(written, scored, source, entities, _ints([home for home, _, _ in numbers]))


def _build(corpus: Corpus, document_ids: Sequence[str]) -> MentionTable:
    written, scored, source, entity, entity_document = _list(corpus, document_ids)
    spans = [*map(_NODES, scored)]
    first_sentences = _ints(accumulate((len(document.sentences) for document in corpus.documents), initial=0))
    offset = first_sentences[source] << SENTENCE_SHIFT
    head = offset + decimal_positions(_ints(map(_HEAD, scored)))
    length = _ints(map(len, spans))

    owner = np.repeat(np.arange(len(spans)), length)
    nodes = offset[owner] + decimal_positions(_ints(chain.from_iterable(spans)))
    distinct = starts_run(nodes) | starts_run(owner)
    nodes, node_count = nodes[distinct], np.bincount(owner[distinct], minlength=len(spans))
    node_start = np.cumsum(node_count) - node_count

    document = entity_document[entity]
    rank = np.argsort(np.lexsort((length, nodes[node_start + node_count - 1], nodes[node_start], document)))
    order = np.lexsort((rank, entity))
    listed = order.tolist()
    zeros = np.flatnonzero(head[order] & MAX_EMPTY)
    dependency = np.zeros(len(order), np.int64)
    kinds: dict[Dependencies, int] = {}
    sources = source.tolist()
    heads = [(sources[row], scored[row].head) for row in order[zeros].tolist()]
    dependency[zeros] = [kinds.setdefault(found, len(kinds)) for found in _dependencies(corpus, heads)]

    first, last = nodes[node_start] >> WORD_SHIFT, nodes[node_start + node_count - 1] >> WORD_SHIFT
    has_empty = flags(owner[distinct][nodes & MAX_EMPTY != 0], len(spans))
    others = np.flatnonzero((has_empty | (last - first + 1 != length))[order]).tolist()
    return MentionTable(
        mentions=[*map(written.__getitem__, listed)],
        entity=entity[order],
        document=document[order],
        head=head[order],
        length=length[order],
        rank=rank[order],
        node_start=node_start[order],
        node_count=node_count[order],
        nodes=nodes,
        run_keys=(first << SENTENCE_SHIFT - WORD_SHIFT | length)[order],
        other_keys={row: (sources[listed[row]], spans[listed[row]]) for row in others},
        dependency=dependency,
        dependencies=list(kinds),
        entity_document=entity_document,
    )


def _ints(numbers: Iterable[int]) -> Ints:
    return np.fromiter(numbers, np.int64)


def _dependencies(corpus: Corpus, heads: list[tuple[int, int]]) -> list[Dependencies]:
    """The DEPS of each (document, empty node)."""
    sentences = {(document, sentence_of(node)) for document, node in heads}
    columns = {
        (document, position_of(sentence, row.id)): row
        for document, sentence in sentences
        for row in corpus.documents[document].sentences[sentence].empty_nodes
    }
    distinct = {row.deps: row for row in columns.values()}
    parsed = {deps: frozenset(row.dependencies) for deps, row in distinct.items()}
    return [parsed[columns[head].deps] if head in columns else frozenset() for head in heads]
