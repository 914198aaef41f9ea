"""A table as plain text, for a terminal or a log."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len

from scoring.tables.table import Row, Style, Table, display, groups

# Persian and Indic spelling needs these two, though they are not printable.
_JOINERS = "\u200c\u200d"
_GAP = "  "


def plain(text: str) -> str:
    """One line with no escape sequence or direction override left in it."""
    return "".join(
        c if c.isprintable() or c in _JOINERS or unicodedata.category(c) == "Zs" else ascii(c)[1:-1]
        for c in text
    )


def to_text(table: Table, width: int = 100) -> str:
    """The caption, the table and its notes. What is bold in print has a star.

    A table wider than `width` is set as panels, one below the other, which repeat the rows' names.
    """
    blocks = [paragraph(table.caption, width)]
    if not table.rows:
        return "\n\n".join([*blocks, paragraph(table.why_empty, width)]) + "\n"
    texts = {place: _texts(table, place) for place in table.shown}
    widths = _widths(table, texts)
    blocks += ["\n".join(_lines(table, panel, texts, widths)) for panel in _panels(table, widths, width)]
    notes = [*(f"[{mark.sign}] {mark.meaning}" for mark in table.marks), *table.notes]
    blocks.append("\n".join(paragraph(note, width) for note in notes))
    return "\n\n".join(filter(None, blocks)) + "\n"


def paragraph(text: str, width: int) -> str:
    return textwrap.fill(plain(text), width, break_long_words=False, break_on_hyphens=False)


def _texts(table: Table, place: int) -> list[str]:
    """A column's label, then its cells."""
    column, explained = table.columns[place], table.marks
    starred = any(row.cells[place].best for row in table.rows)

    def text(row: Row) -> str:
        cell = row.cells[place]
        signs = ",".join(mark.sign for mark in row.marks if mark in explained)
        marks = f" [{signs}]" if signs and column.style is Style.NAME else ""
        return plain(display(cell, column)) + marks + ("*" if cell.best else " " * starred)

    return [plain(column.label) + " " * starred, *map(text, table.rows)]


def _blocks(table: Table, places: Sequence[int]) -> list[list[int]]:
    """The columns that stay together: those under one group's label."""
    return [list(run) for _, run in groupby(places, lambda place: table.columns[place].group or place)]


def _span(places: Sequence[int], widths: dict[int, int]) -> int:
    return sum(widths[place] + len(_GAP) for place in places) - len(_GAP)


def _widths(table: Table, texts: dict[int, list[str]]) -> dict[int, int]:
    widths = {place: max(map(cell_len, column)) for place, column in texts.items()}
    for block in _blocks(table, table.shown):
        widths[block[0]] += max(cell_len(plain(table.columns[block[0]].group)) - _span(block, widths), 0)
    return widths


def _panels(table: Table, widths: dict[int, int], width: int) -> list[list[int]]:
    shown = table.shown
    names = 1 + next((i for i, place in enumerate(shown) if table.columns[place].style is Style.NAME), -1)
    panels = [shown[:names]]
    for block in _blocks(table, shown[names:]):
        fits = _span(shown[:names] + block, widths) <= width
        for part in [block] if fits else [[place] for place in block]:
            if len(panels[-1]) > names and _span(panels[-1] + part, widths) > width:
                panels.append(shown[:names])
            panels[-1] += part
    return panels


def _lines(
    table: Table, panel: list[int], texts: dict[int, list[str]], widths: dict[int, int]
) -> Iterator[str]:
    def line(index: int) -> str:
        cells = []
        for place in panel:
            text = texts[place][index]
            room = " " * (widths[place] - cell_len(text))
            cells.append(text + room if table.columns[place].is_text else room + text)
        return _GAP.join(cells).rstrip()

    heads, start = [], 0
    for label, size in groups([table.columns[place] for place in panel]):
        room = max(_span(panel[start : start + size], widths) - cell_len(plain(label)), 0)
        heads.append(" " * (room // 2) + plain(label) + " " * (room - room // 2))
        start += size
    if upper := _GAP.join(heads).rstrip():
        yield upper
    yield line(0)
    index = 1
    for section in table.sections:
        if section.rows:
            title = f"-- {plain(section.title)} " if section.title else ""
            yield title + "-" * (_span(panel, widths) - cell_len(title))
        yield from map(line, range(index, index + len(section.rows)))
        index += len(section.rows)
