"""Sizes of the datasets (Table 1), and of the systems' entities and mentions (Tables 12 to 15)."""

from dataclasses import replace

from leaderboard.tables import rows
from leaderboard.tables.analysed import analysed
from leaderboard.tables.board import Board
from scoring.analysis.statistics import Statistics
from scoring.tables.statistics import DESCRIPTIONS, Description
from scoring.tables.table import Row, Section, Table

GOLD_HIDDEN = "Gold's statistics are hidden until gold is public or the results are published."
_NOTHING = "A dash means that there is nothing to measure."


def sizes(board: Board) -> Table:
    gold = _gold(board)
    labels = {dataset.name: dataset.label or dataset.name for dataset in board.datasets}
    each = [(labels[name], found) for name, found in gold.items()]
    unmeasured = ", ".join(label for label, found in each if found.ranges is None)
    return replace(
        _fitted(board, DESCRIPTIONS["sizes"]).by_dataset("this phase's gold data", each),
        notes=(f"The range is not measured yet for {unmeasured}.",) if unmeasured else (),
        why_empty="This phase has no gold data on this site." if board.shows_gold else GOLD_HIDDEN,
    )


def entities(board: Board) -> Table:
    return _beside_gold(board, DESCRIPTIONS["entities"])


def mentions(board: Board) -> Table:
    return _beside_gold(board, DESCRIPTIONS["mentions"])


def singletons(board: Board) -> Table:
    return _beside_gold(board, DESCRIPTIONS["singletons"])


def mention_types(board: Board) -> Table:
    table = _beside_gold(board, DESCRIPTIONS["mention-types"])
    return replace(table, notes=(*table.notes, *board.headless_note))


def _fitted(board: Board, description: Description) -> Description:
    """Without the columns that count zeros, where gold's format has none."""
    if not board.why_spans_only:
        return description
    figures = [figure for figure in description.figures if figure[0].key not in ("empty nodes", "length 0")]
    caption = description.caption.replace(", so a zero has length 0", "").replace(
        "the head of", "the start of"
    )
    return description._replace(caption=caption, figures=figures)


def _gold(board: Board) -> dict[str, Statistics]:
    visible = board.datasets if board.shows_gold else []
    return {
        dataset.name: Statistics.from_dict(dataset.statistics) for dataset in visible if dataset.statistics
    }


def _beside_gold(board: Board, description: Description) -> Table:
    gold, description = _gold(board), _fitted(board, description)
    first = [rows.gold_row("gold", description.cells(sum(gold.values(), Statistics())))] if gold else []
    systems: list[Row] = []
    for system in analysed(board):
        found = (
            sum((a.statistics for a in system.datasets.values()), Statistics()) if system.datasets else None
        )
        systems.append(rows.pooled_row(board, system.standing, description.cells(found), *system.marks))
    gaps = any(c.value is None for row in (*first, *systems) for c in row.cells[len(rows.SYSTEM_COLUMNS) :])
    return Table(
        description.caption.format(scope="all datasets together"),
        (*rows.SYSTEM_COLUMNS, *description.columns),
        (Section(tuple(first)), Section(tuple(systems))),
        (*[_NOTHING] * gaps, *[GOLD_HIDDEN] * (not board.shows_gold)),
        board.why_none_computed,
    )
