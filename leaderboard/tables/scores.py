"""The tables of stored scores: the leaderboard, and Tables 6 to 9 of the findings."""

from collections.abc import Iterator
from dataclasses import replace

from leaderboard.models import System
from leaderboard.published import stored
from leaderboard.results import ranking
from leaderboard.results.ranking import Standing
from leaderboard.results.signatures import signature_of
from leaderboard.tables import archives, rows
from leaderboard.tables.board import MEASURE_LABELS, METRIC_LABELS, Board
from scoring.metrics import METRICS
from scoring.settings import Match, Setting
from scoring.tables.table import Cell, Column, Mark, Row, Section, Style, Table

SECONDARY_METRICS = tuple(name for name in METRICS if name not in ("ceafm", "zero"))
_AVERAGED = (
    "In a row marked as derived here, the average is the mean of the published figures for the datasets."
)
_SUBTRACTED = (
    "In a row marked as derived here, a difference that was not published is taken between rounded scores, "
    "so its last digit may be off."
)
_NO_ZEROS = (
    "A dash stands for a dataset whose gold has no zero anaphors. "
    "The average leaves it out, whether it was answered or not."
)


def leaderboard(board: Board) -> Table:
    shown = archives.with_figures(board)
    has_teams = any(standing.system.team for standing in shown)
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
            rows.name_cell(board, system, system.name),
            rows.average_cell(board, standing),
            Cell(system.team.name if system.team else None),
            Cell(system.track.name),
            *(rows.dataset_cell(board, standing, name) for name in board.dataset_names),
        )
        marks = (*rows.marks(board, standing), *_averaged(board, standing))
        signature = signature_of(standing.result, board.setting)
        return Row(cells, marks, system.team_id, rows.particulars(standing), signature=signature)

    made = [row(standing) for standing in shown]
    places = [place for place, column in enumerate(columns) if column.style is Style.NUMBER]
    figures = [(s, [r.cells[place] for place in places]) for s, r in zip(shown, made, strict=True)]
    notes = (*rows.dashes(board, figures), *_averages_note(board), *rows.sources(shown))
    sections = rows.references_last(rows.with_best(board, made, places))
    caption = f"CoNLL F1 ({board.setting_label}): the macro-average over datasets, and each dataset."
    return Table(caption, columns, sections, notes, board.why_empty)


def main(board: Board) -> Table:
    first = Setting.parse(board.setting)
    others = [replace(first, match=match) for match in Match if match is not first.match]
    others.append(replace(first, singletons=not first.singletons))
    others = [setting for setting in others if setting in board.settings]
    listed = archives.with_averages(board, others)
    columns = [*rows.SYSTEM_COLUMNS, replace(_setting_column(first), primary=True)]
    for setting in others:
        column = _setting_column(setting)
        columns += [column, Column(f"{column.key} difference", "", Style.DIFFERENCE, group=column.group)]

    def cells(standing: Standing) -> Iterator[Cell]:
        result = standing.result
        yield rows.average_cell(board, standing)
        for setting in others:
            score = ranking.conll(result, setting.name)
            yield Cell(score, digits=stored.digits(result, "", setting.name))
            if published := stored.difference(result, setting.name, board.setting):
                yield Cell(published[0], digits=published[1])
            else:
                yield Cell(None if score is None or standing.score is None else score - standing.score)

    def subtracted(standing: Standing) -> bool:
        result = standing.result
        shown = [s.name for s in others if None not in (standing.score, ranking.conll(result, s.name))]
        return bool(result.citation) and not all(stored.difference(result, s, board.setting) for s in shown)

    def row(standing: Standing) -> Row:
        derived = bool(_averaged(board, standing, *others)) or subtracted(standing)
        return rows.system_row(board, standing, cells(standing), *[Mark.DERIVED] * derived)

    def section(title: str, standings: list[Standing]) -> Section:
        made = [row(standing) for standing in standings]
        places = [place for place, column in enumerate(columns) if column.style is Style.NUMBER]
        return Section(tuple(rows.with_best(board, made, places)), title)

    sections = [
        section(track.name, [s for s in listed if s.system.track == track and not _is_reference(s)])
        for track in board.phase.task.tracks.all()
    ]
    sections.append(section(rows.REFERENCES, [s for s in listed if _is_reference(s)]))
    caption = (
        f"CoNLL F1, macro-averaged over datasets and ordered by {board.setting_label}. "
        "Differences from that setting are in parentheses."
    )
    if board.sight.all_scores:
        caption += " The best score of each column in each track is in bold."
    scores = [(s, [Cell(ranking.conll(s.result, o.name)) for o in (first, *others)]) for s in listed]
    notes = (
        *rows.dashes(board, scores),
        *[f"{board.why_spans_only} So there is no head or partial match."] * bool(board.why_spans_only),
        *_averages_note(board, *others),
        *[_SUBTRACTED] * any(map(subtracted, listed)),
        *rows.sources(listed),
    )
    return Table(caption, tuple(columns), tuple(sections), notes, board.why_empty)


def metrics(board: Board) -> Table:
    return rows.score_table(
        board,
        f"Recall, precision and F1 of each metric ({board.setting_label}), macro-averaged over datasets.",
        [c for metric in SECONDARY_METRICS for c in rows.recall_precision_f1(metric, METRIC_LABELS[metric])],
        lambda s: (
            rows.average_cell(board, s, metric, m) for metric in SECONDARY_METRICS for m in MEASURE_LABELS
        ),
        bold=rows.is_f1,
    )


def datasets(board: Board) -> Table:
    metric, measure, names = board.metric, board.measure, board.dataset_names

    def cells(standing: Standing) -> list[Cell]:
        found = [rows.dataset_cell(board, standing, name, metric, measure) for name in names]
        known = any(cell.value is not None for cell in found)
        return [rows.average_cell(board, standing, metric, measure), *found] if known else []

    def derived(standing: Standing) -> list[Mark]:
        return [Mark.DERIVED] if board.group and standing.result.citation else []

    table = rows.score_table(
        board,
        f"{METRIC_LABELS[metric]} {MEASURE_LABELS[measure]} on each dataset ({board.setting_label}).",
        [Column("average", "Average", primary=True), *(Column(n, n, digits=1, shaded=True) for n in names)],
        cells,
        bold=lambda column: True,
        more_marks=lambda standing: _averaged(board, standing) if metric == "conll" else derived(standing),
    )
    if metric == "conll":
        return replace(table, notes=(*_averages_note(board), *table.notes))
    if metric == "zero" and any(standing.result.without_zeros for standing in board.standings):
        return replace(table, notes=(_NO_ZEROS, *table.notes), why_empty="No dataset has anaphoric zeros.")
    return table


def zeros(board: Board) -> Table:
    names = [
        name
        for name in board.dataset_names
        if any(board.score(s, name, "zero", m) is not None for s in board.standings for m in MEASURE_LABELS)
    ]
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


def _averaged(board: Board, standing: Standing, *also_shown: Setting) -> tuple[Mark, ...]:
    """The mark of a published row whose average CoNLL F1 was not published, but taken here."""
    shown = board.phase.task.primary in (board.setting, *(setting.name for setting in also_shown))
    return (Mark.DERIVED,) if shown and standing.result.signed.get(stored.AVERAGED) else ()


def _averages_note(board: Board, *also_shown: Setting) -> list[str]:
    return [_AVERAGED] if any(_averaged(board, s, *also_shown) for s in board.standings) else []


def _setting_column(setting: Setting) -> Column:
    group = "With singletons" if setting.singletons else "Without singletons"
    return Column(setting.name, f"{setting.match.capitalize()} match", group=group)


def _is_reference(standing: Standing) -> bool:
    return standing.system.kind == System.Kind.REFERENCE
