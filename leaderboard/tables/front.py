"""What a task's front page says of its data and its leaders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from leaderboard import access
from leaderboard.access import Sight
from leaderboard.models import Phase, System
from leaderboard.organizing import labels
from leaderboard.results import caching, ranking
from leaderboard.results.ranking import Standing
from leaderboard.tables import rows
from leaderboard.tables.board import Board
from scoring.tables.table import Column, Mark, display

PLACES = 3
# Ties can put any number of systems in the first places.
MOST_LEADERS = 6
MOST_BASELINES = 2


class Leader(NamedTuple):
    # Within the track. A baseline has none.
    rank: int | None
    name: str
    team: str
    page: str
    score: str
    marks: tuple[Mark, ...]


class Podium(NamedTuple):
    track: str
    slug: str
    ranked: int
    leaders: list[Leader]


class Leaders(NamedTuple):
    phase: Phase
    # No later phase and no later upload can change them.
    final: bool
    podiums: list[Podium]

    @property
    def ranked(self) -> int:
        return sum(podium.ranked for podium in self.podiums)


class Size(NamedTuple):
    """Only what the input shows too. Counts of mentions would describe a secret gold."""

    documents: int
    words: int


class ListedDataset(NamedTuple):
    name: str
    label: str
    language: str
    licences: list[str]
    # One for each of `Data.phases`, and None where that phase lacks the dataset.
    sizes: list[Size | None]


@dataclass(frozen=True, slots=True)
class Data:
    # Those with sizes to show.
    phases: list[Phase]
    corpora: list[ListedDataset]

    @property
    def languages(self) -> list[str]:
        return sorted({corpus.language for corpus in self.corpora} - {""})

    @property
    def has_licences(self) -> bool:
        return any(corpus.licences for corpus in self.corpora)

    @property
    def totals(self) -> list[Size]:
        by_phase = zip(*(corpus.sizes for corpus in self.corpora), strict=True)
        return [Size(*map(sum, zip(*filter(None, sizes), strict=True))) for sizes in by_phase]


def data(sights: Mapping[Phase, Sight]) -> Data:
    """The datasets of the phases whose data is in sight, each name once."""
    # A post-evaluation phase repeats its source.
    shown = [phase for phase, sight in sights.items() if sight.data and not phase.source_id]
    stored = {phase: _corpora(phase) for phase in shown}
    sized = [phase for phase in shown if any(corpus.sizes for corpus in stored[phase].values())]

    def merged(name: str) -> ListedDataset:
        parts = {phase: found[name] for phase, found in stored.items() if name in found}
        licences = dict.fromkeys(licence for part in parts.values() for licence in part.licences)
        sizes = [next(iter(parts[phase].sizes), None) if phase in parts else None for phase in sized]
        return next(iter(parts.values()))._replace(licences=list(licences), sizes=sizes)

    return Data(sized, [merged(name) for name in sorted({n for found in stored.values() for n in found})])


def _corpora(phase: Phase) -> dict[str, ListedDataset]:
    fields = ("name", "gold", "label", "language", "licence", "statistics__documents", "statistics__words")
    found = {}
    for name, gold, label, language, licence, documents, words in phase.datasets.values_list(*fields):
        if not gold:
            # Published figures bring only names, so nobody was asked for these.
            label = labels.guess_label(name) if label in ("", name) else label
            language = language or labels.guess_language(name)
        found[name] = ListedDataset(
            name,
            label if label != name else "",
            labels.language_name(language),
            [licence] if licence else [],
            [] if words is None else [Size(documents, words)],
        )
    return found


def leaders(phases: Sequence[Phase]) -> Leaders | None:
    """Of the last phase in which the public sees ranks. Organizers get the same: they show this page around.

    Runs made after the evaluation do not displace its winners.
    """
    official = [phase for phase in phases if not phase.source_id]
    for phase in reversed(official):
        board = Board(phase, access.team_sight(None, phase), phase.task.primary)
        if board.sight.all_scores and (podiums := _podiums(board)):
            final = phase == official[-1] and (phase.is_published or phase.task.archived)
            return Leaders(phase, final, podiums)
    return None


def _podiums(board: Board) -> list[Podium]:
    def build() -> list[Podium]:
        made = []
        for track in board.phase.task.tracks.all():
            own = [standing for standing in board.standings if standing.system.track_id == track.pk]
            ranked = [standing for standing in own if standing.rank]
            ranks = ranking.ranks([standing.score if standing.rank else None for standing in own])
            first = [s for s, rank in zip(own, ranks, strict=True) if rank and rank <= PLACES]
            baselines = [s for s in own if s.system.kind == System.Kind.BASELINE and s.score is not None]
            kept = first[:MOST_LEADERS] + baselines[:MOST_BASELINES]
            shown = [_leader(board, s, rank) for s, rank in zip(own, ranks, strict=True) if s in kept]
            if ranked:
                made.append(Podium(track.name, track.slug, len(ranked), shown))
        return made

    return caching.remember(board.phase, board.sight, "podiums", build)


def _leader(board: Board, standing: Standing, rank: int | None) -> Leader:
    system = standing.system
    return Leader(
        rank,
        system.name,
        system.team.name if system.team else "",
        rows.page_of(board, system),
        display(rows.average_cell(board, standing), Column("average", "Average")),
        tuple(mark for mark in rows.marks(board, standing) if mark is not Mark.PUBLISHED),
    )
