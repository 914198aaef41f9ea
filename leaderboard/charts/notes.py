"""What a chart's caption says about datasets that a system did not answer."""

from collections.abc import Collection, Sequence

from leaderboard.results.ranking import Standing
from leaderboard.tables.board import Board

# More datasets than this are counted, not named, to keep a caption readable.
_MAX_NAMED = 4


def gaps(board: Board, standings: Sequence[Standing], datasets: Collection[str]) -> list[str]:
    """Why lines break, in a chart of these datasets."""
    lacking = _lacking(board, standings, datasets)
    said = [f"A gap is a dataset without a score: {lacking}."] if lacking else []
    for standing in standings:
        known = {board.score(standing, name, board.metric) is not None for name in datasets}
        if standing.result.citation and known == {True, False}:
            return [*said, "A published system has a gap where no figure was published."]
    return said


def incomplete_averages(board: Board, standings: Sequence[Standing], datasets: Collection[str]) -> list[str]:
    lacking = _lacking(board, standings, datasets)
    return [f"A missing or refused dataset counts 0 in an average: {lacking}."] if lacking else []


def left_out(board: Board, standings: Sequence[Standing]) -> list[str]:
    lacking = _lacking(board, standings, board.dataset_names)
    return [f"A missing or refused dataset is left out: {lacking}."] if lacking else []


def incomplete_runs(count: int) -> list[str]:
    runs = "1 run has" if count == 1 else f"{count} runs have"
    return [f"{runs} a missing or refused dataset, which counts 0 in the average."] if count else []


def _lacking(board: Board, standings: Sequence[Standing], datasets: Collection[str]) -> str:
    """Such as "Stanza (cs_pdt missing, en_gum refused); Baseline (12 datasets missing)"."""
    systems = []
    for standing in standings:
        by_cause: dict[str, list[str]] = {}
        for dataset, cause in sorted(standing.result.unscored.items()):
            if dataset in datasets:
                by_cause.setdefault(cause, []).append(dataset)
        causes = [
            f"{' and '.join(names) if len(names) <= _MAX_NAMED else f'{len(names)} datasets'} {cause}"
            for cause, names in by_cause.items()
        ]
        if causes:
            systems.append(f"{board.label(standing)} ({', '.join(causes)})")
    return "; ".join(systems)
