"""Registration forms' files, as spreadsheets save them."""

import csv
import io

import pytest

from leaderboard.errors import Invalid
from leaderboard.organizing import registrations

FORM = [
    [
        "Timestamp",
        "Email Address",
        "Name of the team leader",
        "Team name (as it should appear on the leaderboard, in the paper, and in mail to members)",
        "Your institution, or company",
        "E-mails of the other members, if any\n(e.g. jane@example.org, joe@example.org)",
        "Supervisor's email",
        "Comments",
    ],
    ["2027/01/05 9:12:01 AM", "Zoe@Example.org", "Zoë", "Café; crème", "Université", "", "s@example.org", ""],
    [
        *("2027/01/06 10:00:00 AM", "max@example.org ", "Max", "Coref@Home", "n/a"),
        *("Ida <ida@example.org>; mailto:o'neil@example.org and\nMAX@example.org.", "", "cc x@example.org"),
    ],
]
READ = [
    ("Café; crème", "Université", ["zoe@example.org"]),
    ("Coref@Home", "", ["max@example.org", "ida@example.org", "o'neil@example.org"]),
]


def saved(rows, delimiter=",", encoding="utf-8"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue().encode(encoding)


def read(data):
    responses = registrations.read(data, "form.csv")
    return [(row.team, row.affiliation, row.addresses) for row in responses.registrations(responses.guess())]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_form_reads_the_same_however_it_is_saved(delimiter, encoding):
    assert read(saved(FORM, delimiter, encoding)) == READ


@pytest.mark.parametrize(
    "rows",
    [
        [["Teams of 2027", "by org@example.org"], [], *FORM, ["", "", ""]],
        [["Teams", "January"], FORM[0], FORM[1], FORM[0], FORM[2]],
        [["", *FORM[0]], ["1", *FORM[1]], ["2", *FORM[2]]],
        [row[::-1] for row in FORM],
    ],
)
def test_titles_row_numbers_and_the_order_of_columns_change_nothing(rows):
    assert [(*about, set(people)) for *about, people in read(saved(rows))] == [(*a, set(p)) for *a, p in READ]


def test_addresses_may_have_a_column_each():
    data = b"Team,Member 1,Email 1,Email 2\nA,Al,a@example.org,b@example.org\nB,Cy,c@example.org"
    assert read(data) == [("A", "", ["a@example.org", "b@example.org"]), ("B", "", ["c@example.org"])]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"A,a@example.org\nB,b@example.org\n", "no row of headings"),
        (b"Team,Email\n", "no team below"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        (b"Team,Email\n" + b"A,a@example.org\n" * 501, "over 500 rows"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(data, message):
    with pytest.raises(Invalid, match=message):
        read(data)
