"""A table for a paper. It needs booktabs, and with graphicx it also shrinks to fit the page."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from leaderboard.tables.render.latex_text import PLAIN_CBTEXT, escape, width
from leaderboard.tables.table import Cell, Column, Mark, Row, Style, Table, display, groups

# A float cannot break across pages, so a longer table continues in another.
_LINES_A_PAGE = 52
_HEADER_LINES = 4
# Wider tables are set as panels, one below the other.
_COLUMNS_A_PANEL = {"grouped": 18, "plain": 28}
_UPRIGHT_COLUMNS = 12
_LONG_TEXT = 32
_FALLBACKS = r"\providecommand{\resizebox}[3]{#3}\providecommand{\rotatebox}[2]{#2}"

_Titled = tuple[str, Row]


def to_latex(table: Table) -> str:
    rows = [(section.title, row) for section in table.sections for row in section.rows]
    panels = _panels(table)
    size = max(_LINES_A_PAGE // len(panels) - _HEADER_LINES, 4)
    parts = _parts(table, rows, size)
    floats = (_float(table, panels, part, continued=number > 0) for number, part in enumerate(parts))
    return "% Needs \\usepackage{booktabs,graphicx}\n" + "\n".join(floats)


def _parts(table: Table, rows: Sequence[_Titled], size: int) -> list[list[_Titled]]:
    """Runs of rows that take at most `size` lines each."""
    texts = [place for place in table.shown if table.columns[place].is_text]
    parts: list[list[_Titled]] = [[]]
    used = 0
    for title, row in rows:
        lines = max(1 + width(str(row.cells[place].value)) // _LONG_TEXT for place in texts)
        if parts[-1] and used + lines > size:
            parts.append([])
            used = 0
        parts[-1].append((title, row))
        used += lines
    return parts


def _float(table: Table, panels: list[list[int]], rows: Sequence[_Titled], *, continued: bool) -> str:
    tabulars = ("\n".join(_tabular(table, panel, rows)) for panel in panels)
    body = "\n\\par\\medskip\n".join(tabulars) if rows else rf"\emph{{{escape(table.why_empty)}}}"
    if continued:
        caption = rf"\addtocounter{{table}}{{-1}}\caption[]{{{escape(table.title)}, continued.}}"
    else:
        caption = rf"\caption[{escape(table.title)}]{{{_caption(table)}}}" + f"\n\\label{{tab:{table.name}}}"
    lines = [
        r"\begin{table*}[tp]",
        _FALLBACKS,
        *([PLAIN_CBTEXT] if r"\cbtext" in body + caption else []),
        rf"\centering\small\setlength{{\tabcolsep}}{{{3 if len(panels[0]) > _UPRIGHT_COLUMNS else 5}pt}}",
        body,
        caption,
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _caption(table: Table) -> str:
    meanings = [
        rf"\textsuperscript{{{mark.sign}}}\,{escape(mark.meaning[0].upper() + mark.meaning[1:])}."
        for mark in table.marks
    ]
    return " ".join([escape(table.caption), *meanings, *map(escape, table.notes)])


def _panels(table: Table) -> list[list[int]]:
    """The places of each panel's columns. Every panel repeats those up to the name."""
    shown = table.shown
    names = 1 + next(index for index, place in enumerate(shown) if table.columns[place].style is Style.NAME)
    grouped = any(column.group for column in table.columns)
    blocks = [list(run) for _, run in groupby(shown[names:], lambda p: table.columns[p].group or p)]
    panels = -(-len(shown[names:]) // _COLUMNS_A_PANEL["grouped" if grouped else "plain"])
    size = -(-len(blocks) // panels) if panels else 1
    return [
        shown[:names] + [place for block in blocks[start : start + size] for place in block]
        for start in range(0, max(len(blocks), 1), size)
    ]


def _tabular(table: Table, places: Sequence[int], rows: Sequence[_Titled]) -> Iterator[str]:
    columns, marks = [table.columns[place] for place in places], table.marks
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{@{{}}{''.join(map(_alignment, columns))}@{{}}}}"
    yield r"\toprule"
    yield from _header(columns)
    for title, section in groupby(rows, lambda titled: titled[0]):
        yield r"\midrule"
        if title:
            yield rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}{{\emph{{{escape(title)}}}}} \\"
        for _, row in section:
            own = [mark for mark in row.marks if mark in marks]
            yield " & ".join(_cell(row.cells[place], table.columns[place], own) for place in places) + r" \\"
    yield r"\bottomrule"
    yield r"\end{tabular}}"


def _alignment(column: Column) -> str:
    return "@{~}r" if column.style is Style.DIFFERENCE else "l" if column.is_text else "r"


def _header(columns: Sequence[Column]) -> Iterator[str]:
    grouped = any(column.group for column in columns)
    if grouped:
        labels, rules, start = [], [], 1
        for label, span in groups(columns):
            labels.append(rf"\multicolumn{{{span}}}{{c}}{{{escape(label)}}}")
            rules += [rf"\cmidrule(lr){{{start}-{start + span - 1}}}"] if label else []
            start += span
        yield " & ".join(labels) + r" \\"
        yield " ".join(rules)
    turned = not grouped and len(columns) > _UPRIGHT_COLUMNS
    headings: list[str] = []
    for column in columns:
        if column.style is Style.DIFFERENCE:
            headings[-1] = rf"\multicolumn{{2}}{{c}}{{{headings[-1]}}}"
        elif turned and column.style is Style.NUMBER and len(column.label) > 1:
            headings.append(rf"\rotatebox{{90}}{{{escape(column.label)}}}")
        else:
            headings.append(escape(column.label))
    yield " & ".join(headings) + r" \\"


def _cell(cell: Cell, column: Column, marks: Sequence[Mark]) -> str:
    if cell.flag:
        return r"0\textsuperscript{i}"
    plain = display(cell, column)
    text = escape(plain)
    if column.style is Style.NAME and marks:
        text += rf"\textsuperscript{{{','.join(mark.sign for mark in marks)}}}"
    if column.is_text and width(plain) > _LONG_TEXT:
        return rf"\parbox[t]{{18em}}{{\raggedright {text}\strut}}"
    return rf"\textbf{{{text}}}" if cell.best else text
