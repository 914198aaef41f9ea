"""Stored gold, inputs and answers as corpora. No database is needed, so job processes may call this."""

from functools import lru_cache
from typing import Any

from django.conf import settings

from leaderboard import files
from scoring.answers import check_answer
from scoring.corpus import Corpus
from scoring.evaluate import for_counting
from scoring.formats.conllu import read_corpus
from scoring.problems import Refused


def _read(digest: str) -> Corpus:
    return read_corpus(files.read_text(digest), "the task's data", limits=settings.FILE_LIMITS)


# Room for the gold and the input of one large phase.
@lru_cache(maxsize=64)
def load(digest: str) -> Corpus:
    """A gold or input file, parsed once per process."""
    return _read(digest)


@lru_cache(maxsize=64)
def load_for_counting(gold: str) -> Corpus:
    return for_counting(_read(gold))


def load_answer(digest: str, *, input_digest: str, move_heads: bool) -> Corpus:
    """A scored answer (`DatasetResult.answer`), exactly as it was scored."""
    checked = check_answer(
        files.read_text(digest),
        "answer.conllu",
        load(input_digest),
        move_heads=move_heads,
        limits=settings.FILE_LIMITS,
    )
    if checked.corpus is None:
        raise Refused(checked.problems)
    return checked.corpus


def analyse_dataset(gold: str, input_digest: str, answer: str, move_heads: bool) -> dict[str, Any]:
    from scoring.analysis import analyse

    predicted = load_answer(answer, input_digest=input_digest, move_heads=move_heads)
    # Analyses are rare, and whole gold is too large to keep for them.
    return analyse(_read(gold), predicted).as_dict()
