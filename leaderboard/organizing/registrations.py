"""Reading the CSV of a registration form, whose headings are its questions, or the list of teams."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from leaderboard.errors import Invalid
from leaderboard.organizing import spreadsheets
from leaderboard.organizing.spreadsheets import is_gap

MAX_ROWS = 500
MAX_COLUMNS = 200
MAX_ADDRESSES = 2000
# Titles and notes may stand above the header.
_HEADER_WITHIN = 30
_SEPARATORS = re.compile(r"""[\s,;:<>()\[\]"“”/|]+""")
# The first pattern that fits a heading decides.
_TEAM = [
    r"^(team|group)\W*$",
    r"(team|group)(['’]s)?[ _-]?name|name (of|for) (your |the )?(team|group)\b(?!\S* (lead|memb|cont|capt))",
    r"^(?!.*(memb|lead|mail|size|many|affil|contact|capt|[\W_]id\b)).*\bteam",
]
_AFFILIATION = [r"^affiliations?\W*$", r"affiliat", r"institut|organi[sz]ation|universit|company"]
_ASKS_FOR_MAIL = re.compile(r"mail|member")
_ABOUT_OTHERS = re.compile(r"terms|comment|remark|question|note|supervis|advis")
# With these headings, the file is the site's own list.
_OWN_HEADINGS = {"task", "team", "status", "members"}


@dataclass(frozen=True, slots=True)
class Columns:
    """Places in a row, from 0."""

    team: int | None
    affiliation: int | None
    addresses: Sequence[int]


@dataclass(frozen=True, slots=True)
class Registration:
    # As a spreadsheet numbers it: a cell may hold several lines.
    row: int
    team: str
    affiliation: str
    addresses: list[str]
    # Cells that should hold an address and do not.
    unread: list[str]
    has_slipped: bool
    # Only the site's own list has these. `task` is empty unless it lists several.
    status: str
    task: str


@dataclass(frozen=True, slots=True)
class Responses:
    headings: list[str]
    rows: list[tuple[int, list[str]]]

    def guess(self) -> Columns:
        addresses = [place for place in range(len(self.headings)) if self._holds_addresses(place)]
        team = self._first(_TEAM, but=addresses)
        return Columns(team, self._first(_AFFILIATION, but=[*addresses, team]), addresses)

    def registrations(self, columns: Columns) -> list[Registration]:
        own = {heading.casefold(): place for place, heading in enumerate(self.headings)}
        status, task = (own["status"], own["task"]) if own.keys() >= _OWN_HEADINGS else (None, None)
        several = len({_cell(cells, task) for _, cells in self.rows} - {""}) > 1
        found = []
        for number, cells in self.rows:
            people = [_cell(cells, place) for place in columns.addresses]
            affiliation = _cell(cells, columns.affiliation)
            registration = Registration(
                row=number,
                team=_cell(cells, columns.team),
                affiliation="" if is_gap(affiliation) else affiliation,
                addresses=list(dict.fromkeys(each for cell in people for each in addresses_in(cell))),
                unread=[cell for cell in people if _lacks_an_address(cell)],
                has_slipped=any(cells[len(self.headings) :]),
                status=_cell(cells, status),
                task=_cell(cells, task) if several else "",
            )
            found.append(registration)
        if sum(len(each.addresses) for each in found) > MAX_ADDRESSES:
            raise Invalid(f"The file has over {MAX_ADDRESSES:,} addresses. Import it in parts.", field="file")
        return found

    def _holds_addresses(self, place: int) -> bool:
        heading = self.headings[place].casefold()
        cells = [cells[place] for _, cells in self.rows if not is_gap(_cell(cells, place))]
        holding = sum(any(map(_is_whole, addresses_in(cell))) for cell in cells)
        if not holding or (_ABOUT_OTHERS.search(heading[:40]) and not re.match(r"e?-?mail", heading)):
            return False
        return bool(_ASKS_FOR_MAIL.search(heading)) or 2 * holding > len(cells)

    def _first(self, patterns: list[str], *, but: Sequence[int | None]) -> int | None:
        headings = {place: h.casefold() for place, h in enumerate(self.headings) if place not in but}
        fitting = (place for pattern in patterns for place, h in headings.items() if re.search(pattern, h))
        return next(fitting, None)


def addresses_in(cell: str) -> list[str]:
    """ "Ann <Ann@example.org>; bob@example.org." gives both, in lower case. They may be invalid."""
    words = _SEPARATORS.split(unicodedata.normalize("NFKC", cell))
    return [word.strip(".'‘’").lower() for word in words if "@" in word]


def read(data: bytes, name: str) -> Responses:
    """Raises Invalid."""
    text = spreadsheets.text_of(data, name, "a list of teams")
    readings = [found for delimiter in spreadsheets.DELIMITERS if (found := _reading(text, delimiter, name))]
    if not readings:
        message = f"{name}: found no row of headings, such as “Team name” and “Email”, above the teams."
        raise Invalid(message, field="file")
    # A question may hold commas where semicolons part the cells, but then the rows do not line up with it.
    best = max(readings, key=lambda r: (sum(len(c) == len(r.headings) for _, c in r.rows), len(r.headings)))
    if not best.rows:
        raise Invalid(f"{name} has headings, and no team below them.", field="file")
    if len(best.rows) > MAX_ROWS or len(best.headings) > MAX_COLUMNS:
        message = f"{name} has over {MAX_ROWS} rows or {MAX_COLUMNS} columns. Import it in parts."
        raise Invalid(message, field="file")
    return best


def _reading(text: str, delimiter: str, name: str) -> Responses | None:
    numbered = enumerate((cells for _, cells in spreadsheets.rows_of(text, delimiter, name)), 1)
    rows = list(islice((row for row in numbered if any(row[1])), _HEADER_WITHIN + MAX_ROWS + 1))
    if (start := _header([cells for _, cells in rows[:_HEADER_WITHIN]])) is None:
        return None
    headings = rows[start][1]
    return Responses(headings, [row for row in rows[start + 1 :] if row[1] != headings])


def _header(rows: list[list[str]]) -> int | None:
    """The fullest row above the first that has an address. A question may give an address as an example."""
    counts = [sum(map(bool, cells)) for cells in rows]
    filled: dict[int, int] = {}
    for place, cells in enumerate(rows):
        # A title is short, and may have an address too.
        if counts[place] < 2 or (not filled and 3 * counts[place] < max(counts)):
            continue
        with_address = [cell.casefold() for cell in cells if any(map(_is_whole, addresses_in(cell)))]
        if not all(_ASKS_FOR_MAIL.search(_without_addresses(cell)) for cell in with_address):
            break
        filled[place] = counts[place]
    return max(filled, key=filled.__getitem__, default=None)


def _without_addresses(cell: str) -> str:
    return " ".join(word for word in cell.split() if "@" not in word)


def _is_whole(address: str) -> bool:
    """Unlike "Coref@Home", which is a team."""
    return "." in address.partition("@")[2]


def _lacks_an_address(cell: str) -> bool:
    return bool(re.search(r"[(\[]at[)\]]", cell)) or not (is_gap(cell) or addresses_in(cell))


def _cell(cells: list[str], place: int | None) -> str:
    return cells[place] if place is not None and place < len(cells) else ""
