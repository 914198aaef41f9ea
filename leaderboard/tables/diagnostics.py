"""Where systems fail: scores by part of speech (Tables 10 and 11) and of empty nodes (Table 2)."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import fsum

from leaderboard.models import DatasetResult, Result
from leaderboard.results.ranking import Standing
from leaderboard.tables import rows
from leaderboard.tables.analysed import Analysed, analysed
from leaderboard.tables.board import Board
from scoring.analysis import Analysis
from scoring.analysis.upos import UPOS
from scoring.settings import Setting
from scoring.tables.signing import signed
from scoring.tables.table import Cell, Column, Section, Table

_BY_UPOS = (
    "CoNLL F1 (head match, without singletons; macro-averaged over datasets) when gold and the answer "
    "keep only {kept}. The tags of a head's flat children count as its own. {caveat} "
    "Each average leaves out the datasets whose gold keeps nothing, and is a dash if that is all of them."
)
_OWN_TAGS = (
    "As in the CRAC 2025 findings, gold and the answer are each filtered by their own tags. Zeros from "
    "plaintext or JSON have no tag, and a parser's tags may differ from gold's. So an answer with "
    "perfect coreference can score far below 100, above all in PRON."
)


def upos_entities(board: Board) -> Table:
    caption = _BY_UPOS.format(
        kept="the entities with at least one mention whose head has the given UPOS",
        caveat="An entity can thus count in several columns.",
    )
    return _by_upos(board, caption, "upos_entities", lambda analysis: analysis.upos.entities)


def upos_mentions(board: Board) -> Table:
    caption = _BY_UPOS.format(
        kept="the mentions whose head has the given UPOS",
        caveat="So PRON measures only links from pronoun to pronoun.",
    )
    return _by_upos(board, caption, "upos_mentions", lambda analysis: analysis.upos.mentions)


def empty_nodes(board: Board) -> Table:
    systems = analysed(board)
    having = {name for s in systems for name, found in (s.datasets or {}).items() if found.empty_nodes.gold}
    # Also one that nobody answered.
    having |= {
        dataset.name for dataset in board.datasets if systems and dataset.statistics.get("empty_nodes")
    }
    names = [name for name in board.dataset_names if name in having]
    columns = []
    for name in names:
        columns += rows.recall_precision_f1(name, name)
        columns.append(Column(f"{name} parent f1", "F1 parent", digits=1, group=name))

    def cells(standing: Standing, datasets: Mapping[str, Analysis]) -> Iterator[Cell]:
        for name in names:
            if flag := standing.result.unscored.get(name):
                yield from [Cell(0.0, flag=flag)] * 4
            elif name in datasets:
                found = datasets[name].empty_nodes
                yield from map(Cell, (found.recall, found.precision, found.f1, found.parent_f1))
            else:
                yield from [Cell()] * 4

    caption = (
        "Recall, precision and F1 of empty-node prediction, for the datasets that have empty nodes. "
        "A node is correct if its parent, its relation and its place in the word order are. "
        "Plaintext and JSON answers can express only the parent, so judge them by the F1 of the parent alone."
    )
    table = _table(board, systems, caption, columns, cells)
    if not names and any(system.datasets for system in systems):
        return replace(table, sections=(), why_empty="No dataset has empty nodes.")
    return table


def _by_upos(
    board: Board, caption: str, part: str, scores: Callable[[Analysis], Mapping[str, float]]
) -> Table:
    """`part` is the field of `Measurable` that lists a dataset's tags."""
    measurable = {dataset.gold: dataset.measurable for dataset in board.datasets}
    answers = DatasetResult.objects.filter(result__in=[standing.result for standing in board.computed])
    restored = set(answers.filter(restored=True).values_list("result_id", "dataset"))

    def tags(result: Result, name: str) -> Sequence[str]:
        found = measurable.get(result.signed["gold"][name], {})
        if result.heads_moved or (result.pk, name) in restored:
            found = found.get("with_derived_heads", found)
        return tuple(found.get(part, UPOS))

    def cells(standing: Standing, datasets: Mapping[str, Analysis]) -> Iterator[Cell]:
        having = {name: tags(standing.result, name) for name in standing.result.conll_by_dataset}
        for tag in UPOS:
            names = [name for name in having if tag in having[name]]
            total = fsum(scores(datasets[name])[tag] for name in names if name in datasets)
            yield Cell(total / len(names) if names else None)

    # These scores are in one setting, whichever the reader chose.
    fixed = replace(board, setting=Setting().name)
    table = _table(fixed, analysed(board), caption, [Column(tag, tag) for tag in UPOS], cells)
    return signed(replace(table, notes=(_OWN_TAGS, *board.headless_note)))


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
