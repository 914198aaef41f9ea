"""What a corpus loses when it is written in a format that cannot express all of it."""

from collections import Counter
from itertools import groupby, takewhile

from scoring.corpus.model import Corpus, Document, is_empty, sentence_of
from scoring.formats import Format
from scoring.formats.columns.writer import nested
from scoring.formats.conllu.free_spans import divided
from scoring.formats.flat import token_places
from scoring.formats.inline import uncrossed
from scoring.problems import Problem, Severity

_SAID = {
    "zeros": "has no empty nodes. Empty nodes left out: {:,}.",
    "zero-mentions": "has no zeros. Mentions left out: {:,}.",
    "first-zeros": "cannot begin a document with a zero. Empty nodes that reading it back leaves out: {:,}.",
    "on-first-zeros": "cannot begin a sentence with a zero. Mentions that reading it back changes: {:,}.",
    "heads": "has no heads; scoring derives them from the input's trees. Heads left out: {:,}.",
    "gaps": "has no discontinuous mentions. Mentions cut to the part with their head: {:,}.",
    "crossing": "cannot tell overlapping mentions of one entity apart. Mentions left out or changed: {:,}.",
    "links": "can only nest mentions. Mentions that cross an earlier one, and are left out: {:,}.",
    "sentences": "is read back sentence by sentence. Mentions that run on, and will be cut then: {:,}.",
}


def losses(corpus: Corpus, format: Format, *, blind: bool, zeros: bool, heads: bool = True) -> list[Problem]:
    """A warning for each kind of loss that `write` causes unasked. `heads` is false for derived ones."""
    if format is Format.CONLLU:
        return []
    lost: Counter[str] = Counter()
    for document in corpus.documents:
        if zeros and not format.traits.zeros:
            lost["zeros"] += sum(len(sentence.empty_nodes) for sentence in document.sentences)
            if not blind:
                lost["zero-mentions"] += sum(all(map(is_empty, m.nodes)) for m in document.mentions())
        elif zeros and format.traits.dialect_of != Format.CONLLU:
            lost += _of_leading_zeros(document, blind)
        if not blind:
            lost += _of_mentions(document, format, zeros and format.traits.zeros)
    if not heads:
        del lost["heads"]
    return [
        Problem(Severity.WARNING, "lost-in-conversion", corpus.name, None, f"{format.label} {said.format(n)}")
        for kind, said in _SAID.items()
        if (n := lost[kind])
    ]


def _of_leading_zeros(document: Document, blind: bool) -> Counter[str]:
    """A zero is read as a child of the word before it, so one that hangs on the root leaves its sentence."""
    if not any(sentence.empty_nodes for sentence in document.sentences):
        return Counter()
    sentences = groupby(token_places(document.nodes(), zeros=True), sentence_of)
    leading = {node for _, nodes in sentences for node in takewhile(is_empty, nodes)}
    changed = 0 if blind else sum(not leading.isdisjoint(m.nodes) for m in document.mentions())
    return Counter({"first-zeros": sum(sentence_of(n) == 0 for n in leading), "on-first-zeros": changed})


def _of_mentions(document: Document, format: Format, zeros: bool) -> Counter[str]:
    lost: Counter[str] = Counter()
    places = token_places(document.nodes(), zeros=zeros)
    written = []
    for name, mentions in document.entities:
        spans = set()
        within = []
        for mention in mentions:
            kept = [places[node] for node in mention.nodes if node in places]
            lost["heads"] += len(kept) > 1 and not mention.lacks_head and not format.traits.heads
            if kept and max(kept) - min(kept) >= len(kept):
                lost["gaps"] += not format.traits.gaps
            elif kept:
                spans.add((min(kept), max(kept)))
                if sentence_of(mention.nodes[0]) == sentence_of(mention.nodes[-1]):
                    within.append(mention)
                else:
                    lost["sentences"] += not format.can_be_gold
        if format is Format.CONLL2012:
            lost["crossing"] += len(spans) - len(list(nested(spans)))
        elif format is Format.LINKS:
            written += [(*span, name) for span in spans]
        elif not format.traits.crossing:
            lost["crossing"] += len(divided(within)[1])
    written.sort(key=lambda span: (span[0], -span[1]))
    lost["links"] = len(written) - len(list(uncrossed(written)))
    return lost
