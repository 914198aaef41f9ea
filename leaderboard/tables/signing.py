"""Signatures for tables and charts of scores: a note for readers, and a last column for programs."""

from collections.abc import Iterable
from dataclasses import replace

from leaderboard.results.ranking import Standing
from leaderboard.results.signatures import signature_of
from scoring.tables.table import Cell, Column, Row, Style, Table

COLUMN = Column("cite", "Signature", Style.DATA, appended=True)


def note(standings: Iterable[Standing], setting: str) -> list[str]:
    """One sentence, or none if no result here has a signature."""
    return _note(signature_of(standing.result, setting) for standing in standings)


def signed(table: Table) -> Table:
    """The table with its rows' signatures."""

    def with_cell(row: Row) -> Row:
        return replace(row, cells=(*row.cells, Cell(row.signature)))

    return replace(
        table,
        columns=(*table.columns, COLUMN),
        sections=tuple(replace(s, rows=tuple(map(with_cell, s.rows))) for s in table.sections),
        notes=(*table.notes, *_note(row.signature for row in table.rows)),
    )


def _note(signatures: Iterable[str | None]) -> list[str]:
    distinct = sorted(set(filter(None, signatures)))
    return [f"Signature{'s' * (len(distinct) > 1)}: {' and '.join(distinct)}."] if distinct else []
