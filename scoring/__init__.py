"""Coreference scoring for CorefUD. The names in `__all__` are the public API; see docs/scoring.md.

>>> report = scoring.score("gold.conllu", "answer.conllu")
>>> report.scores["head"].conll
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scoring.api import Report, check, score
    from scoring.checking.answers import CheckedAnswer, check_answer
    from scoring.corpus.model import Corpus
    from scoring.explaining import ErrorReport, explain
    from scoring.formats import Format
    from scoring.formats.conllu.reader import read_corpus
    from scoring.formats.gold import read_gold
    from scoring.metrics.clusters import ClusterScorer, score_clusters
    from scoring.metrics.counts import Counts, Score, Scores, macro_average
    from scoring.metrics.evaluate import count
    from scoring.problems import Problem, Refused, Repair, Severity
    from scoring.reading import Reading
    from scoring.settings import SCORER_VERSION, SETTINGS, Match, Setting, ZeroMatch
    from scoring.studies.comparing import ComparisonReport, compare
    from scoring.studies.describing import StatisticsReport, stats

__all__ = [
    "SCORER_VERSION",
    "SETTINGS",
    "CheckedAnswer",
    "ClusterScorer",
    "ComparisonReport",
    "Corpus",
    "Counts",
    "ErrorReport",
    "Format",
    "Match",
    "Problem",
    "Reading",
    "Refused",
    "Repair",
    "Report",
    "Score",
    "Scores",
    "Setting",
    "Severity",
    "StatisticsReport",
    "ZeroMatch",
    "check",
    "check_answer",
    "compare",
    "count",
    "explain",
    "macro_average",
    "read_corpus",
    "read_gold",
    "score",
    "score_clusters",
    "stats",
]

# The names that `scoring.api` lacks. A training loop, for one, has no use for the readers of files.
_MODULES = {
    "ClusterScorer": "scoring.metrics.clusters",
    "score_clusters": "scoring.metrics.clusters",
    "ErrorReport": "scoring.explaining",
    "explain": "scoring.explaining",
    "ComparisonReport": "scoring.studies.comparing",
    "compare": "scoring.studies.comparing",
    "StatisticsReport": "scoring.studies.describing",
    "stats": "scoring.studies.describing",
}


def __getattr__(name: str) -> object:
    """Imports a public name on first use, so that `--help` loads no numpy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES.get(name, "scoring.api")), name)
