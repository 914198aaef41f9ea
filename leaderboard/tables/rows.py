"""What the tables with a row for each system have in common."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from django.urls import reverse

from leaderboard.models import System
from leaderboard.published import stored
from leaderboard.results.ranking import Standing
from leaderboard.results.signatures import signature_of
from leaderboard.tables.board import Board
from scoring.tables.table import Cell, Column, Mark, Row, Section, Style, Table

Cells = Callable[[Standing], Iterable[Cell]]

DASH = "A dash means"
REFERENCES = "For reference"
SYSTEM_COLUMNS = (
    Column("system", "System", Style.NAME),
    *(Column(key, key.capitalize(), Style.DATA) for key in ("team", "track", "kind")),
)


def marks(board: Board, standing: Standing) -> tuple[Mark, ...]:
    result, kind = standing.result, standing.system.kind
    holds = {
        Mark.BASELINE: kind == System.Kind.BASELINE,
        Mark.REFERENCE: kind == System.Kind.REFERENCE,
        Mark.PUBLISHED: bool(result.citation),
        Mark.OTHER_DATA: bool(result.other_data),
        Mark.STALE: board.is_stale(standing),
        Mark.EARLIER: board.is_frozen_earlier(standing),
        Mark.HEADS: result.heads_moved,
        Mark.PARTIAL: bool(result.unscored),
    }
    return tuple(mark for mark, held in holds.items() if held)


def particulars(standing: Standing) -> tuple[str, ...]:
    """What a row's marks leave unsaid: which datasets it lacks, and which other data it was scored on."""
    result = standing.result
    lacking = [f"{name} {why}" for name, why in sorted(result.unscored.items())]
    return (*lacking, *([f"scored on {result.other_data}"] if result.other_data else []))


def page_of(board: Board, system: System) -> str:
    return reverse("system-page", args=[board.phase.task.slug, system.pk])


def name_cell(board: Board, system: System, name: str) -> Cell:
    return Cell(name, link=system.url, page=page_of(board, system))


def system_row(
    board: Board, standing: Standing, cells: Iterable[Cell], *more_marks: Mark, derived: bool = False
) -> Row:
    """`derived` says that the cells are worked out from the result's figures, and so were never published."""
    system = standing.system
    own = (Mark.DERIVED if derived and mark is Mark.PUBLISHED else mark for mark in marks(board, standing))
    name = name_cell(board, system, board.label(standing))
    about = (Cell(system.team.name if system.team else None), Cell(system.track.slug), Cell(system.kind))
    signature = signature_of(standing.result, board.setting)
    notes = particulars(standing)
    return Row((name, *about, *cells), (*own, *more_marks), system.team_id, notes, signature=signature)


def pooled_row(board: Board, standing: Standing, cells: Iterable[Cell], *more_marks: Mark) -> Row:
    """For figures of all answered datasets together, in which an absent one does not count 0."""
    row = system_row(board, standing, cells, *more_marks)
    return replace(row, marks=tuple(Mark.LEFT_OUT if mark is Mark.PARTIAL else mark for mark in row.marks))


def gold_row(name: str, cells: Iterable[Cell]) -> Row:
    return Row((Cell(name), Cell(), Cell(), Cell("gold"), *cells))


def dataset_cell(
    board: Board, standing: Standing, dataset: str, metric: str = "conll", measure: str = "f1"
) -> Cell:
    score = board.score(standing, dataset, metric, measure)
    return Cell(
        score,
        flag="" if score is None else standing.result.unscored.get(dataset, ""),
        digits=stored.digits(standing.result, dataset, board.setting, metric, measure),
    )


def average_cell(board: Board, standing: Standing, metric: str = "conll", measure: str = "f1") -> Cell:
    digits = stored.digits(standing.result, "", board.setting, metric, measure)
    return Cell(board.average(standing, metric, measure), digits=digits)


def sources(standings: Iterable[Standing], *, derived: str = "") -> list[str]:
    """Notes on where published figures are from, and on rows that were scored on different data.

    `derived` names, in the plural, what was made of the figures here.
    """
    standings = list(standings)
    citations = dict.fromkeys(standing.result.citation for standing in standings if standing.result.citation)
    lead = "Published figures, not computed here"
    if derived:
        lead = f"{derived} are derived here from published, rounded figures"
    return [f"{lead}: {citation.rstrip('.')}." for citation in citations] + different_data(*standings)


def different_data(*standings: Standing) -> list[str]:
    """A warning if these rows were not all scored on the same data, else nothing."""
    names: dict[str, list[str]] = {}
    for standing in standings:
        names.setdefault(standing.result.other_data, []).append(standing.system.name)
    warnings = []
    if len(names) > 1:
        others = "; ".join(f"{', '.join(some)} on {data}" for data, some in names.items() if data)
        warnings.append(f"Scored on different data, so not directly comparable: {others}.")
    golds = {frozenset(gold.items()) for s in standings if (gold := s.result.signed.get("gold"))}
    if len(golds) > 1:
        warnings.append("These runs were scored on different gold data, so they are not directly comparable.")
    return warnings


def references_last(rows: Sequence[Row]) -> tuple[Section, Section]:
    references = tuple(row for row in rows if Mark.REFERENCE in row.marks)
    return Section(tuple(row for row in rows if Mark.REFERENCE not in row.marks)), Section(
        references, REFERENCES
    )


def with_best(board: Board, rows: Sequence[Row], places: Collection[int]) -> list[Row]:
    """The best of each of these columns is marked, unless a better score might be hidden."""
    rivals = [row for row in rows if Mark.REFERENCE not in row.marks]
    if not board.sight.all_scores or len(rivals) < 2:
        return list(rows)
    best = {place: max(_numbers(rivals, place), default=0) for place in places}

    def marked(row: Row) -> Row:
        cells = (
            c._replace(best=True) if c.value and c.value == best.get(p) else c
            for p, c in enumerate(row.cells)
        )
        return replace(row, cells=tuple(cells))

    return [row if Mark.REFERENCE in row.marks else marked(row) for row in rows]


def _numbers(rows: Iterable[Row], place: int) -> list[float]:
    return [value for row in rows if isinstance(value := row.cells[place].value, int | float)]


def score_table(
    board: Board,
    caption: str,
    columns: Sequence[Column],
    cells: Cells,
    *,
    bold: Callable[[Column], bool],
    more_marks: Callable[[Standing], Iterable[Mark]] = lambda standing: (),
) -> Table:
    """The systems that have any of these figures, best first."""
    every = (*SYSTEM_COLUMNS, *columns)
    figures = [(standing, list(cells(standing))) for standing in board.standings]
    figures = [(standing, row) for standing, row in figures if any(cell.value is not None for cell in row)]
    rows = [system_row(board, standing, row, *more_marks(standing)) for standing, row in figures]
    rows = with_best(board, rows, [p for p, c in enumerate(every) if c.style is Style.NUMBER and bold(c)])
    why_empty = "No system here has these figures." if board.standings else board.why_empty
    notes = (*dashes(board, figures), *sources(standing for standing, _ in figures))
    return Table(caption, every, references_last(rows), notes, why_empty)


def dashes(board: Board, figures: Iterable[tuple[Standing, Iterable[Cell]]]) -> list[str]:
    """A note on the gaps in published and stale rows."""
    gapped = [standing for standing, cells in figures if any(cell.value is None for cell in cells)]
    reasons = {
        "in a published row, that the figure was not published": any(s.result.citation for s in gapped),
        "in a stale row, that the run has no such score": any(map(board.is_stale, gapped)),
    }
    held = [reason for reason, holds in reasons.items() if holds]
    return [f"{DASH}, {'; and '.join(held)}."] if held else []


def recall_precision_f1(key: str, group: str) -> list[Column]:
    labels = {"recall": "R", "precision": "P", "f1": "F1"}
    return [Column(f"{key} {measure}", label, digits=1, group=group) for measure, label in labels.items()]


def is_f1(column: Column) -> bool:
    return column.label.startswith("F1")
