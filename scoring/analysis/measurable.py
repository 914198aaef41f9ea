"""What gold has for the narrower scores to measure. Where it has nothing, a perfect answer scores 0 too."""

from dataclasses import dataclass

from scoring.analysis.upos import scorable_tags
from scoring.corpus.model import Corpus
from scoring.metrics.evaluate import has_zero_anaphors


@dataclass(frozen=True, slots=True)
class Measurable:
    zero_anaphors: bool
    # The tags for which `conll_by_upos` keeps any of gold's entities.
    upos_entities: tuple[str, ...]
    upos_mentions: tuple[str, ...]


def measurable(gold: Corpus) -> Measurable:
    return Measurable(has_zero_anaphors(gold), *scorable_tags(gold))
