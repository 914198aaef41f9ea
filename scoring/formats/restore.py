"""From an answer in another format to CoNLL-U."""

from dataclasses import dataclass

from scoring.cleaning.cleaner import clean
from scoring.corpus.collector import collector_paused
from scoring.corpus.model import Corpus
from scoring.formats import Format
from scoring.formats.conllu.overlay import overlaid
from scoring.limits import DEFAULT_LIMITS, Limits
from scoring.problems import Problem, Repair
from scoring.reading import AS_WRITTEN, Reading


@dataclass(frozen=True, slots=True)
class Restored:
    conllu: str
    problems: tuple[Problem, ...]  # warnings only
    repairs: tuple[Repair, ...]
    touched: float  # the share of words that the cleaner touched, from 0 to 1
    corpus: Corpus  # what reading `conllu` gives


def restore(
    text: str,
    name: str,
    format: Format,
    reference: Corpus,
    *,
    limits: Limits = DEFAULT_LIMITS,
    reading: Reading = AS_WRITTEN,
) -> Restored:
    """Clean an answer, and put its zeros and mentions on the reference's sentences. Raises Refused."""
    with collector_paused():
        cleaned = clean(text, name, format, reference, limits=limits, reading=reading)
        conllu, corpus = overlaid(cleaned.documents, reference, name)
    return Restored(conllu, cleaned.problems, cleaned.repairs, cleaned.touched, corpus)
