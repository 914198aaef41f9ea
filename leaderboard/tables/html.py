"""A table for a page. A template would take several times as long over thousands of cells."""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import takewhile

from django.utils.safestring import SafeString, mark_safe

from scoring.tables.table import Cell, Column, Mark, Row, Style, Table, display, groups

_CLASSES = {
    Style.NAME: "name",
    Style.TEXT: "text",
    Style.RANK: "rank",
    Style.NUMBER: "num",
    Style.DIFFERENCE: "difference",
}
# So many dashes in a row are replaced by words.
_LONG_GAP = 4
_TONES = {
    Mark.PUBLISHED: "published",
    Mark.DERIVED: "published",
    Mark.OTHER_DATA: "warning",
    Mark.LEFT_OUT: "missing",
    Mark.STALE: "warning",
    Mark.EARLIER: "warning",
    Mark.PARTIAL: "missing",
    Mark.LEADING: "success",
    Mark.UNANALYSED: "failed",
}


def to_html(table: Table, *, on_site: bool = True) -> SafeString:
    """Away from the site, a name links to its paper or code, since its page is not there."""
    if not table.rows:
        return mark_safe(f'<p class="empty">{escape(table.why_empty)}</p>')
    return mark_safe("\n".join([*_table(table, on_site), *_notes(table)]))


def _table(table: Table, on_site: bool) -> Iterator[str]:
    shown, marks, heat = table.shown, table.row_marks, _heat_scale(table)
    columns = [table.columns[place] for place in shown]
    classes = _classes(columns)
    shaded = " heat" if any(column.shaded for column in columns) else ""
    source = f' <span class="badge published">{Mark.PUBLISHED.meaning}</span>' if table.all_published else ""
    if Mark.DERIVED in table.common_marks:
        source = " " + _badge(Mark.DERIVED)
    yield f'<p class="caption">{escape(table.caption)}{source}</p>'
    yield f'<div class="table-scroll" role="region" aria-label="{escape(table.title)}" tabindex="0">'
    yield f'<table class="results{shaded}"><thead>{_header(columns, classes)}</thead>'
    for section in filter(lambda section: section.rows, table.sections):
        yield "<tbody>"
        if section.title:
            title = f"<span>{escape(section.title)}</span>"
            yield f'<tr class="section"><th scope="rowgroup" colspan="{len(columns)}">{title}</th></tr>'
        for row in section.rows:
            cells = [
                _name(row.cells[place], row, marks, on_site)
                if column.style is Style.NAME
                else _cell(row.cells[place], column, kind, heat)
                for place, column, kind in zip(shown, columns, classes, strict=True)
            ]
            if (gap := _unpublished(table, row)) >= _LONG_GAP:
                cells[-gap:] = [f'<td colspan="{gap}" class="unpublished starts">not published</td>']
            team = f' data-team="{row.team_id}"' if row.team_id else ""
            yield f"<tr{team}>{''.join(cells)}</tr>"
        yield "</tbody>"
    yield "</table></div>"


def _unpublished(table: Table, row: Row) -> int:
    """How many cells a published row ends with that have no figure."""
    if Mark.PUBLISHED not in row.marks:
        return 0
    places = reversed(table.shown)
    return len(list(takewhile(lambda p: row.cells[p].value is None and not table.columns[p].is_text, places)))


def _classes(columns: Sequence[Column]) -> list[str]:
    return [
        _CLASSES[column.style] + " primary" * column.primary + " starts" * (column.group != before.group)
        for before, column in zip([columns[0], *columns], columns, strict=False)
    ]


def _header(columns: Sequence[Column], classes: Sequence[str]) -> str:
    upper = "".join(
        f'<th scope="colgroup" colspan="{span}" class="starts">{escape(label)}</th>'
        if label
        else f'<td colspan="{span}"></td>'
        for label, span in groups(columns)
    )
    lower = "".join(
        f'<th scope="col" class="{kind}">{_heading(column)}</th>'
        for column, kind in zip(columns, classes, strict=True)
    )
    return (f'<tr class="groups">{upper}</tr>' if any(c.group for c in columns) else "") + f"<tr>{lower}</tr>"


def _heading(column: Column) -> str:
    if column.style is Style.DIFFERENCE:
        return '<span class="visually-hidden">Difference</span>'
    # A dataset's name may break after its language, which keeps many columns narrow.
    return escape(column.label).replace("_", "_<wbr>")


def _name(cell: Cell, row: Row, marks: Sequence[Mark], on_site: bool) -> str:
    badges = "".join(" " + _badge(mark, row.notes) for mark in row.marks if mark in marks)
    name = _text(cell._replace(link=cell.page) if on_site and cell.page else cell)
    return f'<th scope="row" class="name">{name}{badges}</th>'


def _text(cell: Cell) -> str:
    return _linked(f"<bdi>{escape(str(cell.value or ''))}</bdi>", cell)


def _linked(text: str, cell: Cell) -> str:
    if cell.page and cell.link == cell.page:
        return f'<a href="{escape(cell.page)}">{text}</a>'
    if cell.link.lower().startswith(("https://", "http://", "/")):
        return f'<a href="{escape(cell.link)}" rel="nofollow ugc">{text}</a>'
    return text


def _cell(cell: Cell, column: Column, kind: str, heat: Callable[[float], int]) -> str:
    if cell.flag:
        return f'<td class="{kind} unscored" title="Such a dataset counts 0">{escape(cell.flag)}</td>'
    if isinstance(cell.value, str):
        return f'<td class="{kind}">{_text(cell)}</td>'
    text = f"<b>{display(cell, column)}</b>" if cell.best else display(cell, column)
    shade = f' style="--heat:{heat(cell.value)}%"' if column.shaded and cell.value is not None else ""
    return f'<td class="{kind}"{shade}>{_linked(text, cell) if cell.link else text}</td>'


def _heat_scale(table: Table) -> Callable[[float], int]:
    values = sorted(
        cell.value
        for row in table.rows
        for cell, column in zip(row.cells, table.columns, strict=True)
        if column.shaded and not cell.flag and isinstance(cell.value, int | float)
    )
    # The lowest twentieth is left blank, lest one failure squeeze all other scores into one shade.
    low, high = (values[len(values) // 20], values[-1]) if values else (0, 0)
    return lambda value: round(100 * max(value - low, 0) / (high - low)) if high > low else 50


def _badge(mark: Mark, particulars: Sequence[str] = ()) -> str:
    told = particulars and mark in (Mark.PARTIAL, Mark.LEFT_OUT, Mark.OTHER_DATA)
    title = f"{mark.meaning}: {', '.join(particulars)}" if told else mark.meaning
    return f'<span class="badge {_TONES.get(mark, "")}" title="{escape(title)}">{mark.label}</span>'


def _notes(table: Table) -> Iterator[str]:
    if table.marks or table.notes:
        yield '<ul class="plain table-notes">'
        yield from (f"<li>{_badge(mark)} {escape(mark.meaning)}</li>" for mark in table.row_marks)
        if Mark.DERIVED in table.common_marks:
            yield f"<li>Every row {Mark.DERIVED.meaning}.</li>"
        yield from (f"<li>{escape(note)}</li>" for note in table.notes)
        yield "</ul>"
