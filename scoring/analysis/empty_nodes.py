"""How well an answer predicts empty nodes, whatever it says about their coreference."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.corpus.model import Corpus, Row


@dataclass(frozen=True, slots=True)
class EmptyNodeScores:
    gold: int
    predicted: int
    correct: int  # with the right parent and relation, after the right word
    attached: int  # with the right parent, which is all that plaintext and JSON can express

    @property
    def recall(self) -> float:
        return _percent(self.correct, self.gold)

    @property
    def precision(self) -> float:
        return _percent(self.correct, self.predicted)

    @property
    def f1(self) -> float:
        return _percent(2 * self.correct, self.gold + self.predicted)

    @property
    def parent_f1(self) -> float:
        return _percent(2 * self.attached, self.gold + self.predicted)


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


_Node = tuple[int, Row]  # with the number of its sentence in the corpus
_Claims = Callable[[int, Row], Iterator[Hashable]]


def score_empty_nodes(gold: Corpus, answer: Corpus) -> EmptyNodeScores:
    """Nodes pair one to one. Of a node with several parents, one in common is enough."""
    expected, predicted = _empty_nodes(gold), _empty_nodes(answer)
    return EmptyNodeScores(
        gold=len(expected),
        predicted=len(predicted),
        correct=_most_pairs(expected, predicted, _parent_relation_and_order),
        attached=_most_pairs(expected, predicted, _parent),
    )


def _empty_nodes(corpus: Corpus) -> list[_Node]:
    sentences = (sentence for document in corpus.documents for sentence in document.sentences)
    return [(number, row) for number, sentence in enumerate(sentences) for row in sentence.empty_nodes]


def _parent_relation_and_order(sentence: int, row: Row) -> Iterator[Hashable]:
    return ((sentence, row.id.partition(".")[0], dependency) for dependency in row.dependencies)


def _parent(sentence: int, row: Row) -> Iterator[Hashable]:
    return ((sentence, parent) for parent, _ in row.dependencies)


def _most_pairs(expected: Sequence[_Node], predicted: Sequence[_Node], claims: _Claims) -> int:
    """The size of the largest matching between nodes that have a claim in common."""
    claimants = defaultdict(list)
    for index, node in enumerate(expected):
        for claim in claims(*node):
            claimants[claim].append(index)
    edges = {
        (row, column)
        for column, node in enumerate(predicted)
        for claim in claims(*node)
        for row in claimants.get(claim, ())
    }
    if not edges:
        return 0
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    rows, columns = np.array(list(edges), dtype=np.int32).T
    graph = csr_array((np.ones(len(edges)), (rows, columns)))
    return int((maximum_bipartite_matching(graph) >= 0).sum())
