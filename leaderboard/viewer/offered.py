"""Which runs and datasets the viewer may show."""

from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Result
from leaderboard.results.ranking import Standing
from leaderboard.tables.board import Board

ABSENCES = {
    "missing": "This run has no answer to {}: the upload held no file for it. It counts 0.",
    "refused": "This run has no answer to {}: its file was refused. It counts 0.",
    "stale": "This run was not scored on the present {}. It awaits rescoring.",
}


def absences(board: Board, result: Result) -> dict[str, str]:
    """Each present dataset, with "" if the result's answer to it can be shown, else a key of ABSENCES."""
    signed = result.signed.get("gold", {})
    # A stale result's gold may be a file that was never meant to be public.
    return {
        name: result.unscored.get(name, "") if signed.get(name) == gold else "stale"
        for name, gold in sorted(board.signature.gold.items())
    }


def can_show(board: Board, standing: Standing) -> bool:
    return "" in absences(board, standing.result).values()


def pick_dataset(board: Board, standing: Standing, asked: str) -> str:
    """The dataset asked for, or else the first that the run answers. Raises Conflict and Invalid."""
    if not can_show(board, standing):
        raise Conflict(
            "This run has no answer to the present data: its figures are published ones, or stale."
        )
    datasets = absences(board, standing.result)
    if asked and asked not in datasets:
        known = ", ".join(datasets)
        raise Invalid(f"There is no dataset {asked[:50]!r}. Choose from: {known}.", field="dataset")
    return asked or next(name for name, absence in datasets.items() if not absence)
