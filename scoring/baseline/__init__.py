"""A rule-based baseline for zeros and coreference. It reads UD trees and knows no language's words."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from scoring.baseline.linking import link
from scoring.baseline.mentions import find_mentions
from scoring.baseline.trees import Tree
from scoring.baseline.zeros import drops_subjects, predict_zeros
from scoring.corpus.model import Corpus, Document, Row, is_empty
from scoring.formats.conllu.writer import Annotated, write_conllu


class _Analysed(NamedTuple):
    document: Document
    trees: list[Tree]
    zeros: list[dict[int, Row]]  # of each sentence


def annotate(input: Corpus, *, coreference: bool = True) -> str:
    """CoNLL-U with zeros and, if asked, coreference. An input that has empty nodes keeps just those."""
    with _analysed(input) as documents:
        return _written(documents, coreference)


def starting_points(input: Corpus) -> tuple[str, str]:
    """What `annotate` gives without coreference and with it. The trees are built once for both."""
    with _analysed(input) as documents:
        return _written(documents, False), _written(documents, True)


@contextmanager
def _analysed(input: Corpus) -> Iterator[list[_Analysed]]:
    trees = [[Tree(*numbered) for numbered in enumerate(d.sentences)] for d in input.documents]
    has_zeros = any(sentence.empty_nodes for d in input.documents for sentence in d.sentences)
    add_zeros = not has_zeros and drops_subjects(tree for document in trees for tree in document)
    yield [
        _Analysed(document, its_trees, [_zeros(document, tree, add_zeros) for tree in its_trees])
        for document, its_trees in zip(input.documents, trees, strict=True)
    ]
    for its_trees in trees:
        for tree in its_trees:
            tree.take_apart()


def _zeros(document: Document, tree: Tree, predict: bool) -> dict[int, Row]:
    if predict:
        return dict(predict_zeros(tree))
    if not document.sentences[tree.index].empty_nodes:
        return {}
    return {node: row for node, row in document.nodes(tree.index).items() if is_empty(node)}


def _written(documents: list[_Analysed], coreference: bool) -> str:
    return write_conllu(_annotated(*analysed, coreference) for analysed in documents)


def _annotated(
    document: Document, trees: list[Tree], zeros: list[dict[int, Row]], coreference: bool
) -> Annotated:
    candidates = (found for pair in zip(trees, zeros, strict=True) for found in find_mentions(*pair))
    empty_nodes = {node: row for in_sentence in zeros for node, row in in_sentence.items()}
    return Annotated(document, empty_nodes, link(candidates) if coreference else [])
