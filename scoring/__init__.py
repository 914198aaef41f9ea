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
    from scoring.formats import Format
    from scoring.formats.conllu.reader import read_corpus
    from scoring.metrics.counts import Counts, Score, Scores, macro_average
    from scoring.metrics.evaluate import count
    from scoring.problems import Problem, Refused, Repair, Severity
    from scoring.settings import SCORER_VERSION, SETTINGS, Match, Setting, ZeroMatch

__all__ = [
    "SCORER_VERSION",
    "SETTINGS",
    "CheckedAnswer",
    "Corpus",
    "Counts",
    "Format",
    "Match",
    "Problem",
    "Refused",
    "Repair",
    "Report",
    "Score",
    "Scores",
    "Setting",
    "Severity",
    "ZeroMatch",
    "check",
    "check_answer",
    "count",
    "macro_average",
    "read_corpus",
    "score",
]

# The lightest first: a name is imported on first use, so that `--help` and the site's pages load no numpy.
_MODULES = (
    "settings",
    "problems",
    "formats",
    "corpus.model",
    "formats.conllu.reader",
    "checking.answers",
    "metrics.counts",
    "metrics.evaluate",
    "api",
)


def __getattr__(name: str) -> object:
    if name in __all__:
        for module in _MODULES:
            if (value := getattr(import_module(f"{__name__}.{module}"), name, None)) is not None:
                return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
