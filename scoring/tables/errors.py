"""One answer's errors as tables: by kind, by dataset, by the head's UPOS, and examples."""

from collections.abc import Mapping
from dataclasses import replace

from scoring.analysis.errors.explanation import Explanation
from scoring.analysis.errors.kinds import Kind
from scoring.tables.table import Cell, Column, Row, Section, Style, Table

METHOD = (
    "The kinds are Kummerfeld and Klein's (2013). A gain is the CoNLL F1 regained by mending that kind "
    "alone. The kinds interact, so their gains do not add up to the loss."
)
_KIND = (Column("kind", "Kind", Style.DATA), Column("label", "Kind of error", Style.NAME))
_COUNT = Column("count", "Count", digits=0)


def by_kind(found: Explanation, scope: str, *notes: str) -> Table:
    """`scope` names the setting, and what the figures are taken over."""
    rows = (
        Row((Cell(kind.value), Cell(kind.label), Cell(loss.count), Cell(loss.gain), Cell(kind.meaning)))
        for kind, loss in found.errors.items()
    )
    number = sum(loss.count for loss in found.errors.values())
    total = Row((Cell("all"), Cell("All kinds"), Cell(number), Cell(found.mended - found.conll), Cell()))
    return Table(
        f"Where the points go ({scope}). CoNLL F1 is {found.conll:.2f}, "
        f"and {found.mended:.2f} with every error mended.",
        (*_KIND, _COUNT, Column("gain", "Gain"), Column("meaning", "Meaning", Style.TEXT)),
        (Section(tuple(rows)), Section((total,))),
        (METHOD, *notes),
        name="kinds",
        title="Errors by kind",
    )


def by_upos(found: Explanation) -> Table:
    rows = tuple(
        Row((Cell(tag), *(Cell(loss.upos.get(tag, 0)) for loss in found.errors.values())))
        for tag in found.tags
    )
    return Table(
        "Errors by gold's UPOS of the head of the mention at fault, with zeros apart. "
        "For a whole entity, or a part of one, that is its first mention.",
        (Column("upos", "Head", Style.NAME), *(Column(kind.value, kind.label, digits=0) for kind in Kind)),
        (Section(rows),),
        (found.why_untagged,) if rows and found.why_untagged else (),
        why_empty=found.why_untagged or "There is no error.",
        name="upos",
        title="Errors by head UPOS",
    )


def kind_columns() -> list[Column]:
    """A count and a gain for each kind, which `kind_cells` fills."""
    pair = _COUNT, Column("gain", "Gain")
    return [replace(c, key=f"{kind} {c.key}", group=kind.label) for kind in Kind for c in pair]


def kind_cells(found: Explanation, *, counts: bool = True) -> list[Cell]:
    pairs = ((loss.count if counts else None, loss.gain) for loss in found.errors.values())
    return [Cell(figure) for pair in pairs for figure in pair]


def without_counts(table: Table) -> Table:
    kept = [place for place, column in enumerate(table.columns) if column.label != _COUNT.label]

    def narrowed(section: Section) -> Section:
        rows = (replace(row, cells=tuple(row.cells[place] for place in kept)) for row in section.rows)
        return replace(section, rows=tuple(rows))

    columns = tuple(table.columns[place] for place in kept)
    return replace(table, columns=columns, sections=tuple(map(narrowed, table.sections)))


def by_dataset(datasets: Mapping[str, Explanation | str]) -> Table:
    """A dataset without an explanation has "missing" or "refused" in its place."""
    columns = kind_columns()

    def cells(found: Explanation | str) -> list[Cell]:
        if isinstance(found, str):
            return [Cell(0.0, flag=found), *[Cell()] * len(columns)]
        return [Cell(found.conll), *kind_cells(found)]

    return Table(
        "Errors in each dataset, and the points of its CoNLL F1 that mending each kind alone regains.",
        (Column("dataset", "Dataset", Style.NAME), Column("conll", "CoNLL F1"), *columns),
        (Section(tuple(Row((Cell(name), *cells(found))) for name, found in datasets.items())),),
        name="datasets",
        title="Errors by dataset",
    )


def examples(found: Explanation) -> Table:
    rows = (
        Row(tuple(map(Cell, (kind.value, kind.label, e.dataset, e.document, excerpt.described, number))))
        for kind, loss in found.errors.items()
        for number, e in enumerate(loss.examples, 1)
        for excerpt in e.excerpts
    )
    texts = (Column(key, key.capitalize(), Style.TEXT) for key in ("dataset", "document", "mention"))
    return Table(
        "Examples of each kind of error, with the mentions in brackets. ∅ is an empty node.",
        (*_KIND, *texts, Column("example", "Example", digits=0)),
        (Section(tuple(rows)),),
        why_empty="There is no example.",
        name="examples",
        title="Examples",
    )


def unscored_note(names: list[str], datasets: int) -> list[str]:
    """What the datasets without an answer cost, which no kind of error accounts for."""
    note = (
        f"Missing or refused: {', '.join(names)}. That costs {100 * len(names) / max(datasets, 1):.2f} "
        "points of the average, which no kind of error includes."
    )
    return [note] if names else []
