"""A table for spreadsheets and programs."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable
from itertools import chain
from typing import Any

from scoring.tables.table import Cell, Column, Mark, Row, Table

JSON_VERSION = 1


def to_csv(table: Table) -> str:
    lines = [_in_order(table, map(_no_formula, _keys(table)), "notes")]
    for row in _rows(table):
        notes = _no_formula("; ".join(_notes(table, row)))
        lines.append(_in_order(table, map(_csv_field, row.cells, table.columns), notes))
    return _written(lines)


def rows_to_csv(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """For a list whose cells are all text."""
    return _written(map(_no_formula, row) for row in chain([headings], rows))


def _written(lines: Iterable[Iterable[str]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(lines)
    text = buffer.getvalue()
    # Excel needs the mark to read UTF-8; plain ASCII is spared it, as many programs trip over it.
    return text if text.isascii() else "\ufeff" + text


def to_json(table: Table) -> str:
    keys, used = _keys(table), {mark for row in table.rows for mark in row.marks}
    columns = [
        {"key": key, "label": column.label, "group": column.group}
        for key, column in zip(keys, table.columns, strict=True)
    ]

    def values(row: Row) -> dict[str, object]:
        pairs = zip(keys, (cell.value for cell in row.cells), strict=True)
        return dict(_in_order(table, pairs, ("notes", _notes(table, row))))

    document = {
        "version": JSON_VERSION,
        "name": table.name,
        "title": table.title,
        "caption": table.caption,
        "notes": [*table.notes] if table.rows else [table.why_empty],
        "marks": {mark.label: mark.meaning for mark in Mark if mark in used},
        "columns": _in_order(table, columns),
        "rows": [values(row) for row in _rows(table)],
    }
    return json.dumps(document, ensure_ascii=False)


def _rows(table: Table) -> list[Row]:
    return sorted(table.rows, key=lambda row: row.appended)


def _in_order(table: Table, by_column: Iterable[Any], *notes: object) -> list[Any]:
    """One item for each column, with those of the appended columns last, after any `notes`."""
    pairs = list(zip(by_column, table.columns, strict=True))
    return [*(i for i, c in pairs if not c.appended), *notes, *(i for i, c in pairs if c.appended)]


def _keys(table: Table) -> list[str]:
    """Distinct, even if a dataset or a system is called "team"."""
    taken = dict.fromkeys(["notes"])
    for column in table.columns:
        key = column.key
        while key in taken:
            key += "_"
        taken[key] = None
    return list(taken)[1:]


def _notes(table: Table, row: Row) -> list[str]:
    # A primary column only repeats the flag of a cell that it is worked out from.
    pairs = (pair for pair in zip(row.cells, table.columns, strict=True) if not pair[1].primary)
    flags = (f"{column.group or column.label} {cell.flag}" for cell, column in pairs if cell.flag)
    return list(dict.fromkeys([*(mark.label for mark in row.marks), *flags, *row.notes]))


def _csv_field(cell: Cell, column: Column) -> str:
    if cell.value is None or isinstance(cell.value, str):
        return _no_formula(cell.value or "")
    if isinstance(cell.value, int) and not column.digits:
        return str(cell.value)
    return f"{cell.value:z.{max(column.digits, 2) if cell.digits is None else cell.digits}f}"


def _no_formula(text: str) -> str:
    """A spreadsheet runs what starts with one of these signs, unless an apostrophe comes first."""
    # One that splits at semicolons or tabs starts a cell after each of them, and after a line break, too.
    for separator in ";\t\n\r":
        if separator in text:
            return separator.join(map(_no_formula, text.split(separator)))
    start = unicodedata.normalize("NFKC", text).lstrip().lstrip('"')
    return "'" + text if start.startswith(("=", "+", "-", "@")) else text
