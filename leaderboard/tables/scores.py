"""The tables of stored scores: the leaderboard, and Tables 6 to 9 of the findings."""

from collections.abc import Iterator
from dataclasses import replace

from leaderboard import ranking
from leaderboard.models import DatasetResult, System
from leaderboard.ranking import Standing
from leaderboard.tables import rows
from leaderboard.tables.board import MEASURE_LABELS, METRIC_LABELS, Board
from leaderboard.tables.table import Cell, Column, Row, Section, Style, Table
from scoring.counts import PARTS, Counts
from scoring.settings import Match, Setting

SECONDARY_METRICS = ("muc", "bcub", "ceafe", "blanc", "lea", "mor")


def leaderboard(board: Board) -> Table:
    has_teams = any(standing.system.team for standing in board.standings)
    columns = (
        Column("rank", "#", Style.RANK if board.sight.all_scores else Style.DATA, digits=0),
        Column("system", "System", Style.NAME),
        # Beside the name, where a phone shows it without scrolling.
        Column("average", "Average", primary=True),
        Column("team", "Team", Style.TEXT if has_teams else Style.DATA),
        Column("track", "Track", Style.DATA if board.track else Style.TEXT),
        *(Column(name, name) for name in board.dataset_names),
    )

    def row(standing: Standing) -> Row:
        system = standing.system
        cells = (
            Cell(standing.rank),
            Cell(system.name, link=system.url),
            Cell(standing.score),
            Cell(system.team.name if system.team else None),
            Cell(system.track.name),
            *(rows.dataset_cell(board, standing, name) for name in board.dataset_names),
        )
        return Row(cells, rows.marks(board, standing), system.team_id)

    made = rows.as_published([row(standing) for standing in board.standings], columns)
    made = rows.with_best(
        board, made, [p for p, column in enumerate(columns) if column.style is Style.NUMBER]
    )
    sections = rows.references_last(made)
    caption = f"CoNLL F1 ({board.setting_label}): the macro-average over datasets, and each dataset."
    return Table(caption, columns, sections, tuple(rows.sources(board.standings)), board.why_empty)


def main(board: Board) -> Table:
    first = Setting.parse(board.setting)
    others = [replace(first, match=match) for match in Match if match is not first.match]
    others.append(replace(first, singletons=not first.singletons))
    columns = [*rows.SYSTEM_COLUMNS, replace(_setting_column(first), primary=True)]
    for setting in others:
        column = _setting_column(setting)
        columns += [column, Column(f"{column.key} difference", "", Style.DIFFERENCE, group=column.group)]

    def cells(standing: Standing) -> Iterator[Cell]:
        yield Cell(standing.score)
        for setting in others:
            score = ranking.conll(standing.result, setting.name)
            yield Cell(score)
            yield Cell(None if score is None or standing.score is None else score - standing.score)

    def section(title: str, standings: list[Standing]) -> Section:
        made = [rows.system_row(board, standing, cells(standing)) for standing in standings]
        places = [place for place, column in enumerate(columns) if column.style is Style.NUMBER]
        return Section(tuple(rows.with_best(board, made, places)), title)

    sections = [
        section(track.name, [s for s in board.standings if s.system.track == track and not _is_reference(s)])
        for track in board.phase.task.tracks.all()
    ]
    sections.append(section(rows.REFERENCES, [s for s in board.standings if _is_reference(s)]))
    caption = (
        f"CoNLL F1, macro-averaged over datasets and ordered by {board.setting_label}. "
        "Differences from that setting are in parentheses."
    )
    if board.sight.all_scores:
        caption += " The best score of each column in each track is in bold."
    return Table(
        caption, tuple(columns), tuple(sections), tuple(rows.sources(board.standings)), board.why_empty
    )


def metrics(board: Board) -> Table:
    return rows.score_table(
        board,
        f"Recall, precision and F1 of each metric ({board.setting_label}), macro-averaged over datasets.",
        [c for metric in SECONDARY_METRICS for c in rows.recall_precision_f1(metric, METRIC_LABELS[metric])],
        lambda s: (Cell(board.average(s, metric, m)) for metric in SECONDARY_METRICS for m in MEASURE_LABELS),
        bold=rows.is_f1,
    )


def datasets(board: Board) -> Table:
    metric, measure, names = board.metric, board.measure, board.dataset_names

    def cells(standing: Standing) -> list[Cell]:
        found = [rows.dataset_cell(board, standing, name, metric, measure) for name in names]
        known = any(cell.value is not None for cell in found)
        return [Cell(board.average(standing, metric, measure)), *found] if known else []

    return rows.score_table(
        board,
        f"{METRIC_LABELS[metric]} {MEASURE_LABELS[measure]} on each dataset ({board.setting_label}).",
        [Column("average", "Average", primary=True), *(Column(n, n, digits=1, shaded=True) for n in names)],
        cells,
        bold=lambda column: True,
    )


def zeros(board: Board) -> Table:
    names = [name for name in board.dataset_names if _has_zero_anaphors(board, name)]
    table = rows.score_table(
        board,
        f"Recall, precision and F1 (anaphor-decomposable) on zero anaphors ({board.setting_label}), "
        "for the datasets that have any. It is not comparable with the scores of whole entities.",
        [column for name in names for column in rows.recall_precision_f1(name, name)],
        lambda s: (rows.dataset_cell(board, s, name, "zero", m) for name in names for m in MEASURE_LABELS),
        bold=rows.is_f1,
    )
    return (
        replace(table, why_empty="No dataset has anaphoric zeros.") if board.computed and not names else table
    )


def _has_zero_anaphors(board: Board, dataset: str) -> bool:
    """A score of 0 cannot tell, but the denominator of its recall can."""
    scores = [
        (s, board.score(s, dataset, "zero")) for s in board.standings if dataset not in s.result.unscored
    ]
    known = [(standing, score) for standing, score in scores if score is not None]
    if any(score or standing.result.citation for standing, score in known):
        return True
    if not known:
        return False
    stored = DatasetResult.objects.get(result=known[0][0].result, dataset=dataset)
    counts = Counts.from_bytes(bytes(stored.counts))
    return bool(counts.array[:, :, PARTS.index("zero"), 1].any())


def _setting_column(setting: Setting) -> Column:
    group = "With singletons" if setting.singletons else "Without singletons"
    return Column(setting.name, f"{setting.match.capitalize()} match", group=group)


def _is_reference(standing: Standing) -> bool:
    return standing.system.kind == System.Kind.REFERENCE
