"""Where systems fail: scores by part of speech (Tables 10 and 11) and of empty nodes (Table 2)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import fsum

from leaderboard.ranking import Standing
from leaderboard.tables import rows
from leaderboard.tables.analysed import Analysed, analysed
from leaderboard.tables.board import Board
from leaderboard.tables.table import Cell, Column, Section, Table
from scoring.analysis import Analysis
from scoring.analysis.upos import UPOS

_BY_UPOS = (
    "CoNLL F1 (head match, without singletons; macro-averaged over datasets) when gold and the answer "
    "keep only {kept}. The tags of a head's flat children count as its own. {caveat}"
)


def upos_entities(board: Board) -> Table:
    caption = _BY_UPOS.format(
        kept="the entities with at least one mention whose head has the given UPOS",
        caveat="An entity can thus count in several columns.",
    )
    return _by_upos(board, caption, lambda analysis: analysis.upos.entities)


def upos_mentions(board: Board) -> Table:
    caption = _BY_UPOS.format(
        kept="the mentions whose head has the given UPOS",
        caveat="So PRON measures only links from pronoun to pronoun.",
    )
    return _by_upos(board, caption, lambda analysis: analysis.upos.mentions)


def empty_nodes(board: Board) -> Table:
    return _by_empty_nodes(
        board,
        "Recall, precision and F1 of empty-node prediction, for the datasets that have empty nodes. "
        "A node is correct if its parent, its relation and its place in the word order are.",
        lambda name: rows.recall_precision_f1(name, name),
        ("recall", "precision", "f1"),
    )


def empty_node_parents(board: Board) -> Table:
    return _by_empty_nodes(
        board,
        "F1 of empty-node prediction when only the parent must be right, "
        "which is all that plaintext and JSON answers can express.",
        lambda name: [Column(name, name, digits=1)],
        ("parent_f1",),
    )


def _by_upos(board: Board, caption: str, scores: Callable[[Analysis], Mapping[str, float]]) -> Table:
    def cells(standing: Standing, datasets: Mapping[str, Analysis]) -> Iterable[Cell]:
        size = len(standing.result.signed["gold"])
        return (Cell(fsum(scores(analysis)[tag] for analysis in datasets.values()) / size) for tag in UPOS)

    return _table(board, analysed(board), caption, [Column(tag, tag) for tag in UPOS], cells)


def _by_empty_nodes(
    board: Board, caption: str, columns: Callable[[str], list[Column]], measures: Sequence[str]
) -> Table:
    systems = analysed(board)
    having = {name for s in systems for name, found in (s.datasets or {}).items() if found.empty_nodes.gold}
    names = [name for name in board.dataset_names if name in having]

    def cell(standing: Standing, analysis: Analysis | None, name: str, measure: str) -> Cell:
        if flag := standing.result.unscored.get(name):
            return Cell(0.0, flag=flag)
        return Cell(getattr(analysis.empty_nodes, measure) if analysis else None)

    table = _table(
        board,
        systems,
        caption,
        [column for name in names for column in columns(name)],
        lambda standing, found: (cell(standing, found.get(n), n, m) for n in names for m in measures),
    )
    if not names and any(system.datasets for system in systems):
        return replace(table, sections=(), why_empty="No dataset has empty nodes.")
    return table


def _table(
    board: Board,
    systems: Sequence[Analysed],
    caption: str,
    columns: Sequence[Column],
    cells: Callable[[Standing, Mapping[str, Analysis]], Iterable[Cell]],
) -> Table:
    blank = [Cell()] * len(columns)
    made = [
        rows.system_row(
            board, s.standing, blank if s.datasets is None else cells(s.standing, s.datasets), *s.marks
        )
        for s in systems
    ]
    bold = [p for p, c in enumerate(columns, len(rows.SYSTEM_COLUMNS)) if not c.group or rows.is_f1(c)]
    section = Section(tuple(rows.with_best(board, made, bold)))
    return Table(caption, (*rows.SYSTEM_COLUMNS, *columns), (section,), why_empty=board.why_none_computed)
