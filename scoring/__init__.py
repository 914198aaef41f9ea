"""Coreference scoring for CorefUD. The names in `__all__` are the public API; see docs/scoring.md.

>>> report = scoring.score("gold.conllu", "answer.conllu")
>>> report.scores["head"].conll
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scoring.api.comparing import ComparisonReport, compare
    from scoring.api.describing import StatisticsReport, stats
    from scoring.api.explaining import ErrorReport, explain
    from scoring.api.reports import Report, check, score
    from scoring.checking.answers import CheckedAnswer, check_answer
    from scoring.corpus.model import Corpus
    from scoring.formats import Format
    from scoring.formats.conllu.reader import read_corpus
    from scoring.formats.gold import read_gold
    from scoring.metrics.clusters import ClusterScorer, score_clusters
    from scoring.metrics.counts import Counts, Score, Scores, macro_average
    from scoring.metrics.evaluate import count
    from scoring.problems import Problem, Refused, Repair, Severity
    from scoring.reading import Reading
    from scoring.settings import SCORER_VERSION, SETTINGS, Match, Setting, ZeroMatch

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

# A training loop, for one, has no use for the readers of files.
_MODULES = {
    "api.comparing": ("ComparisonReport", "compare"),
    "api.describing": ("StatisticsReport", "stats"),
    "api.explaining": ("ErrorReport", "explain"),
    "api.reports": ("Report", "check", "score"),
    "checking.answers": ("CheckedAnswer", "check_answer"),
    "corpus.model": ("Corpus",),
    "formats": ("Format",),
    "formats.conllu.reader": ("read_corpus",),
    "formats.gold": ("read_gold",),
    "metrics.clusters": ("ClusterScorer", "score_clusters"),
    "metrics.counts": ("Counts", "Score", "Scores", "macro_average"),
    "metrics.evaluate": ("count",),
    "problems": ("Problem", "Refused", "Repair", "Severity"),
    "reading": ("Reading",),
    "settings": ("SCORER_VERSION", "SETTINGS", "Match", "Setting", "ZeroMatch"),
}


def __getattr__(name: str) -> object:
    """Imports a public name on first use, so that `--help` loads no numpy."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
