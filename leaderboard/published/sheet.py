"""A sheet of figures as people keep it: with a title above, blank rows and decimal commas."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from leaderboard.errors import Invalid
from leaderboard.organizing import spreadsheets

# A spreadsheet keeps no more than these.
_MAX_DIGITS = 15
_NUMBER = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Record:
    """A row's cells, by their headings in lower case."""

    place: str
    cells: dict[str, str]

    def invalid(self, message: str) -> Invalid:
        return Invalid(f"{self.place}: {message}", field="file")

    def figure(self, heading: str) -> float | None:
        """A percentage, or None for a gap. No score reaches 1,000, so a comma is a decimal one."""
        text = self._plain(heading)
        if text in spreadsheets.GAPS:
            return None
        if not _NUMBER.fullmatch(text) or (figure := float(text.replace(",", "."))) > 100:
            found = self.cells[heading][:40]
            raise self.invalid(f"expected a percentage from 0 to 100 under “{heading}”, found “{found}”.")
        return figure

    def difference(self, heading: str) -> float | None:
        """A signed number of points, as in "(−1.30)". None for anything else."""
        text = self._signed(heading)
        if _NUMBER.fullmatch(text.removeprefix("-")) and not text.startswith("-+"):
            return points if abs(points := float(text)) <= 100 else None
        return None

    def digits(self, heading: str) -> int:
        """The decimals of a figure or a difference: 2 for "74.90"."""
        mantissa, _, exponent = self._signed(heading).partition("e")
        return int(min(max(len(mantissa.partition(".")[2]) - float(exponent or 0), 0), _MAX_DIGITS))

    def _signed(self, heading: str) -> str:
        return self._plain(heading).strip("() ").translate(str.maketrans("−–,", "--."))

    def has_number(self, heading: str) -> bool:
        return bool(_NUMBER.fullmatch(self._plain(heading)))

    def _plain(self, heading: str) -> str:
        return unicodedata.normalize("NFKC", self.cells.get(heading, "")).casefold().removesuffix("%").strip()


@dataclass(frozen=True, slots=True)
class Sheet:
    # In lower case, and as written.
    headings: dict[str, str]
    records: list[Record]


def read_sheet(data: bytes, name: str) -> Sheet:
    """Raises Invalid."""
    text = spreadsheets.text_of(data, name, "a table of scores")
    for delimiter in spreadsheets.DELIMITERS:
        rows = spreadsheets.rows_of(text, delimiter, name)
        for line, cells in rows:
            if "system" in map(str.casefold, cells) and sum(map(bool, cells)) > 1:
                headings = _headings(cells, f"{name}, line {line}")
                return Sheet(headings, list(_records(rows, [cell.casefold() for cell in cells], name)))
    raise Invalid(f"{name}: found no header row with a “system” column and columns of figures.", field="file")


def _headings(cells: list[str], place: str) -> dict[str, str]:
    headings: dict[str, str] = {}
    for cell in filter(None, cells):
        if cell.casefold() in headings:
            raise Invalid(f"{place}: two columns are headed “{cell}”.", field="file")
        headings[cell.casefold()] = cell
    return headings


def _records(rows: Iterator[tuple[int, list[str]]], header: list[str], name: str) -> Iterator[Record]:
    named = [place for place, heading in enumerate(header) if heading]
    for line, cells in rows:
        # A lone cell is a note or a section's title, and long sheets repeat their header.
        if sum(map(bool, cells)) < 2 or [cell.casefold() for cell in cells] == header:
            continue
        record = Record(f"{name}, line {line}", {header[p]: cells[p] for p in named if p < len(cells)})
        # Unheaded columns on the left hold row numbers; elsewhere they mean that cells have slipped.
        stray = any(cell and place > named[0] and place not in named for place, cell in enumerate(cells))
        if stray or len(cells) <= named[-1]:
            hint = "Put decimal commas in quotes, and head every column" if stray else "Leave a gap empty"
            raise record.invalid(f"the cells do not line up with the {len(named)} headings. {hint}.")
        yield record
