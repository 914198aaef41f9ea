"""The slow analyses behind some tables: waiting for a worker's, or making them in this process."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db import transaction

from leaderboard import models
from leaderboard.results import analyses
from leaderboard.results.ranking import Standing
from leaderboard.results.recording import stored_answers
from leaderboard.storage import corpora, ranges
from leaderboard.tables.board import Board
from scoring.analysis import ANALYSIS_VERSION, Analysis
from scoring.tables.table import Mark

Status = models.Analysis.Status


class Pending(Exception):
    """Analyses have been asked for and are not made yet."""


class Analysed(NamedTuple):
    standing: Standing
    # None if the analysis failed.
    datasets: Mapping[str, Analysis] | None

    @property
    def marks(self) -> tuple[Mark, ...]:
        return (Mark.UNANALYSED,) if self.datasets is None else ()


def analysed(board: Board) -> list[Analysed]:
    """Each computed system's analyses, best first. If any is lacking, asks for it and raises Pending."""
    return analysed_runs(board, board.computed)


def analysed_runs(board: Board, standings: Sequence[Standing]) -> list[Analysed]:
    """The same for any computed runs."""
    results = [standing.result for standing in standings]
    stored = analyses.request(results)
    if outdated := [analysis.pk for analysis in stored.values() if _is_outdated(analysis)]:
        models.Analysis.objects.filter(pk__in=outdated).delete()
        stored = analyses.request(results)
    if waiting := sum(analysis.status == Status.WAITING for analysis in stored.values()):
        raise Pending(
            f"The analyses are being made: {len(stored) - waiting} of {len(stored)} systems are done."
        )
    return [Analysed(standing, _read(stored[standing.result.pk], board)) for standing in standings]


def failed(board: Board) -> list[str]:
    """The systems whose analysis failed."""
    failures = models.Analysis.objects.filter(status=Status.FAILED, result__run__phase=board.phase)
    results = set(failures.values_list("result_id", flat=True))
    return [board.label(standing) for standing in board.computed if standing.result.pk in results]


def make_now(board: Board, progress: Callable[[str], object] = lambda name: None) -> None:
    """Make the analyses that are lacking, waiting or failed, and measure gold's range, without a worker."""
    board = replace(board, group=None)
    for gold in ranges.golds(ranges.unmeasured().filter(phase=board.phase)):
        statistics = corpora.measure(gold)
        with transaction.atomic():
            ranges.note(gold, statistics)
    for standing in board.computed:
        result = standing.result
        kept = models.Analysis.objects.filter(result=result, status=Status.READY).first()
        if kept and not _is_outdated(kept):
            continue
        progress(board.label(standing))
        answers = stored_answers(result).items()
        analyses.store(result, {name: corpora.analyse_answer(name, stored) for name, stored in answers})


def _is_outdated(analysis: models.Analysis) -> bool:
    # One of a later version stays: asking again would only get it back from the same worker.
    return any(data["version"] < ANALYSIS_VERSION for data in analysis.datasets.values())


def _read(analysis: models.Analysis, board: Board) -> dict[str, Analysis] | None:
    if analysis.status == Status.FAILED or any(
        d["version"] > ANALYSIS_VERSION for d in analysis.datasets.values()
    ):
        return None
    return {name: Analysis.from_dict(data) for name, data in analysis.datasets.items() if board.has(name)}
