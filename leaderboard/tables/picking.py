"""Choosing among the runs that a reader may see."""

from collections import Counter

from django.http import Http404

from leaderboard import access
from leaderboard.models.ids import is_id
from leaderboard.results.ranking import Standing
from leaderboard.tables import archives
from leaderboard.tables.board import Board
from leaderboard.times import exact


def get_run(board: Board, number: str) -> Standing:
    """A hidden run is as absent as one that never was."""
    runs = access.visible_runs(board.phase, board.sight).select_related(
        "system__team", "system__track", "result"
    )
    run = runs.filter(pk=number).first() if is_id(number) else None
    if not run or not run.result:
        raise Http404
    return board.standing_of(run, run.result)


def pair(board: Board, a: str, b: str) -> tuple[Standing, Standing] | None:
    """The two named runs. The best other one of the track stands in for each that is not named."""
    chosen = [get_run(board, number) if number else None for number in (a, b)]
    taken = [standing.run.pk for standing in chosen if standing]
    spare = [
        standing for standing in archives.comparable(board) or board.standings if standing.run.pk not in taken
    ]
    first = chosen[0] or (spare.pop(0) if spare else None)
    second = chosen[1] or (spare.pop(0) if spare else None)
    if (alone := first or second) and not (first and second):
        runs = access.visible_runs(board.phase, board.sight).exclude(pk=alone.run.pk)
        earlier = (runs.filter(system__track=board.track) if board.track else runs).last()
        other = get_run(board, str(earlier.pk)) if earlier else None
        first, second = first or other, second or other
    return (first, second) if first and second else None


def run_options(board: Board, counted: list[Standing], *chosen: Standing) -> dict[str, str]:
    """For a list to choose from: these counted runs, then every other run of the chosen systems."""
    options = {str(standing.run.pk): board.label(standing) for standing in counted}
    labels = {standing.system.pk: _label(board, standing) for standing in chosen}
    runs = access.visible_runs(board.phase, board.sight).filter(system__in=labels).reverse()
    for pk, system, submitted_at in runs.values_list("pk", "system_id", "submitted_at"):
        options.setdefault(str(pk), f"{labels[system]}, {exact(submitted_at)}")
    # Two runs of one minute, or of two teams' systems of one name, would read alike.
    uses = Counter(options.values())
    return {pk: f"{label}, run {pk}" if uses[label] > 1 else label for pk, label in options.items()}


def _label(board: Board, standing: Standing) -> str:
    """An address may name a run from outside the chosen track, and the list then says so."""
    track = standing.system.track
    return board.label(standing) + (f" (track {track.name})" if board.track not in (None, track) else "")
