"""The JSON format of the 2026 edition, and JSON Lines as e2e-coref and its heirs write it."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from scoring.corpus.flat import FlatDocument
from scoring.corpus.model import Corpus
from scoring.corpus.spans import SpanDocument
from scoring.formats.plaintext import PLAINTEXT_SIGN
from scoring.limits import Limits
from scoring.problems import Findings
from scoring.reading import Ends, Offsets, Reading
from scoring.settings import Rules

if TYPE_CHECKING:
    from scoring.cleaning.repairs import Log
    from scoring.cleaning.source import Source
    from scoring.cleaning.tokens import Written

_OWN_SIGN = re.compile(r'[{,]\s*"(?:tokens|doc_id|clusters_token_offsets)"\s*:')
_OBJECT = r'\{\s*+"[^"\n]{1,200}":'
_FIELD_KEY = r'[{,]\s*"(?:doc_key|document_id|sentences|cased_words|(?:predicted_|span_)?clusters)"\s*:'


def is_json(start: str) -> bool:
    """Whether a file has a known key, or begins with an object that does not wrap plaintext."""
    if _OWN_SIGN.search(start) or re.search(_FIELD_KEY, start):
        return True
    return re.match(rf"\s*+\[?\s*+{_OBJECT}", start) is not None and not PLAINTEXT_SIGN.search(start)


def is_json_lines(start: str) -> bool:
    """Whether a file begins with an object, and not with one of the 2026 edition."""
    return re.match(rf"\s*+{_OBJECT}", start) is not None and is_json(start) and not _OWN_SIGN.search(start)


def read_json_spans(
    text: str, findings: Findings, reading: Reading, limits: Limits, reference: Corpus | None
) -> Sequence[SpanDocument] | None:
    """Gold, or an answer to gold without trees. An answer to CoNLL-U always goes to the cleaner."""
    if reference is not None and reference.rules is Rules.COREFUD:
        return None
    from scoring.cleaning.read.json.spans import read_json_answer, read_json_gold

    if reference is None:
        return read_json_gold(text, findings, reading, limits)
    return read_json_answer(text, findings, reading, limits, reference)


def read_objects(text: str, source: "Source", log: "Log", limits: Limits) -> "Written":
    from scoring.cleaning.read.json.reader import read_json

    return read_json(text, source, log, limits)


def write_json(documents: Iterable[FlatDocument], blind: bool = False) -> str:
    """A list with one document a line. Blind documents have null clusters."""
    lines = (json.dumps(_entry(document, blind), ensure_ascii=False) for document in documents)
    return "[\n" + ",\n".join(lines) + "\n]\n"


def _entry(document: FlatDocument, blind: bool) -> dict[str, object]:
    clusters = list(document.entities.values())
    texts = [[" ".join(document.tokens[first : last + 1]) for first, last in spans] for spans in clusters]
    return {
        "doc_id": document.id,
        "tokens": document.tokens,
        "clusters_token_offsets": None if blind else clusters,
        "clusters_text_mentions": None if blind else texts,
    }


def write_json_lines(documents: Iterable[FlatDocument], blind: bool = False) -> str:
    """One object a line, with e2e-coref's keys. Each says how it counts, so that no reader is in doubt."""
    return "".join(json.dumps(_line(document, blind), ensure_ascii=False) + "\n" for document in documents)


def _line(document: FlatDocument, blind: bool) -> dict[str, object]:
    starts = [0, *document.sentence_starts[1:], len(document.tokens)]
    return {
        "doc_key": document.id,
        "offsets": Offsets.WORDS,
        "ends": Ends.INCLUSIVE,
        "sentences": [document.tokens[start:stop] for start, stop in pairwise(starts)],
        "clusters": [] if blind else list(document.entities.values()),
    }
