"""How far the ranking can be trusted: intervals, paired tests, and ranks with a dataset left out."""

from collections import defaultdict
from collections.abc import Sequence
from math import fsum

from leaderboard import ranking
from leaderboard.models import DatasetResult
from leaderboard.ranking import Standing
from leaderboard.tables import rows
from leaderboard.tables.board import Board
from leaderboard.tables.table import Cell, Column, Mark, Row, Section, Style, Table
from scoring.analysis.resampling import ALPHA, MIN_DOCUMENTS, Resampling, resample
from scoring.counts import Counts
from scoring.settings import Setting

RESAMPLES = 1000
METHOD = f"{RESAMPLES:,} seeded resamples of the documents within each dataset"
# The number of pairs grows with the square, and a wider matrix cannot be read.
MAX_PAIRED = 20


def resampled(board: Board, standings: Sequence[Standing]) -> Resampling[int]:
    """Its systems are known by their results' ids."""
    counts: defaultdict[int, dict[str, Counts]] = defaultdict(dict)
    stored = DatasetResult.objects.filter(result__in=[standing.result for standing in standings])
    for result, dataset, data in stored.values_list("result_id", "dataset", "counts"):
        counts[result][dataset] = Counts.from_bytes(bytes(data))
    systems = {standing.result.pk: counts[standing.result.pk] for standing in standings}
    names = sorted(board.signature.gold)
    return resample(systems, names, setting=Setting.parse(board.setting), resamples=RESAMPLES)


def too_few_documents(resampling: Resampling[int]) -> list[str]:
    small = ", ".join(f"{name} ({size})" for name, size in resampling.small_datasets.items())
    warning = f"Too few documents (under {MIN_DOCUMENTS}) for reliable intervals and tests: {small}."
    return [warning] if small else []


def intervals(board: Board) -> Table:
    standings = _comparable(board)
    resampling = resampled(board, standings)
    # Only a reader of all scores sees ranks, so only for such a reader is there a leader.
    leader = next((standing for standing in standings if standing.rank == 1), None)
    columns = [Column("average", "Average", primary=True), *interval_columns()]
    if leader:
        group = "Against the leader"
        columns += [Column("difference", "Difference", group=group), Column("p", "p", digits=3, group=group)]

    def row(standing: Standing) -> Row:
        interval = resampling.interval(standing.result.pk)
        cells = [Cell(standing.score), Cell(interval.low), Cell(interval.high)]
        if not leader or standing is leader:
            return rows.system_row(board, standing, cells + [Cell()] * (len(columns) - len(cells)))
        difference = resampling.difference(standing.result.pk, leader.result.pk)
        cells += [Cell(difference.value), Cell(difference.p_value)]
        return rows.system_row(
            board, standing, cells, *([Mark.LEADING] if difference.p_value >= ALPHA else [])
        )

    caption = f"Macro-averaged CoNLL F1 ({board.setting_label}) with its 95% interval, from {METHOD}."
    if leader:
        caption += f" Each system is tested against the leader, {board.label(leader)} (paired, two-sided)."
    notes = (*too_few_documents(resampling), *_left_out(board, standings))
    section = Section(tuple(map(row, standings)))
    return Table(caption, (*rows.SYSTEM_COLUMNS, *columns), (section,), notes, _why_empty(board))


def interval_columns() -> list[Column]:
    return [Column("low", "From", group="95% interval"), Column("high", "To", group="95% interval")]


def pairwise(board: Board) -> Table:
    comparable = _comparable(board)
    standings = comparable[:MAX_PAIRED]
    resampling = resampled(board, standings)
    p_values = resampling.p_values()

    def row(number: int, standing: Standing) -> Row:
        found = (p_values.get((standing.result.pk, other.result.pk)) for other in standings)
        made = rows.system_row(board, standing, (Cell(p, best=p is not None and p < ALPHA) for p in found))
        return Row((Cell(_letter(number)), *made.cells), made.marks, made.team_id)

    notes = [*too_few_documents(resampling), *_left_out(board, comparable)]
    if len(comparable) > MAX_PAIRED:
        notes.append(f"Only the best {MAX_PAIRED} systems are shown. The comparison page tests any two.")
    return Table(
        f"Two-sided p-values of the paired test between every two systems' macro-averages "
        f"({board.setting_label}), from {METHOD}. Those under {ALPHA} are in bold. "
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
    # Sums rank as averages do.
    with_all = ranking.ranks([fsum(scores) for _, scores in complete])
    without = [
        ranking.ranks([fsum(scores[:place] + scores[place + 1 :]) for _, scores in complete])
        for place in range(len(names))
    ]
    made = [
        rows.system_row(board, standing, [Cell(rank), *(Cell(other, best=other != rank) for other in others)])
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
        tuple(rows.sources(standing for standing, _ in complete)),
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
