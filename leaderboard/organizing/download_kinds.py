"""The downloads that the site makes from a phase's data. No model is imported: job processes use this."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import BinaryIO, cast

from django.core.files import File

from leaderboard.storage import files
from scoring.formats import Format
from scoring.inputs.zips import write_zip
from scoring.settings import Rules

# Twice as fast as zlib's usual 6, for zips a sixth larger.
_LEVEL = 3


@dataclass(frozen=True, slots=True)
class Kind:
    slug: str
    title: str
    # Which of a dataset's texts it holds: gold, the input, or one that `Dataset.prepared` names.
    part: str
    extension: str = ".conllu"

    @property
    def holds_gold(self) -> bool:
        return self.part.startswith("gold")

    def title_under(self, rules: Rules) -> str:
        return self.title if rules is Rules.COREFUD else self.title.replace("zeros and ", "")

    def member(self, file_name: str) -> str:
        return file_name.rpartition(".")[0] + self.extension


BASELINE = Kind("baseline", "Starting point: the rule-based baseline's zeros and coreference", "baseline")
INPUTS = (
    Kind("input", "Input in CoNLL-U: predict zeros and coreference from scratch", "input"),
    Kind("input-text", "Input in plaintext", "text", ".txt"),
    Kind("input-json", "Input in JSON", "json", ".json"),
)
# Only for gold in CoNLL-2012 or JSON. No slug that is made from an organizer's title has two hyphens.
SPAN_KINDS = {
    Kind("input--conll2012", "Input in CoNLL-2012", "conll2012", ".conll"): Format.CONLL2012,
    Kind("input--jsonl", "Input in JSON Lines", "jsonl", ".jsonl"): Format.JSONL,
    Kind("gold--conll2012", "Gold in CoNLL-2012", "gold_conll2012", ".conll"): Format.CONLL2012,
    Kind("gold--jsonl", "Gold in JSON Lines", "gold_jsonl", ".jsonl"): Format.JSONL,
}
KINDS = (
    *INPUTS,
    Kind("baseline-zeros", "Starting point: the rule-based baseline's zeros", "baseline_zeros"),
    BASELINE,
    Kind("gold", "Gold in CoNLL-U", "gold"),
    *SPAN_KINDS,
)
GENERATED = tuple(kind.slug for kind in KINDS)


def pack(members: Sequence[tuple[str, str]]) -> tuple[str, int]:
    """Store a zip of stored texts, given as (name, digest). Returns the zip's digest and size."""
    with tempfile.TemporaryFile() as file:
        texts = ((name, files.read_text(digest)) for name, digest in members)
        write_zip(cast(BinaryIO, file), texts, level=_LEVEL)
        size = file.tell()
        return files.put_blob(File(file, "download.zip")), size
