"""Which run counts for each system, and the order of systems."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models.fields.json import KeyTransform

from leaderboard.access import Sight, visible_runs
from leaderboard.models import Phase, Result, Run, System, Track
from leaderboard.results.groups import Group, narrowed


class Candidate(NamedTuple):
    run_id: int
    system_id: int
    submitted_at: datetime
    chosen: bool
    result_id: int
    score: float | None


@dataclass(frozen=True, slots=True)
class Standing:
    """A system's row. Baselines and references have no rank, nor has anyone if some scores are hidden."""

    rank: int | None
    system: System
    run: Run
    result: Result
    score: float | None


def standings(
    phase: Phase,
    sight: Sight,
    *,
    track: Track | None = None,
    setting: str = "",
    group: Group | None = None,
    replacing: Mapping[int, Result] | None = None,
) -> list[Standing]:
    """One row a system, best first. `replacing` maps run ids to other results, to preview a rescoring.

    The primary setting on all datasets decides which run counts; `setting` and `group` only change the
    scores and the order.
    """
    counted = counted_runs(phase, sight, replacing=replacing)
    runs = Run.objects.filter(pk__in=[c.run_id for c in counted]).select_related(
        "system__team", "system__track"
    )
    results = Result.objects.in_bulk([c.result_id for c in counted])
    by_run = {c.run_id: results[c.result_id] for c in counted}
    if group:
        by_run = {run: narrowed(result, group) for run, result in by_run.items()}
    rows = [
        (run, by_run[run.pk], conll(by_run[run.pk], setting or phase.task.primary))
        for run in (runs.filter(system__track=track) if track else runs)
    ]
    rows.sort(key=lambda row: (row[2] is None, -(row[2] or 0), row[0].submitted_at, row[0].pk))
    competing = [
        s if sight.all_scores and run.system.kind == System.Kind.ENTRY else None for run, _, s in rows
    ]
    return [
        Standing(rank, run.system, run, result, score)
        for rank, (run, result, score) in zip(ranks(competing), rows, strict=True)
    ]


def ranks(scores: Sequence[float | None]) -> list[int | None]:
    """Competition ranks (1, 1, 3) on unrounded figures, in the order given. None stays unranked."""
    first: dict[float, int] = {}
    for place, score in enumerate(sorted((s for s in scores if s is not None), reverse=True), 1):
        first.setdefault(score, place)
    return [None if score is None else first[score] for score in scores]


def conll(result: Result, setting: str) -> float | None:
    score: float | None = result.scores.get(setting, {}).get("conll")
    return score


def candidates(phase: Phase, sight: Sight) -> list[Candidate]:
    """Every visible run with its primary score, oldest first."""
    primary = KeyTransform("conll", KeyTransform(phase.task.primary, "result__scores"))
    runs = visible_runs(phase, sight).annotate(score=primary)
    return [
        Candidate(*row)
        for row in runs.values_list("id", "system_id", "submitted_at", "chosen", "result_id", "score")
    ]


def counted_runs(
    phase: Phase, sight: Sight, *, replacing: Mapping[int, Result] | None = None
) -> list[Candidate]:
    by_system: dict[int, list[Candidate]] = {}
    for candidate in candidates(phase, sight):
        if replacing and (result := replacing.get(candidate.run_id)):
            candidate = candidate._replace(result_id=result.pk, score=conll(result, phase.task.primary))
        by_system.setdefault(candidate.system_id, []).append(candidate)
    return [_counted(runs, rule=phase.counted) for runs in by_system.values()]


def counted_for_team(phase: Phase, sight: Sight, team_id: int) -> set[int]:
    """The ids of a team's counted runs, as far as telling them gives no hidden score away."""
    if phase.counted == Phase.Counted.BEST and not sight.scores_of(team_id):
        return set()
    return {candidate.run_id for candidate in counted_runs(phase, Sight(team_id=team_id))}


def _counted(runs: Iterable[Candidate], *, rule: str) -> Candidate:
    if rule == Phase.Counted.BEST:
        # Of equal scores, `max` keeps the first: the earliest.
        return max(runs, key=lambda run: run.score or 0)
    return max(
        runs, key=lambda run: (run.chosen and rule == Phase.Counted.CHOSEN, run.submitted_at, run.run_id)
    )
