"""Sizes of the datasets (Table 1), and of the systems' entities and mentions (Tables 12 to 15)."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

from leaderboard.tables import rows
from leaderboard.tables.analysed import analysed
from leaderboard.tables.board import Board
from scoring.analysis.statistics import HEAD_TAGS, LONG, Lengths, Statistics
from scoring.tables.table import Cell, Column, Mark, Row, Section, Style, Table

_Figure = tuple[Column, Callable[[Statistics], float | None]]
_Lengths = Callable[[Statistics], Lengths]
_GOLD_HIDDEN = "Gold's statistics are hidden until gold is public or the results are published."
_NOTHING = "A dash means that there is nothing to measure."
_MENTION_LENGTHS = "A mention's length is its number of words, so a zero has length 0."


def sizes(board: Board) -> Table:
    totals = {"documents": "Docs", "sentences": "Sentences", "words": "Words", "empty_nodes": "Empty nodes"}
    figures: list[_Figure] = [
        *((Column(key.replace("_", " "), label, digits=0), attrgetter(key)) for key, label in totals.items()),
        *_summary("Entities", attrgetter("chains")),
        *_summary("Mentions", attrgetter("mentions.lengths")),
    ]
    gold = _gold(board)
    labels = {dataset.name: dataset.label or dataset.name for dataset in board.datasets}
    each = [Row((Cell(labels[name]), *_cells(figures, found))) for name, found in gold.items()]
    total = (
        [Row((Cell("Total"), *_cells(figures, sum(gold.values(), Statistics()))))] if len(gold) > 1 else []
    )
    return Table(
        "Sizes of this phase's gold data. Entities and mentions exclude singletons. "
        "An entity's length is in mentions, a mention's in words.",
        (Column("dataset", "Dataset", Style.NAME), *(column for column, _ in figures)),
        (Section(tuple(each)), Section(tuple(total))),
        why_empty="This phase has no gold data on this site." if board.shows_gold else _GOLD_HIDDEN,
    )


def entities(board: Board) -> Table:
    lengths: _Lengths = attrgetter("entities")
    return _beside_gold(
        board,
        "Entities in all datasets together. An entity's length is its number of mentions, "
        "so a singleton has length 1.",
        [*_summary("Entities", lengths), *_distribution(lengths, shortest=1)],
    )


def mentions(board: Board) -> Table:
    lengths: _Lengths = attrgetter("mentions.lengths")
    return _beside_gold(
        board,
        f"Non-singleton mentions in all datasets together. {_MENTION_LENGTHS}",
        [*_summary("Mentions", lengths), *_distribution(lengths, shortest=0)],
    )


def singletons(board: Board) -> Table:
    lengths: _Lengths = attrgetter("singletons.lengths")
    return _beside_gold(
        board,
        f"Singleton mentions in all datasets together. {_MENTION_LENGTHS} Not every corpus annotates them.",
        [*_summary("Singletons", lengths), *_distribution(lengths, shortest=0)],
    )


def mention_types(board: Board) -> Table:
    lengths: _Lengths = attrgetter("mentions.lengths")

    def kind(field: str, label: str) -> _Figure:
        column = Column(label, label, digits=1, group="Mention type [%]")
        return column, _if_any(lengths, lambda found: found.mentions.percent(getattr(found.mentions, field)))

    def head(tag: str) -> _Figure:
        column = Column(f"head {tag}", tag, digits=1, group="Head UPOS [%]")
        return column, _if_any(lengths, lambda found: found.mentions.head_share(tag))

    kinds = [kind("with_empty", "w/empty"), kind("with_gap", "w/gap"), kind("non_tree", "non-tree")]
    table = _beside_gold(
        board,
        "Non-singleton mentions that have an empty node (w/empty), are discontinuous (w/gap) or are not "
        "connected in the dependency tree (non-tree); these may overlap. "
        "On the right, the UPOS of their heads.",
        [*kinds, *map(head, HEAD_TAGS)],
    )
    return replace(table, notes=(*table.notes, *board.headless_note))


def _if_any(lengths: _Lengths, figure: Callable[[Statistics], float]) -> Callable[[Statistics], float | None]:
    """The mean or the shares of nothing are not 0."""
    return lambda found: figure(found) if lengths(found).count else None


def _summary(group: str, lengths: _Lengths) -> list[_Figure]:
    def column(label: str, digits: int) -> Column:
        return Column(f"{group} {label}".lower().replace(".", ""), label, digits=digits, group=group)

    return [
        (column("Count", 0), lambda found: lengths(found).count),
        (column("Per 1k words", 0), lambda found: found.per_1000_words(lengths(found).count)),
        (column("Max. length", 0), _if_any(lengths, lambda found: lengths(found).longest)),
        (column("Avg. length", 1), _if_any(lengths, lambda found: lengths(found).mean)),
    ]


def _distribution(lengths: _Lengths, *, shortest: int) -> list[_Figure]:
    def share(length: int) -> _Figure:
        label = f"{length}+" if length == LONG else str(length)
        column = Column(f"length {label}", label, digits=1, group="Distribution of lengths [%]")
        return column, _if_any(lengths, lambda found: lengths(found).share(length))

    return [share(length) for length in range(shortest, LONG + 1)]


def _gold(board: Board) -> dict[str, Statistics]:
    visible = board.datasets if board.shows_gold else []
    return {
        dataset.name: Statistics.from_dict(dataset.statistics) for dataset in visible if dataset.statistics
    }


def _cells(figures: Sequence[_Figure], found: Statistics | None) -> list[Cell]:
    return [Cell(figure(found) if found else None) for _, figure in figures]


def _beside_gold(board: Board, caption: str, figures: Sequence[_Figure]) -> Table:
    gold = _gold(board)
    named = (Cell("gold"), Cell(), Cell(), Cell("gold"))
    first = [Row((*named, *_cells(figures, sum(gold.values(), Statistics()))))] if gold else []
    systems = []
    for system in analysed(board):
        found = (
            sum((a.statistics for a in system.datasets.values()), Statistics()) if system.datasets else None
        )
        row = rows.system_row(board, system.standing, _cells(figures, found), *system.marks)
        marks = tuple(Mark.LEFT_OUT if mark is Mark.PARTIAL else mark for mark in row.marks)
        systems.append(replace(row, marks=marks))
    gaps = any(c.value is None for row in (*first, *systems) for c in row.cells[len(rows.SYSTEM_COLUMNS) :])
    return Table(
        caption,
        (*rows.SYSTEM_COLUMNS, *(column for column, _ in figures)),
        (Section(tuple(first)), Section(tuple(systems))),
        (*[_NOTHING] * gaps, *[_GOLD_HIDDEN] * (not board.shows_gold)),
        board.why_none_computed,
    )
