"""From the bytes of gold or input, in any format that has words of its own, to a corpus."""

from dataclasses import replace

from scoring.corpus.collector import collector_paused
from scoring.corpus.heads import fill_heads
from scoring.corpus.model import Corpus
from scoring.formats import Format
from scoring.formats.compression import unpacked
from scoring.formats.conllu.reader import read_conllu
from scoring.formats.conllu.stanza import with_entities
from scoring.formats.conllu.writer import write_annotation
from scoring.formats.decoding import decode
from scoring.formats.recognition import format_of
from scoring.formats.spans import corpus_of
from scoring.limits import DEFAULT_LIMITS, Limits
from scoring.problems import Findings, refusal
from scoring.reading import AS_WRITTEN, Reading


def read_gold(
    data: bytes, name: str, *, limits: Limits = DEFAULT_LIMITS, reading: Reading = AS_WRITTEN
) -> Corpus:
    """Read gold or input. Its content tells the format, and the format sets the result's `rules`.

    Written as CoNLL-U, the result reads back with the same mentions and rules. Raises Refused.
    """
    text = decode(unpacked(data, name, limits), name)
    format = format_of(text, name)
    findings = Findings(name)
    with collector_paused():
        reader = format.traits.read_spans
        if reader and (documents := reader(text, findings, reading, limits, None)) is not None:
            return corpus_of(documents, findings, limits)
        if format is Format.STANZA:
            corpus = read_conllu(with_entities(text, findings, limits, text.count("\n")), name, limits)
            corpus = read_conllu(write_annotation(fill_heads(corpus, corpus)), name, limits)
            return replace(corpus, problems=findings.problems())
        if Format.CONLLU in (format, format.traits.dialect_of) or not format.recognizes(text):
            return read_conllu(text, name, limits)
    *others, last = (format.label for format in Format if format.can_be_gold)
    message = (
        f"Expected gold or input in {', '.join(others)} or {last}, found {format.label}. "
        "Give that file first, then the answer."
    )
    raise refusal("wrong-format", name, message)
