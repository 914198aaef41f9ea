"""Stored gold, inputs and answers as corpora. No database is needed, so job processes may call this."""

from functools import lru_cache

from django.conf import settings

from leaderboard import files
from scoring.answers import check_answer
from scoring.corpus import Corpus
from scoring.formats.conllu import read_corpus
from scoring.problems import Refused


# Room for the gold and the input of one large phase.
@lru_cache(maxsize=64)
def load(digest: str) -> Corpus:
    """A gold or input file, parsed once per process."""
    return read_corpus(files.read_text(digest), "the task's data", limits=settings.FILE_LIMITS)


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
