"""Stored gold, inputs and answers as corpora. No database is needed, so job processes may call this."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.conf import settings

from leaderboard.storage import files
from leaderboard.storage.caches import kept
from leaderboard.storage.normal_form import read_checked, write_checked
from leaderboard.storage.scored import StoredAnswer
from scoring.corpus import heads
from scoring.corpus.model import Corpus
from scoring.formats.conllu.reader import read_corpus
from scoring.metrics.evaluate import for_counting
from scoring.problems import Refused
from scoring.settings import ALLOWED_SETTINGS

if TYPE_CHECKING:
    from leaderboard.storage.explanations import Packed


def read(digest: str) -> Corpus:
    """A gold or input file, which is not kept."""
    return read_corpus(files.read_text(digest), "the task's data", limits=settings.FILE_LIMITS)


@kept
def load(digest: str) -> Corpus:
    """A gold or input file, parsed once per process while there is room."""
    return read(digest)


@kept
def load_for_counting(gold: str) -> Corpus:
    return for_counting(read(gold))


def load_answer(stored: StoredAnswer) -> Corpus:
    """A scored answer, exactly as it was scored. Compare it with `heads.gold_for(gold, answer)`."""
    reference = load(stored.input)
    answer = read_checked(files.read_text(stored.text), reference, any_head=stored.move_heads)
    if stored.restored:
        return replace(answer, heads_from=reference)
    return heads.move_heads(answer, reference) if stored.move_heads else answer


def answer_text(stored: StoredAnswer) -> bytes:
    """A scored answer as UTF-8 CoNLL-U, with the input's documents in their order."""
    text = files.read_text(stored.text)
    if not stored.is_as_sent:
        return text
    reference = load(stored.input)
    return write_checked(read_checked(text, reference, any_head=True), reference)


def store_normal_form(stored: StoredAnswer) -> str:
    return files.put_text(answer_text(stored))


def measure(gold: str) -> dict[str, Any] | None:
    """A Dataset's `statistics`. None if this gold cannot be read any more."""
    from scoring.analysis.statistics import corpus_statistics

    try:
        return corpus_statistics(read(gold)).as_dict()
    except Refused:
        return None


def analyse_answer(dataset: str, stored: StoredAnswer) -> tuple[dict[str, Any], "Packed"]:
    """A dataset's part of an Analysis, and its DatasetErrors."""
    from leaderboard.storage.explanations import pack
    from scoring.analysis import analyse
    from scoring.analysis.errors.explanation import explain_answer

    # Analyses are rare, and whole gold is too large to keep for them.
    gold, answer = read(stored.gold), load_answer(stored)
    errors = explain_answer(gold, answer, settings=ALLOWED_SETTINGS[gold.rules], dataset=dataset)
    return analyse(gold, answer).as_dict(), pack(errors)
