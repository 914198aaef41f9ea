from scoring.tables.render.terminal import to_text
from scoring.tables.table import Cell, Column, Mark, Row, Section, Style, Table

COLUMNS = (
    Column("name", "Name", Style.NAME),
    Column("hidden", "Hidden", Style.DATA),
    Column("low", "From", group="A long interval"),
    Column("high", "To", group="A long interval"),
    Column("n", "Count", digits=0),
)


def table_of(name):
    first = Row((Cell(name), Cell("x"), Cell(-1.5), Cell(2.0, best=True), Cell(1200)))
    second = Row((Cell("b"), Cell("x"), Cell(), Cell(10.0), Cell(0, flag="missing")), (Mark.PARTIAL,))
    return Table("Caption.", COLUMNS, (Section((first,)), Section((second,), "Rest")), ("A note.",))


def test_columns_line_up_under_their_groups():
    assert to_text(table_of("日本")).splitlines() == [
        "Caption.",
        "",
        "       A long interval",
        "Name      From     To     Count",
        "-------------------------------",
        "日本     −1.50   2.00*    1,200",
        "-- Rest -----------------------",
        "b [i]        –  10.00   missing",
        "",
        f"[i] {Mark.PARTIAL.meaning}",
        "A note.",
    ]


def test_a_wide_table_becomes_panels_that_repeat_the_names():
    lines = to_text(table_of("alpha"), 24).splitlines()
    assert max(map(len, lines)) <= 24
    assert [line.split() for line in lines if "alpha" in line] == [
        ["alpha", "−1.50", "2.00*"],
        ["alpha", "1,200"],
    ]


def test_a_name_cannot_steer_the_terminal():
    assert r"\x1b[2J\n" in to_text(table_of("\x1b[2J\n"))


def test_an_empty_table_says_why():
    assert to_text(Table("Caption.", COLUMNS, (), why_empty="Nothing yet.")) == "Caption.\n\nNothing yet.\n"
