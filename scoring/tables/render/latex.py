"""A table for a paper. It needs booktabs, and with graphicx it also shrinks to fit the page."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from scoring.tables.render.latex_floats import FIT_LINE, caption, floating, needs, wrapped
from scoring.tables.render.latex_text import escape, lines, width
from scoring.tables.table import Cell, Column, Mark, Row, Style, Table, display, groups

# A float cannot break across pages, so a longer table continues in another.
_LINES_A_PAGE = 52
_LINES_ON_ANY_PAGE = 36
_HEADER_LINES = 4
# Wider tables are set as panels, one below the other.
_COLUMNS_A_PANEL = {"grouped": 18, "plain": 28}
_UPRIGHT_COLUMNS = 12
# Widths, in ems.
_PANEL, _CAPTION, _SECTION, _TEXT, _HEAD, _FIGURE = 100, 45, 36, 18, 12, 3
_FALLBACKS = r"\providecommand{\resizebox}[3]{#3}\providecommand{\rotatebox}[2]{#2}"
_DASH = "–"
_DASH_SAID, _BOLD_SAID = re.compile(r"\b[Aa] dash\b"), re.compile(r"\bin bold\b|\bbold is\b")

_Titled = tuple[str, Row]


def to_latex(table: Table) -> str:
    rows = [(section.title, row) for section in table.sections for row in section.rows]
    panels = _panels(table)
    source = "\n".join(
        _float(table, panels, part, continued=number > 0)
        for number, part in enumerate(_parts(table, panels, rows))
    )
    return needs("booktabs,graphicx", source) + source


def _parts(table: Table, panels: list[list[int]], rows: Sequence[_Titled]) -> list[list[_Titled]]:
    """Runs of rows that fill a page each."""
    size = max(_LINES_A_PAGE - _header_lines(table, panels), _LINES_A_PAGE // 2)
    parts: list[list[_Titled]] = [[]]
    used = 0
    for title, row in rows:
        needed = _row_lines(table, panels, row)
        if parts[-1] and used + needed > size:
            parts.append([])
            used = 0
        parts[-1].append((title, row))
        used += needed
    return parts


def _row_lines(table: Table, panels: list[list[int]], row: Row) -> int:
    return sum(max(lines(display(row.cells[p], table.columns[p]), _TEXT) for p in panel) for panel in panels)


def _header_lines(table: Table, panels: list[list[int]]) -> int:
    def most(panel: list[int]) -> int:
        columns = [table.columns[place] for place in panel]
        return max(lines(column.label, _HEAD) + lines(column.group, _HEAD) - 2 for column in columns)

    return sum(_HEADER_LINES + most(panel) for panel in panels)


def _float(table: Table, panels: list[list[int]], rows: Sequence[_Titled], *, continued: bool) -> str:
    tabulars = ("\n".join(_tabular(table, panel, rows)) for panel in panels)
    body = "\n\\par\\medskip\n".join(tabulars) if rows else rf"\emph{{{escape(table.why_empty)}}}"
    # A continuation may stand pages away, so it explains its signs again.
    main = f"{table.title}, continued. {table.caption}" if continued else table.caption
    notes = () if continued else table.notes
    said = " ".join([main, *notes])
    words = " ".join([escape(main), *_key(table, rows, said), *map(escape, notes)])
    below = caption(table.title, said, words, listed=not continued)
    below = rf"\addtocounter{{table}}{{-1}}{below}" if continued else f"{below}\n\\label{{tab:{table.name}}}"
    height = (
        _header_lines(table, panels)
        + sum(_row_lines(table, panels, row) for _, row in rows)
        + sum(len(panels) * lines(title, _SECTION) for title in {title for title, _ in rows})
        + lines(said, _CAPTION)
    )
    spacing = rf"\small\setlength{{\tabcolsep}}{{{3 if len(panels[0]) > _UPRIGHT_COLUMNS else 5}pt}}"
    return floating("table", [_FALLBACKS, spacing], [body, below], tall=height > _LINES_ON_ANY_PAGE)


def _key(table: Table, rows: Sequence[_Titled], said: str) -> Iterator[str]:
    """What each sign means, unless the words `said` explain it."""
    shown = table.shown
    cells = [(row.cells[place], table.columns[place]) for _, row in rows for place in shown]
    if any(cell.best for cell, _ in cells) and not _BOLD_SAID.search(said):
        yield "The best figure of a column is in bold."
    if any(display(cell, column) == _DASH for cell, column in cells) and not _DASH_SAID.search(said):
        yield "A dash means that there is no such figure."
    if Mark.DERIVED in table.common_marks:
        yield f"Every row {Mark.DERIVED.meaning}."
    for mark in table.row_marks:
        yield rf"\textsuperscript{{{mark.sign}}}\,{escape(mark.meaning[0].upper() + mark.meaning[1:])}."


def _panels(table: Table) -> list[list[int]]:
    """The places of each panel's columns. Every panel repeats those up to the name."""
    shown = table.shown
    names = 1 + next(index for index, place in enumerate(shown) if table.columns[place].style is Style.NAME)
    grouped = any(column.group for column in table.columns)
    blocks = [list(run) for _, run in groupby(shown[names:], lambda p: table.columns[p].group or p)]
    widths = [_column_width(table, place, turned=not grouped) for place in shown]
    panels = max(
        ceil(len(shown[names:]) / _COLUMNS_A_PANEL["grouped" if grouped else "plain"]),
        ceil(sum(widths[names:]) / (_PANEL - sum(widths[:names]))),
    )
    size = ceil(len(blocks) / panels) if panels else 1
    return [
        shown[:names] + [place for block in blocks[start : start + size] for place in block]
        for start in range(0, max(len(blocks), 1), size)
    ]


def _column_width(table: Table, place: int, *, turned: bool) -> float:
    column = table.columns[place]
    if column.is_text:
        texts = [column.label, *(display(row.cells[place], column) for row in table.rows)]
        return min(max(map(width, texts)), _TEXT)
    return max(_FIGURE, min(1.2 * lines(column.label, _HEAD) if turned else 0, _HEAD))


def _tabular(table: Table, places: Sequence[int], rows: Sequence[_Titled]) -> Iterator[str]:
    columns, explained = [table.columns[place] for place in places], table.row_marks
    yield FIT_LINE
    yield rf"\begin{{tabular}}{{@{{}}{''.join(map(_alignment, columns))}@{{}}}}"
    yield r"\toprule"
    yield from _header(columns)
    for title, section in groupby(rows, lambda titled: titled[0]):
        yield r"\midrule"
        if title:
            yield rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}{{\emph{{{wrapped(title, _SECTION)}}}}} \\"
        for _, row in section:
            signs = ",".join(mark.sign for mark in row.marks if mark in explained)
            yield " & ".join(_cell(row.cells[p], table.columns[p], signs) for p in places) + r" \\"
            # Otherwise the lines of two long names would read as one name.
            if _row_lines(table, [list(places)], row) > 1:
                yield r"\addlinespace[2pt]"
    yield r"\bottomrule"
    yield r"\end{tabular}}"


def _alignment(column: Column) -> str:
    return "@{~}r" if column.style is Style.DIFFERENCE else "l" if column.is_text else "r"


def _header(columns: Sequence[Column]) -> Iterator[str]:
    grouped = any(column.group for column in columns)
    if grouped:
        labels, rules, start = [], [], 1
        for label, span in groups(columns):
            head = wrapped(label, max(_HEAD, span * _FIGURE), "b")
            labels.append(rf"\multicolumn{{{span}}}{{c}}{{{head}}}")
            rules += [rf"\cmidrule(lr){{{start}-{start + span - 1}}}"] if label else []
            start += span
        yield " & ".join(labels) + r" \\"
        yield " ".join(rules)
    long = sum(min(width(column.label), _HEAD) for column in columns if not column.is_text) > _PANEL / 2
    turned = not grouped and (len(columns) > _UPRIGHT_COLUMNS or long)
    headings: list[str] = []
    for column in columns:
        head = wrapped(column.label, _HEAD, "b")
        if column.style is Style.DIFFERENCE:
            headings[-1] = rf"\multicolumn{{2}}{{c}}{{{headings[-1]}}}"
        elif turned and column.style is Style.NUMBER and len(column.label) > 1:
            headings.append(rf"\rotatebox{{90}}{{{head}}}")
        else:
            headings.append(head)
    yield " & ".join(headings) + r" \\"


def _cell(cell: Cell, column: Column, signs: str) -> str:
    if cell.flag:
        return rf"{{\scriptsize {escape(cell.flag)}}}\textsuperscript{{{Mark.PARTIAL.sign}}}"
    marks = rf"\textsuperscript{{{signs}}}" if column.style is Style.NAME and signs else ""
    text = wrapped(display(cell, column), _TEXT, after=marks)
    return rf"\textbf{{{text}}}" if cell.best else text
