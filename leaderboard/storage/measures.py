"""What tables need to know of a dataset's gold. No model is imported, so job processes may use this."""

from dataclasses import asdict
from typing import Any

from scoring.analysis.measurable import measurable
from scoring.analysis.statistics import corpus_statistics
from scoring.corpus.heads import fill_heads, lacks_heads
from scoring.corpus.model import Corpus
from scoring.settings import Rules


def measures(gold: Corpus, public_input: Corpus) -> dict[str, Any]:
    """The values of a Dataset's fields `statistics` and `measurable`."""
    found = asdict(measurable(gold))
    if gold.rules is not Rules.COREFUD:
        found["rules"] = gold.rules.value
    elif lacks_heads(gold):
        # Other heads have other tags.
        found["with_derived_heads"] = asdict(measurable(fill_heads(gold, public_input)))
    return {"statistics": corpus_statistics(gold).as_dict(), "measurable": found}
