"""What the findings paper reports beyond the scores: statistics, scores by UPOS, empty nodes."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from scoring.analysis.distances import Links, links_by_distance
from scoring.analysis.empty_nodes import EmptyNodeScores, score_empty_nodes
from scoring.analysis.statistics import Statistics, corpus_statistics
from scoring.analysis.upos import UposScores, conll_by_upos
from scoring.corpus.heads import gold_for
from scoring.corpus.model import Corpus
from scoring.settings import ALLOWED_SETTINGS

# Raise it when a figure or a stored shape changes, also in `errors`: kept analyses are then computed again.
ANALYSIS_VERSION = 3


@dataclass(frozen=True, slots=True)
class Analysis:
    """One answer on one dataset."""

    statistics: Statistics
    upos: UposScores
    empty_nodes: EmptyNodeScores
    links: Links

    def as_dict(self) -> dict[str, Any]:
        return {
            "version": ANALYSIS_VERSION,
            "statistics": self.statistics.as_dict(),
            "upos": asdict(self.upos),
            "empty_nodes": asdict(self.empty_nodes),
            "links": asdict(self.links),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        if data.get("version") != ANALYSIS_VERSION:
            raise ValueError(
                f"Expected an analysis of version {ANALYSIS_VERSION}, found {data.get('version')}."
            )
        return cls(
            Statistics.from_dict(data["statistics"]),
            UposScores(**data["upos"]),
            EmptyNodeScores(**data["empty_nodes"]),
            Links.from_dict(data["links"]),
        )


def analyse(gold: Corpus, answer: Corpus) -> Analysis:
    """Analyse an answer that has passed its check, so that its documents and words are gold's."""
    gold = gold_for(gold, answer)
    return Analysis(
        corpus_statistics(answer, fallback=gold),
        conll_by_upos(gold, answer),
        score_empty_nodes(gold, answer),
        links_by_distance(gold, answer, ALLOWED_SETTINGS[gold.rules][0]),
    )
