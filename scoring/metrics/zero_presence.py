"""Whether gold has anything for the zero-anaphor score to measure."""

from scoring.corpus.model import Corpus
from scoring.metrics.evaluate import count
from scoring.settings import SETTINGS


def has_zero_anaphors(gold: Corpus) -> bool:
    """What `Counts.has_zero_anaphors` would say, for a dataset that has no answer to count."""
    return count(gold, gold, settings=SETTINGS[:1], metrics=("zero",)).has_zero_anaphors
