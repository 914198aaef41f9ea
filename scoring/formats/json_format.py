"""The JSON format of the 2026 edition."""

import json
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from scoring.corpus.flat import FlatDocument
from scoring.limits import Limits

if TYPE_CHECKING:
    from scoring.cleaning.repairs import Log
    from scoring.cleaning.source import Source
    from scoring.cleaning.tokens import Written

JSON_SIGN = re.compile(r'[{,]\s*"(?:tokens|doc_id|clusters_token_offsets)"\s*:')


def read_objects(text: str, source: "Source", log: "Log", limits: Limits) -> "Written":
    from scoring.cleaning.read.json_reader import read_json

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
