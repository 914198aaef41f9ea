"""Signatures in tables and charts of scores: a note for readers, and a last column for programs."""

from collections.abc import Iterable
from dataclasses import replace

from scoring.tables.table import Cell, Column, Row, Style, Table

COLUMN = Column("cite", "Signature", Style.DATA, appended=True)


def signed(table: Table, signature: str | None = None) -> Table:
    """The table with each row's own signature, or with this one for the rows that have none."""

    def with_cell(row: Row) -> Row:
        return replace(row, cells=(*row.cells, Cell(row.signature or signature)))

    return replace(
        table,
        columns=(*table.columns, COLUMN),
        sections=tuple(replace(s, rows=tuple(map(with_cell, s.rows))) for s in table.sections),
        notes=(*table.notes, *note(row.signature or signature for row in table.rows)),
    )


def note(signatures: Iterable[str | None]) -> list[str]:
    """One sentence with the distinct signatures, or none if there is no signature."""
    distinct = sorted(set(filter(None, signatures)))
    return [f"Signature{'s' * (len(distinct) > 1)}: {' and '.join(distinct)}"] if distinct else []
