"""A table for spreadsheets and programs."""

import csv
import io
import json
import unicodedata

from leaderboard.tables.table import Cell, Column, Mark, Row, Table

JSON_VERSION = 1


def to_csv(table: Table) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow([*map(_no_formula, _keys(table)), "notes"])
    for row in table.rows:
        writer.writerow(
            [*map(_csv_field, row.cells, table.columns), _no_formula("; ".join(_notes(table, row)))]
        )
    text = buffer.getvalue()
    # Excel needs the mark to read UTF-8; plain ASCII is spared it, as many programs trip over it.
    return text if text.isascii() else "\ufeff" + text


def to_json(table: Table) -> str:
    keys, used = _keys(table), {mark for row in table.rows for mark in row.marks}
    document = {
        "version": JSON_VERSION,
        "name": table.name,
        "title": table.title,
        "caption": table.caption,
        "notes": [*table.notes] if table.rows else [table.why_empty],
        "marks": {mark.label: mark.meaning for mark in Mark if mark in used},
        "columns": [
            {"key": key, "label": column.label, "group": column.group}
            for key, column in zip(keys, table.columns, strict=True)
        ],
        "rows": [
            {key: None if cell.flag else cell.value for key, cell in zip(keys, row.cells, strict=True)}
            | {"notes": _notes(table, row)}
            for row in table.rows
        ],
    }
    return json.dumps(document, ensure_ascii=False)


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
    pairs = zip(row.cells, table.columns, strict=True)
    flags = (f"{column.group or column.label} {cell.flag}" for cell, column in pairs if cell.flag)
    return list(dict.fromkeys([*(mark.label for mark in row.marks), *flags, *row.notes]))


def _csv_field(cell: Cell, column: Column) -> str:
    if cell.flag:
        return ""
    if cell.value is None or isinstance(cell.value, str):
        return _no_formula(cell.value or "")
    if isinstance(cell.value, int) and not column.digits:
        return str(cell.value)
    return f"{cell.value:z.{max(column.digits, 2) if cell.digits is None else cell.digits}f}"


def _no_formula(text: str) -> str:
    """A spreadsheet runs what starts with one of these signs, unless an apostrophe comes first."""
    # One that splits at semicolons or tabs starts a cell after each of them too.
    for separator in ";\t":
        if separator in text:
            return separator.join(map(_no_formula, text.split(separator)))
    start = unicodedata.normalize("NFKC", text).lstrip().lstrip('"')
    return "'" + text if start.startswith(("=", "+", "-", "@")) else text
