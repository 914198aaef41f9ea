"""An answer of words and spans, taken as it is written: documents pair by name, and words by position."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain

from scoring.checking import annotation
from scoring.corpus import heads
from scoring.corpus.flat import written_form
from scoring.corpus.model import Corpus, Document, Entity, sentence_of
from scoring.corpus.spans import SpanDocument, WordSpan, with_clusters, word_positions
from scoring.formats.columns.names import spellings
from scoring.formats.conllu.reader import build_corpus, split_documents
from scoring.formats.conllu.sentences import Block
from scoring.formats.conllu.writer import without_empty_nodes
from scoring.formats.spans import check_spans
from scoring.limits import Limits
from scoring.problems import Findings, quote
from scoring.settings import Rules


def placed(
    documents: Sequence[SpanDocument], reference: Corpus, findings: Findings, limits: Limits
) -> Corpus:
    """The reference's words with the answer's mentions, and heads from its trees. Raises Refused."""
    pairs = list(zip(paired(documents, reference, findings), reference.documents, strict=True))
    _compare_words(pairs, findings)
    check_spans(pairs, findings, limits)
    annotated = (with_clusters(without_empty_nodes(own), written.clusters) for written, own in pairs)
    corpus = Corpus(findings.file, tuple(annotated), rules=reference.rules)
    if reference.rules is Rules.COREFUD:
        _check_within_sentences(corpus, findings)
        corpus = heads.move_heads(corpus, reference)
        annotation.check_trees(corpus, reference, findings)
    return corpus


def as_spans(
    blocks: Sequence[Block], reference: Corpus, findings: Findings, limits: Limits
) -> list[SpanDocument]:
    """CoNLL-U whose sentences are not the reference's. Raises Refused.

    A file without `# newdoc` is divided where the reference's documents start.
    """
    if all(block.newdoc is None for block in blocks):
        counts = accumulate((document.word_count for document in reference.documents), initial=0)
        names = dict(zip(counts, (document.id for document in reference.documents), strict=False))
        starts = accumulate((block.sentence.word_count for block in blocks), initial=0)
        blocks = [block._replace(newdoc=names.get(at)) for block, at in zip(blocks, starts, strict=False)]
    corpus = build_corpus(split_documents(blocks), findings, limits, any_head=True, rules=reference.rules)
    return [_spans_of(document, findings) for document in corpus.documents]


def _spans_of(document: Document, findings: Findings) -> SpanDocument:
    places = {node: place for place, node in enumerate(word_positions(document.sentences))}
    clusters: dict[str, list[WordSpan]] = {}
    for name, mentions in document.entities:
        for mention in mentions:
            words = [places[node] for node in mention.nodes if node in places]
            if words and words[-1] - words[0] < len(words):
                clusters.setdefault(name, []).append(WordSpan(words[0], words[-1], mention.line))
            else:
                message = "Gold in this format has no zeros and no gaps, so this mention is left out."
                findings.warn("zeros-left-out", mention.line or None, message)
    sentences = [sentence.spelling.split("\t") for sentence in document.sentences]
    return SpanDocument(document.id, sentences, clusters, document.sentences[0].line)


def without_repeats(answer: Corpus, findings: Findings) -> Corpus:
    """Each span once, in the first entity that has it, with a warning for every other copy."""
    documents = []
    for document in answer.documents:
        holders: dict[tuple[int, ...], str] = {}
        entities = []
        for name, mentions in document.entities:
            kept = []
            for mention in mentions:
                if (holder := holders.get(mention.nodes)) is None:
                    holders[mention.nodes] = name
                    kept.append(mention)
                elif holder == name:
                    message = f"This mention of {quote(name)} is written twice. Write it once."
                    findings.warn("repeated-mention", mention.line or None, message)
                else:
                    message = (
                        f"The same span is a mention of {quote(holder)} and of {quote(name)}, and counts "
                        "only in the first. Keep it in one entity."
                    )
                    findings.warn("shared-span", mention.line or None, message)
            if kept:
                entities.append(Entity(name, tuple(kept)))
        documents.append(replace(document, entities=tuple(entities)))
    return replace(answer, documents=tuple(documents))


def paired(documents: Sequence[SpanDocument], reference: Corpus, findings: Findings) -> list[SpanDocument]:
    """The answer's document for each of the reference's. Raises Refused if one is missing or extra.

    Names decide. A document whose name is unknown pairs with one that has the very same words.
    """
    found: dict[int, SpanDocument] = {}
    left = list(documents)
    for own, other in ((0, 0), (0, 1), (1, 0)):
        free: dict[str, list[int]] = {}
        for index in reversed(range(len(reference.documents))):
            if index not in found:
                free.setdefault(spellings(reference.documents[index].id)[other], []).append(index)
        left = _take(left, [spellings(d.id)[own] if d.id else None for d in left], free, found)
    if left:
        left = _pair_unnamed(left, reference, found, findings)
    taken = {document.id for document in found.values()}
    for document in left:
        which = "a second" if document.id and document.id in taken else "the"
        message = (
            f"Found {which} document {quote(document.id or '')}, which the input "
            f"does not have. Keep the input's documents, names and parts, such as "
            f"{quote(reference.documents[0].id)}."
        )
        findings.error("extra-document", document.line or None, message)
    for index, own_document in enumerate(reference.documents):
        if index not in found:
            message = f"The document {quote(own_document.id)} is missing. Write it, even without mentions."
            findings.error("missing-document", None, message)
    findings.refuse_on_error()
    return [found[index] for index in range(len(reference.documents))]


def _take(
    documents: list[SpanDocument],
    keys: Sequence[str | None],
    free: dict[str, list[int]],
    found: dict[int, SpanDocument],
) -> list[SpanDocument]:
    """Give each document the last free place under its key, and return those that have none."""
    left = []
    for document, key in zip(documents, keys, strict=True):
        if key is not None and free.get(key):
            found[free[key].pop()] = document
        else:
            left.append(document)
    return left


def _pair_unnamed(
    documents: list[SpanDocument], reference: Corpus, found: dict[int, SpanDocument], findings: Findings
) -> list[SpanDocument]:
    """By their words; or in order, where the file names no document and has as many as the input."""
    free: dict[str, list[int]] = {}
    for index in reversed(range(len(reference.documents))):
        if index not in found:
            free.setdefault(_spelling(reference.documents[index]), []).append(index)
    texts = [_written(document) for document in documents]
    left = _take(documents, [text if text.strip("_-\t") else None for text in texts], free, found)
    unpaired = set(map(id, left))
    if renamed := next((d for d in documents if d.id and id(d) not in unpaired), None):
        message = (
            f"The input has no document {quote(renamed.id or '')}. Documents with unknown names are paired "
            "by their words. Keep the input's names."
        )
        findings.warn("document-names", renamed.line or None, message)
    places = [index for index in range(len(reference.documents)) if index not in found]
    if len(left) == len(places) and not any(document.id for document in left):
        found.update(zip(places, left, strict=True))
        return []
    return left


def _spelling(document: Document) -> str:
    return written_form("\t".join([sentence.spelling for sentence in document.sentences]))


def _written(document: SpanDocument) -> str:
    words = chain.from_iterable(document.sentences or ())
    return written_form(unicodedata.normalize("NFC", "\t".join(words)))


def _compare_words(pairs: Sequence[tuple[SpanDocument, Document]], findings: Findings) -> None:
    for written, own in pairs:
        if written.sentences is None or _written(written) == (spelling := _spelling(own)):
            continue
        expected = spelling.split("\t")
        words = [written_form(unicodedata.normalize("NFC", word)) for word in written.words]
        other = [n for n, (one, two) in enumerate(zip(expected, words, strict=False)) if one != two]
        where = ""
        if other:
            where = f" Word {other[0] + 1:,} is {quote(words[other[0]])}, not {quote(expected[other[0]])}."
        if len(words) != len(expected):
            message = (
                f"Expected {len(expected):,} words in the document {quote(own.id)}, found {len(words):,}."
                f"{where} Words pair by position: keep each of the input's once."
            )
            findings.error("word-count", written.line or None, message)
        else:
            message = (
                f"In the document {quote(own.id)}, {len(other):,} of {len(words):,} words differ."
                f"{where} Words pair by position, which is right if one file masks or respells them."
            )
            findings.warn("other-words", written.line or None, message)
    findings.refuse_on_error()


def _check_within_sentences(answer: Corpus, findings: Findings) -> None:
    for document in answer.documents:
        for mention in document.mentions():
            if sentence_of(mention.nodes[0]) != sentence_of(mention.nodes[-1]):
                message = (
                    f"This mention runs on into the next sentence of {quote(document.id)}, which CorefUD "
                    "does not allow. Close it within its sentence."
                )
                findings.error("mention-across-sentences", mention.line or None, message)
    findings.refuse_on_error()
