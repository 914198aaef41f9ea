"""How far the ranking can be trusted: intervals, paired tests, and ranks with a dataset left out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import fsum

from leaderboard.models import DatasetResult
from leaderboard.results import ranking
from leaderboard.results.ranking import Standing
from leaderboard.tables import rows
from leaderboard.tables.board import Board
from scoring.analysis.randomization import ALPHA, p_digits
from scoring.analysis.resampling import RESAMPLES, Resampling, resample
from scoring.metrics.counts import Counts
from scoring.settings import Setting
from scoring.tables import verdict
from scoring.tables.differences import TEST, difference_cells, interval_columns, too_few_documents
from scoring.tables.table import Cell, Column, Mark, Row, Section, Style, Table

METHOD = f"{RESAMPLES:,} seeded resamples of the documents within each dataset"
# The number of pairs grows with the square, and a wider matrix cannot be read.
MAX_PAIRED = 20


def resampled(board: Board, standings: Sequence[Standing]) -> Resampling[int]:
    """Its systems are known by their results' ids."""
    counts: defaultdict[int, dict[str, Counts]] = defaultdict(dict)
    names = board.with_gold
    stored = DatasetResult.objects.filter(result__in=[s.result for s in standings], dataset__in=names)
    for result, dataset, data in stored.values_list("result_id", "dataset", "counts"):
        counts[result][dataset] = Counts.from_bytes(bytes(data))
    systems = {standing.result.pk: counts[standing.result.pk] for standing in standings}
    return resample(systems, names, setting=Setting.parse(board.setting))


def intervals(board: Board) -> Table:
    standings = _comparable(board)
    resampling = resampled(board, standings)
    # Only a reader of all scores sees ranks, so only for such a reader is there a leader.
    leader = next((standing for standing in standings if standing.rank == 1), None)
    columns = [Column("average", "Average", primary=True), *interval_columns()]
    if leader:
        group = "Against the leader"
        columns += [
            Column("difference", "Difference", group=group),
            Column("difference low", "From", group=group, appended=True),
            Column("difference high", "To", group=group, appended=True),
            Column("p", "p", digits=3, group=group),
        ]

    def row(standing: Standing) -> Row:
        interval = resampling.interval(standing.result.pk)
        cells = [Cell(standing.score), Cell(interval.low), Cell(interval.high)]
        if not leader or standing is leader:
            return rows.system_row(board, standing, cells + [Cell()] * (len(columns) - len(cells)))
        test = resampling.difference(standing.result.pk, leader.result.pk)
        cells += difference_cells(interval.value - resampling.interval(leader.result.pk).value, test)
        return rows.system_row(
            board, standing, cells, *([Mark.LEADING] if test and not test.significant else [])
        )

    caption = f"Macro-averaged CoNLL F1 ({board.setting_label}) with its 95% interval, from {METHOD}."
    notes = [*too_few_documents(resampling), *_left_out(board, standings)]
    if 1 in resampling.small_datasets.values():
        notes.append(
            "A dataset of one document cannot be resampled, and adds no width to an average's interval."
        )
    if leader:
        caption += (
            f" The difference from the leader, {board.label(leader)}, has its 95% interval and two-sided "
            f"p-value from {TEST}; bold is p < {ALPHA}."
        )
        notes += filter(None, (_untested(board, resampling, standing, leader) for standing in standings))
    section = Section(tuple(map(row, standings)))
    return Table(caption, (*rows.SYSTEM_COLUMNS, *columns), (section,), tuple(notes), _why_empty(board))


def _untested(board: Board, resampling: Resampling[int], standing: Standing, leader: Standing) -> str:
    """Why a system has no test against the leader, and how the two compare where both answered."""
    if standing.result.unscored.keys() == leader.result.unscored.keys():
        return ""
    name = board.label(standing)
    absent = verdict.absences({name: standing.result.unscored, "the leader": leader.result.unscored})
    note = f"{name} is not tested against the leader: {absent}."
    shared = sorted({*board.with_gold} - {*standing.result.unscored, *leader.result.unscored})
    if shared and (test := resampling.difference(standing.result.pk, leader.result.pk, *shared)):
        note += (
            f" On {verdict.both_answered(len(shared))}, the difference is "
            f"{verdict.number(test.value, test.digits)} "
            f"(95% interval {verdict.bounds(test)}, {verdict.p(test)})."
        )
    return note


def pairwise(board: Board) -> Table:
    comparable = _comparable(board)
    standings = comparable[:MAX_PAIRED]
    resampling = resampled(board, standings)
    p_values = resampling.p_values()

    def row(number: int, standing: Standing) -> Row:
        found = (p_values.get((standing.result.pk, other.result.pk)) for other in standings)
        cells = (Cell() if p is None else Cell(p, best=p < ALPHA, digits=p_digits(p)) for p in found)
        made = rows.system_row(board, standing, cells)
        return replace(made, cells=(Cell(_letter(number)), *made.cells))

    notes = [*too_few_documents(resampling), *_left_out(board, comparable)]
    if len(p_values) < len(standings) * (len(standings) - 1):
        notes.append(
            "Two systems are not tested where one has no result on a dataset that the other answered. "
            "The comparison page tests them on the datasets that both answered."
        )
    if len(comparable) > MAX_PAIRED:
        notes.append(f"Only the best {MAX_PAIRED} systems are shown. The comparison page tests any two.")
    return Table(
        f"Two-sided p-values of the difference between every two systems' macro-averages "
        f"({board.setting_label}), from {TEST}. Those under {ALPHA} are in bold. "
        "They are not adjusted for the number of comparisons.",
        (
            Column("letter", "", Style.RANK),
            *rows.SYSTEM_COLUMNS,
            *(Column(_letter(number), _letter(number), digits=3) for number in range(len(standings))),
        ),
        (Section(tuple(row(*numbered) for numbered in enumerate(standings))),),
        tuple(notes),
        _why_empty(board),
    )


def leave_one_out(board: Board) -> Table:
    names = board.dataset_names
    known = [
        (s, [board.score(s, name) for name in names]) for s in board.standings if s.rank and len(names) > 1
    ]
    complete = [(s, [score or 0.0 for score in scores]) for s, scores in known if None not in scores]
    # Sums rank as averages do. Rounding keeps a tie of published decimals, which floats hold inexactly.
    with_all = ranking.ranks([round(fsum(scores), 9) for _, scores in complete])
    without = [
        ranking.ranks([round(fsum(scores[:place] + scores[place + 1 :]), 9) for _, scores in complete])
        for place in range(len(names))
    ]
    made = [
        rows.system_row(
            board,
            standing,
            [Cell(rank), *(Cell(other, best=other != rank) for other in others)],
            derived=True,
        )
        for (standing, _), rank, *others in zip(complete, with_all, *without, strict=True)
    ]
    if not board.standings:
        why_empty = board.why_empty
    elif not board.sight.all_scores:
        why_empty = "Ranks are hidden until the results are published."
    else:
        why_empty = "This needs two datasets, and a ranked system with a score on each."
    return Table(
        f"Ranks by macro-averaged CoNLL F1 ({board.setting_label}) when one dataset is left out. "
        "A rank that changes is in bold.",
        (
            *rows.SYSTEM_COLUMNS,
            Column("all", "All datasets", digits=0, primary=True),
            *(Column(name, name, digits=0) for name in names),
        ),
        (Section(tuple(made)),),
        tuple(rows.sources((standing for standing, _ in complete), derived="The ranks")),
        why_empty,
    )


def _letter(number: int) -> str:
    """Numbers would read as ranks."""
    return chr(ord("A") + number)


def _comparable(board: Board) -> list[Standing]:
    return [standing for standing in board.computed if not board.is_stale(standing)]


def _left_out(board: Board, shown: Sequence[Standing]) -> list[str]:
    note = "Published figures and stale results are left out: they have no counts for the present documents."
    return [note] if len(shown) < len(board.standings) else []


def _why_empty(board: Board) -> str:
    return "These results are stale and await rescoring." if board.computed else board.why_none_computed
