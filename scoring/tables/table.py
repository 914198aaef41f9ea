"""The table that HTML, CSV, LaTeX, JSON and the terminal all render."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple


class Style(Enum):
    NAME = auto()  # heads its row
    TEXT = auto()
    RANK = auto()
    NUMBER = auto()
    DIFFERENCE = auto()  # signed, in parentheses beside the column before it
    DATA = auto()  # for CSV and JSON alone, where a page has sections and marks


@dataclass(frozen=True, slots=True)
class Column:
    key: str
    label: str
    style: Style = Style.NUMBER
    digits: int = 2
    group: str = ""
    shaded: bool = False
    primary: bool = False
    # Last in CSV and JSON, so that scripts find the columns of release 1 in their places.
    appended: bool = False

    @property
    def is_text(self) -> bool:
        return self.style in (Style.NAME, Style.TEXT, Style.DATA)


class Cell(NamedTuple):
    value: str | float | None = None
    best: bool = False
    # "missing" or "refused": there is no result. Readers see this, and programs the value, which counts 0.
    flag: str = ""
    link: str = ""
    # The decimals that a figure was published with. They hold in every format.
    digits: int | None = None
    # Its page on the site, which a table links in place of `link` while it is shown there.
    page: str = ""


class Mark(Enum):
    """A remark on a row: its label on a page, its sign in print, and what it means."""

    BASELINE = "baseline", "b", "a baseline of the organizers, not ranked"
    REFERENCE = "reference", "r", "for reference, not ranked; its data may differ"
    PUBLISHED = "published", "p", "published figures, not computed here"
    DERIVED = "derived here", "d", "has figures worked out on this site from published, rounded ones"
    QUOTED = "quoted only", "q", "quoted from a publication; this site has no scores to compute it from"
    OTHER_DATA = "other data", "o", "scored on other data, so not directly comparable with the rest"
    STALE = "stale", "s", "scored with earlier data or an earlier scorer, and not yet rescored"
    EARLIER = "earlier scorer", "e", "published with an earlier scorer; the present one might change it"
    HEADS = "derived heads", "h", "mention heads were derived from the input's trees"
    PARTIAL = "incomplete", "i", "some datasets are missing or were refused, and count 0 in averages"
    LEFT_OUT = "incomplete", "i", "some datasets are missing or were refused, and are left out of this row"
    LEADING = "level with leader", "=", "cannot be told apart from the leader (p ≥ 0.05)"
    UNANALYSED = "analysis failed", "f", "its analysis failed; the organizers have been told"

    def __init__(self, label: str, sign: str, meaning: str) -> None:
        self.label, self.sign, self.meaning = label, sign, meaning


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[Cell, ...]
    marks: tuple[Mark, ...] = ()
    team_id: int | None = None
    # The particulars of its marks, for CSV and JSON: "cs_pdt missing".
    notes: tuple[str, ...] = ()
    # Last in CSV and JSON, like such a column.
    appended: bool = False
    # How its scores were computed. `signing.signed` shows it.
    signature: str | None = None


@dataclass(frozen=True, slots=True)
class Section:
    rows: tuple[Row, ...]
    title: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    caption: str
    columns: tuple[Column, ...]
    sections: tuple[Section, ...]
    notes: tuple[str, ...] = ()
    # Shown in place of a table without rows.
    why_empty: str = ""
    name: str = ""
    title: str = ""

    @property
    def rows(self) -> list[Row]:
        return [row for section in self.sections for row in section.rows]

    @property
    def shown(self) -> list[int]:
        """The places of the columns that a reader sees."""
        return [place for place, column in enumerate(self.columns) if column.style is not Style.DATA]

    @property
    def figures(self) -> list[int]:
        """The places of the columns of scores and counts."""
        return [place for place, column in enumerate(self.columns) if column.style is Style.NUMBER]

    @property
    def all_published(self) -> bool:
        return all(Mark.PUBLISHED in row.marks and Mark.DERIVED not in row.marks for row in self.rows)

    @property
    def common_marks(self) -> list[Mark]:
        """Where the figures are from, if that is the same for all rows. It is then said once, not on each."""
        rows = self.rows
        origins = [mark for mark in self.marks if mark in (Mark.PUBLISHED, Mark.DERIVED)]
        return [mark for mark in origins if len(rows) > 1 and all(mark in row.marks for row in rows)]

    @property
    def row_marks(self) -> list[Mark]:
        """Those that are shown on their rows."""
        common = self.common_marks
        return [mark for mark in self.marks if mark not in common]

    @property
    def marks(self) -> list[Mark]:
        """Those that need explaining. Where every row is published, a note says so once instead."""
        used = {mark for row in self.rows for mark in row.marks}
        if any(cell.flag for row in self.rows for cell in row.cells):
            used.add(Mark.PARTIAL)
        if self.all_published:
            used.discard(Mark.PUBLISHED)
        return [mark for mark in Mark if mark in used]


def groups(columns: Sequence[Column]) -> Iterator[tuple[str, int]]:
    """The upper row of a header: each label, and how many columns it spans."""
    return ((label, len(list(run))) for label, run in groupby(columns, lambda column: column.group))


def display(cell: Cell, column: Column) -> str:
    """A cell as people read it."""
    if cell.flag:
        return cell.flag
    if cell.value is None:
        return "" if column.is_text or column.style in (Style.DIFFERENCE, Style.RANK) else "–"
    if isinstance(cell.value, str):
        return cell.value
    digits = column.digits if cell.digits is None else cell.digits
    text = (
        f"({cell.value:+z.{digits}f})" if column.style is Style.DIFFERENCE else f"{cell.value:z,.{digits}f}"
    )
    return text.replace("-", "−")
