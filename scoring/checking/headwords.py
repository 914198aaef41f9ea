"""Answers that mark one word of each mention, its head."""

from dataclasses import replace

from scoring.corpus.model import Corpus, Document, Entity, Mention, is_empty
from scoring.problems import Findings
from scoring.settings import Rules

# Among so many overt mentions, every corpus has some of several words.
_ENOUGH_MENTIONS = 30


def as_heads(corpus: Corpus, findings: Findings) -> Corpus:
    """Each mention cut down to its head, with a note on what the figures then mean."""
    longer = [m for document in corpus.documents for m in document.mentions() if len(m.nodes) > 1]
    if corpus.rules is not Rules.COREFUD:
        message = (
            "--heads-only needs gold in CoNLL-U. This gold has no heads, so mentions must match exactly, "
            "and one word cannot. Predict whole mentions, and leave the option out."
        )
        findings.error("needs-heads", None, message)
        findings.refuse_on_error()
    message = (
        "Each mention is one word, its head. Head match scores that in full, and partial match nearly so. "
        "Exact match and MOR compare whole spans, so they mean little here."
    )
    findings.warn("heads-only", None, message)
    if not longer:
        return corpus
    message = (
        f"Expected one word a mention, found {len(longer):,} mentions of several. Each is cut down to its "
        "head. Of those that share a head, the shortest stays."
    )
    findings.warn("cut-to-head", None, message)
    return replace(corpus, documents=tuple(map(_cut, corpus.documents)))


def _cut(document: Document) -> Document:
    owners: dict[int, tuple[str, Mention]] = {}
    mentions = [(entity.id, mention) for entity in document.entities for mention in entity.mentions]
    for name, mention in sorted(mentions, key=lambda pair: len(pair[1].nodes)):
        owners.setdefault(mention.head, (name, Mention((mention.head,), mention.head, mention.line)))
    chains: dict[str, list[Mention]] = {}
    for _, (name, mention) in sorted(owners.items()):
        chains.setdefault(name, []).append(mention)
    return replace(document, entities=tuple(Entity(name, tuple(chain)) for name, chain in chains.items()))


def check_lengths(corpus: Corpus, findings: Findings) -> None:
    """Tell an answer that looks heads-only of the option."""
    overt = 0
    for document in corpus.documents:
        for mention in document.mentions():
            if len(mention.nodes) > 1:
                return
            overt += not is_empty(mention.head)
    if overt >= _ENOUGH_MENTIONS:
        remedy = "If your system predicts only heads, say so with --heads-only. Exact match means little."
        if corpus.rules is not Rules.COREFUD:
            remedy = "This gold has no heads, so mentions must match exactly. Predict whole mentions."
        findings.warn("looks-heads-only", None, f"All {overt:,} overt mentions have one word. {remedy}")
