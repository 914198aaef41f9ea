"""Small CoNLL-U files for the tests of the analyses and the baseline."""

from scoring.formats.conllu.reader import read_corpus


def conllu(*sentences):
    """One document. A node is `ID form UPOS FEATS parent:relation [Entity]`; commas separate nodes."""
    lines = ["# newdoc id = d", "# global.Entity = eid-etype-head-other"]
    for number, sentence in enumerate(sentences, 1):
        lines.append(f"# sent_id = s{number}")
        for node in sentence.split(", "):
            node_id, form, upos, feats, parent, *entity = node.split()
            head, _, relation = parent.partition(":")
            tree = ["_", "_", parent] if "." in node_id else [head, relation or "_", "_"]
            misc = f"Entity={entity[0]}" if entity else "_"
            lines.append("\t".join([node_id, form, "_", upos, "_", feats, *tree, misc]))
        lines.append("")
    return "\n".join([*lines, ""])


def corpus(*sentences):
    return read_corpus(conllu(*sentences).encode(), "test.conllu")
