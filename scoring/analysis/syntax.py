"""The tags and trees that an analysis reads."""

from scoring.corpus.model import Document, Row, is_empty

# The paper's columns, in its order.
UPOS = ("NOUN", "PRON", "PROPN", "DET", "ADJ", "VERB", "ADV", "NUM")

_BLANK = ("_", "")


def tagged_nodes(document: Document, fallback: Document | None = None) -> dict[int, Row]:
    """A document's nodes. An answer may leave a word's UPOS or HEAD blank; the fallback's then stands in."""
    nodes = document.nodes()
    if fallback is None:
        return nodes
    blank = [n for n, row in nodes.items() if (row.upos in _BLANK or row.head in _BLANK) and not is_empty(n)]
    if not blank:
        return nodes
    known = fallback.nodes()
    for node in blank:
        if nodes[node].upos in _BLANK:
            nodes[node] = nodes[node]._replace(upos=known[node].upos)
        if nodes[node].head in _BLANK:
            nodes[node] = nodes[node]._replace(head=known[node].head, deprel=known[node].deprel)
    return nodes
