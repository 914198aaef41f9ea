"""From documents of words and spans to a Corpus that the CoNLL-2012 reference scorer's rules apply to."""

from collections.abc import Sequence
from typing import Protocol

from scoring.corpus.model import MAX_WORD, Corpus, Document
from scoring.corpus.spans import SpanDocument, bare_sentences, with_clusters
from scoring.formats.conllu.free_spans import RULES_COMMENT
from scoring.limits import Limits
from scoring.problems import Findings, quote
from scoring.reading import Reading
from scoring.settings import Rules

# The bounds of the CoNLL-U reader, so that what is read here can be stored.
_ALLOWANCE = 100_000
_WORDS_PER_MENTION = 5


class SpanReader(Protocol):
    def __call__(
        self, text: str, findings: Findings, reading: Reading, limits: Limits, reference: Corpus | None, /
    ) -> Sequence[SpanDocument] | None:
        """A file's documents: of gold if `reference` is None, else of an answer to it. Raises Refused.

        None hands an answer to the cleaner.
        """


def corpus_of(documents: Sequence[SpanDocument], findings: Findings, limits: Limits) -> Corpus:
    """Gold or input, without heads or trees. Raises Refused."""
    if not documents:
        findings.error("empty-file", None, "Expected documents, found none. Write the file again.")
    names = [" ".join((d.id or "").split()) or str(number) for number, d in enumerate(documents, 1)]
    seen: set[str] = set()
    bare, sentence_count = [], 0
    for name, document in zip(names, documents, strict=True):
        line = document.line or None
        if name in seen:
            message = f"Found a second document {quote(name)}. Give each document a name of its own."
            findings.error("repeated-document", line, message)
        seen.add(name)
        opening = (f"# newdoc id = {name}", RULES_COMMENT)
        sentences = bare_sentences(document.sentences or (), document.line, opening, sentence_count + 1)
        sentence_count += len(sentences)
        if not sentences:
            message = f"Expected the words of the document {quote(name)}, found none. Gold needs them."
            findings.error("no-words", line, message)
        elif any(sentence.word_count >= MAX_WORD for sentence in sentences):
            message = f"A sentence of {quote(name)} has over a million words. Divide it into sentences."
            findings.error("too-large", line, message)
        bare.append(Document(name, sentences, ()))
    findings.refuse_on_error()
    check_spans(list(zip(documents, bare, strict=True)), findings, limits)
    for document in documents:
        _note_repeats(document, findings)
    annotated = (with_clusters(own, d.clusters) for own, d in zip(bare, documents, strict=True))
    return Corpus(findings.file, tuple(annotated), problems=findings.problems(), rules=Rules.CONLL2012)


def _note_repeats(document: SpanDocument, findings: Findings) -> None:
    seen = set()
    for spans in document.clusters.values():
        for first, last, line in spans:
            if (first, last) in seen:
                message = "This span is a mention more than once. Keep it once, in one entity."
                findings.warn("shared-span", line or document.line or None, message)
            seen.add((first, last))


def check_spans(pairs: Sequence[tuple[SpanDocument, Document]], findings: Findings, limits: Limits) -> None:
    """Raises Refused for a span outside its document's words, or for far more than any corpus has."""
    words = mentions = covered = 0
    for written, document in pairs:
        size = document.word_count
        words += size
        for spans in written.clusters.values():
            mentions += len(spans)
            for first, last, line in spans:
                if 0 <= first <= last < size:
                    covered += last - first + 1
                    continue
                message = (
                    f"Expected a mention within the {size:,} words of {quote(document.id)}, found one from "
                    f"{first} to {last}. Count the words from 0, through the whole document."
                )
                findings.error("span-outside", line or written.line or None, message)
    most = words * limits.max_mean_mentions_per_word
    if covered > _ALLOWANCE + most or mentions > _ALLOWANCE + most // _WORDS_PER_MENTION:
        message = (
            f"Found {mentions:,} mentions that cover {covered:,} words in a text of {words:,}, far more than "
            "any corpus has. Send the chosen mentions, not all candidates."
        )
        findings.error("too-many-mentions", None, message)
    findings.refuse_on_error()
