"""A rule-based baseline for zeros and coreference. It reads UD trees and knows no language's words."""

from scoring.baseline.linking import link
from scoring.baseline.mentions import find_mentions
from scoring.baseline.trees import Tree
from scoring.baseline.zeros import drops_subjects, predict_zeros
from scoring.corpus.model import Corpus, Document, is_empty
from scoring.formats.conllu.writer import Annotated, write_conllu


def annotate(input: Corpus, *, coreference: bool = True) -> str:
    """CoNLL-U with zeros and, if asked, coreference. An input that has empty nodes keeps just those."""
    trees = [[Tree(*numbered) for numbered in enumerate(d.sentences)] for d in input.documents]
    has_zeros = any(sentence.empty_nodes for d in input.documents for sentence in d.sentences)
    add_zeros = not has_zeros and drops_subjects(tree for document in trees for tree in document)
    return write_conllu(
        _annotated(document, its_trees, add_zeros, coreference)
        for document, its_trees in zip(input.documents, trees, strict=True)
    )


def _annotated(document: Document, trees: list[Tree], add_zeros: bool, coreference: bool) -> Annotated:
    if add_zeros:
        zeros = [dict(predict_zeros(tree)) for tree in trees]
    else:
        zeros = [{n: row for n, row in document.nodes(t.index).items() if is_empty(n)} for t in trees]
    candidates = (found for pair in zip(trees, zeros, strict=True) for found in find_mentions(*pair))
    empty_nodes = {node: row for in_sentence in zeros for node, row in in_sentence.items()}
    return Annotated(document, empty_nodes, link(candidates) if coreference else [])
