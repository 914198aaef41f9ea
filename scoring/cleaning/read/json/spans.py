"""JSON as gold, and as an answer to gold without trees: words pair by position, and spans stay as written."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from scoring.cleaning.read.json.budget import Budget
from scoring.cleaning.read.json.clusters import (
    Entries,
    is_own_format,
    keys_to_convert,
    keys_to_read,
    refuse_if_unread,
)
from scoring.cleaning.read.json.dialects import NO_WORD, Dialects
from scoring.cleaning.read.json.entries import read_entries
from scoring.cleaning.read.json.keys import WORD_KEYS, first_of
from scoring.cleaning.read.json.offsets import report_odd_offsets
from scoring.cleaning.read.json.parts import Part
from scoring.cleaning.repairs import Kind, Log
from scoring.cleaning.source import Source
from scoring.corpus.flat import ZERO
from scoring.corpus.model import Corpus
from scoring.corpus.spans import SpanDocument, WordSpan
from scoring.limits import Limits
from scoring.problems import Findings, Refused, quote, refusal
from scoring.reading import Reading

# A document that tells no sentences is stored in pieces that the CoNLL-U reader takes.
_LONGEST_SENTENCE = 50_000
_FAULTS_OF_GOLD = (Kind.BAD_OFFSETS.code, Kind.REVERSED_OFFSETS.code)
_FLAGS = "In `score` and `check`, flags speak of the answer only, so gold needs the key."


def read_json_gold(
    text: str, findings: Findings, reading: Reading, limits: Limits, *, prediction: bool = False
) -> list[SpanDocument]:
    """Gold's documents, or those of a `prediction` beside it. Nothing is repaired. Raises Refused."""
    log, budget = Log(findings.file, reading), Budget(findings.file, 0, limits, length=len(text))
    try:
        entries = read_entries(text, log, limits, budget, None)
        keys = keys_to_convert(entries, log) if prediction else keys_to_read(entries, log, gold=True)
        parts = _parts(entries, keys, None, log, budget)
    except Refused as refused:
        noted = (
            replace(p, message=f"{p.message} {_FLAGS}") if "`--" in p.message else p for p in refused.problems
        )
        raise Refused(noted) from None
    for (line, entry), part in zip(entries, parts, strict=True):
        if "doc_id" in entry and ZERO in part.forms and entry.get("offsets") != "words":
            message = (
                f"Expected gold without empty nodes, found `##` in {quote(part.name)}. Give gold in CoNLL-U "
                'first, then the answer. If `##` is a word, add `"offsets": "words"` to the object.'
            )
            raise refusal("wrong-format", findings.file, message, line)
    log.close()
    for problem in log.findings.problems():
        if problem.code in _FAULTS_OF_GOLD:
            findings.error(
                problem.code, problem.line, f"Gold is never repaired. In an answer: {problem.message}"
            )
        elif problem.code not in (Kind.JSON_SHAPE.code, Kind.NO_CLUSTERS.code):
            findings.warn(problem.code, problem.line, problem.message)
    findings.refuse_on_error()
    # SpanBERT takes a genre as `doc_key`, and then it names nothing.
    named = len(parts) == 1 or len({part.name for part in parts}) > 1
    return [_document(part, part.name if named else "", with_words=True) for part in parts]


def read_json_answer(
    text: str, findings: Findings, reading: Reading, limits: Limits, reference: Corpus
) -> list[SpanDocument] | None:
    """An answer's documents, or None if it needs the cleaner: it is broken, or has its own words."""
    source, log = Source.of(reference), Log(findings.file, reading)
    budget = Budget(findings.file, len(source.words), limits)
    try:
        entries = read_entries(text, log, limits, budget, None)
    except Refused as refused:
        if refused.problems[0].code == Kind.JSON_SYNTAX.code:
            return None
        raise
    wordless = source.vocabulary == {NO_WORD}
    made = any(is_own_format(entry) or first_of(entry, WORD_KEYS) == "text" for _, entry in entries)
    if made and not wordless and len(entries) != len(source.ids):
        return None
    parts = _parts(entries, keys_to_read(entries, log, gold=False), source, log, budget)
    if not parts or (made and not wordless and not _has_the_words(parts, source)):
        return None
    report_odd_offsets(parts, log.findings)
    log.close()
    for problem in log.findings.problems():
        findings.warn(problem.code, problem.line, problem.message)
    named = len(parts) == 1 or len({part.name for part in parts}) > 1
    names = [part.name * named if part.document is None else source.ids[part.document] for part in parts]
    return [_document(part, name, with_words=not wordless) for part, name in zip(parts, names, strict=True)]


def _parts(
    entries: Entries, keys: Sequence[str], source: Source | None, log: Log, budget: Budget
) -> list[Part]:
    parts = Dialects(source, log, budget, cleaning=False).parts(entries, keys)
    # Where no object can be placed, that is the fault to report.
    placeable = any(part.forms or part.document is not None for part in parts)
    if placeable and not any(part.mentions() for part in parts):
        refuse_if_unread(entries, keys, "", log.findings.file)
    return parts


def _has_the_words(parts: Sequence[Part], source: Source) -> bool:
    """Whether each of the input's documents is there once, word for word, or masked by the input."""
    own = [source.words[words.start : words.stop] for words in source.documents]
    if source.vocabulary <= {"_", "-", "[WORD]"}:
        return sorted(map(len, own)) == sorted(len(part.forms) for part in parts)
    return sorted(own) == sorted(part.forms for part in parts)


def _document(part: Part, name: str, *, with_words: bool) -> SpanDocument:
    count = len(part.forms)
    starts = (
        accumulate(part.lengths, initial=0) if part.lengths else [*range(0, count, _LONGEST_SENTENCE), count]
    )
    sentences = [part.forms[start:stop] for start, stop in pairwise(starts)]
    clusters = {
        f"e{number}": [WordSpan(first, last, part.line) for first, last, _ in cluster]
        for number, cluster in enumerate(part.clusters, 1)
    }
    return SpanDocument(name or None, sentences if with_words and count else None, clusters, part.line)
