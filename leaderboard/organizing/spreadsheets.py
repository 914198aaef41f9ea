"""The rows of a CSV file as spreadsheets save it, in any usual delimiter and encoding."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator

from leaderboard.errors import Invalid
from scoring.formats.decoding import UNICODE, decode
from scoring.limits import MB
from scoring.problems import Refused

MAX_BYTES = 5 * MB
DELIMITERS = ",;\t|"
GAPS = {"", "-", "--", "–", "—", "n/a", "na", "#n/a", "nan", "null", "none"}


def is_gap(cell: str) -> bool:
    return cell.casefold() in GAPS


def text_of(data: bytes, name: str, holding: str) -> str:
    """`holding` is what the file should be, such as "a table of scores". Raises Invalid."""
    if len(data) > MAX_BYTES:
        raise Invalid(f"{name} is over {MAX_BYTES // MB} MB, too large for {holding}.", field="file")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Invalid(f"{name} is a workbook or a zip. Save the sheet as CSV.", field="file")
    try:
        # Excel's plain "CSV" is in the Windows code page.
        return decode(data, name, encodings=(*UNICODE, "cp1252"))
    except Refused as refused:
        raise Invalid(str(refused), field="file") from None


def rows_of(text: str, delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's last line, and its tidied cells. Raises Invalid."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [tidy_cell(cell) for cell in cells]
    except csv.Error as error:
        raise Invalid(f"{name}, line {reader.line_num}: this is not CSV ({error}).", field="file") from error


def tidy_cell(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
    # Two ways to keep a spreadsheet from reading a cell as a formula or a date.
    cell = re.sub(r"""^'(?=\d)|^="(.*)"$""", r"\1", cell)
    # Our own files have the apostrophe after a semicolon too.
    return re.sub(r"""(^|;)'(?= ?"*[-=+@－＝＋＠])""", r"\1", cell)
