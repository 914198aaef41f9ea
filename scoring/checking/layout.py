"""Placing a CoNLL-U answer's sentences in the input's documents, by their words."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from scoring.corpus.model import Corpus, Document
from scoring.formats.conllu.reader import Section
from scoring.formats.conllu.sentences import Block
from scoring.problems import Findings, quote


def arrange(blocks: Sequence[Block], reference: Corpus, findings: Findings) -> list[Section] | None:
    """The answer's sentences as the reference's documents, or None if the words differ."""
    starts = _starts(blocks, reference.documents)
    if starts is None:
        return None
    sections = [
        Section(document.id, blocks[start : start + len(document.sentences)])
        for document, start in zip(reference.documents, starts, strict=True)
    ]
    if starts != sorted(starts):
        message = (
            "The documents are not in the input's order, which the official scorer needs. Keep that order."
        )
        findings.warn("document-order", None, message)
    _check_newdocs(sections, reference, findings)
    _check_sentence_ids(sections, reference, findings)
    return sections


def same_id(one: str | None, other: str | None) -> bool:
    return one == other or unicodedata.normalize("NFC", one or "") == unicodedata.normalize(
        "NFC", other or ""
    )


def _starts(blocks: Sequence[Block], documents: Sequence[Document]) -> list[int] | None:
    """Where each document starts in the answer."""
    found = [block.sentence.spelling for block in blocks]
    expected = [[sentence.spelling for sentence in document.sentences] for document in documents]
    waiting = defaultdict(list)
    for index, spellings in enumerate(expected):
        waiting[spellings[0]].append(index)
    starts: dict[int, int] = {}
    at = 0
    while at < len(found):
        fitting = [i for i in waiting[found[at]] if found[at : at + len(expected[i])] == expected[i]]
        if not fitting:
            return None
        # Documents can have the same words. Then ids decide, and after them the order.
        block = blocks[at]
        named = [i for i in fitting if same_id(block.newdoc, documents[i].id)]
        numbered = [i for i in fitting if same_id(block.sentence.id, documents[i].sentences[0].id)]
        index = (named or numbered or fitting)[0]
        waiting[found[at]].remove(index)
        starts[index] = at
        at += len(expected[index])
    return [starts[index] for index in range(len(documents))] if len(starts) == len(documents) else None


def _check_newdocs(sections: Sequence[Section], reference: Corpus, findings: Findings) -> None:
    remedy = "Documents are taken from the input. The official scorer needs the input's `# newdoc` lines."
    for number, (section, document) in enumerate(zip(sections, reference.documents, strict=True), 1):
        first, *rest = section.blocks
        if first.newdoc is None:
            if any("newdoc" in comment for comment in document.sentences[0].comments):
                message = f"Expected `# newdoc` above the start of {quote(document.id)}, found none. {remedy}"
                findings.warn("newdoc", first.sentence.line, message)
        elif not same_id(first.newdoc or str(number), document.id):
            message = f"Expected the document id {quote(document.id)}, found {quote(first.newdoc)}. {remedy}"
            findings.warn("newdoc", first.sentence.line, message)
        for block in rest:
            if block.newdoc is not None:
                message = f"Found `# newdoc` inside the document {quote(document.id)}. {remedy}"
                findings.warn("newdoc", block.sentence.line, message)


def _check_sentence_ids(sections: Sequence[Section], reference: Corpus, findings: Findings) -> None:
    differing = [
        (block.sentence, expected.id)
        for section, document in zip(sections, reference.documents, strict=True)
        for block, expected in zip(section.blocks, document.sentences, strict=True)
        if expected.id not in (None, block.sentence.id) and not same_id(block.sentence.id, expected.id)
    ]
    if differing:
        sentence, expected = differing[0]
        findings.warn(
            "sent-id",
            sentence.line,
            f"Expected the sent_id {quote(expected)}, found {quote(sentence.id) if sentence.id else 'none'} "
            f"(sentences affected: {len(differing):,}). Sentences are recognized by their words. "
            "The official scorer needs the input's `# sent_id` lines.",
        )
