import csv
import io
import json

import pytest

from leaderboard.tables.html import to_html
from scoring.tables.render.data import to_csv, to_json
from scoring.tables.render.latex import to_latex
from scoring.tables.render.latex_text import escape
from scoring.tables.table import Cell, Column, Row, Section, Style, Table


def table_of(*names, figure=-1.5, key="score", link=""):
    columns = (Column("system", "System", Style.NAME), Column(key, key))
    rows = tuple(Row((Cell(name, link=link), Cell(figure))) for name in names)
    return Table(names[0], columns, (Section(rows, names[0]),), notes=names[:1], title=names[0])


@pytest.mark.parametrize("name", ["=1+1", "+x", "-x", "@SUM(A1)", " =1", "＝1", "a;=1+1", "a\t=1", 'a;"=1'])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_text_in_a_csv_is_a_formula_however_it_is_split(name, delimiter):
    text = to_csv(table_of(name, key=name, figure=1.0)).removeprefix("\ufeff")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_negative_numbers_and_ordinary_names_stay_as_they_are_in_a_csv():
    assert to_csv(table_of("a-b, c")).splitlines() == ["system,score,notes", '"a-b, c",-1.50,']


def test_a_csv_with_accents_starts_with_the_mark_that_excel_needs():
    assert to_csv(table_of("Řeč")).startswith("\ufeffsystem")


def test_a_figure_that_rounds_to_zero_has_no_minus_sign():
    table = table_of("a", figure=-0.001)
    assert "a,0.00" in to_csv(table) and ">0.00<" in to_html(table)


def test_a_dataset_named_like_another_column_keeps_its_own_key():
    [row] = json.loads(to_json(table_of("a", key="system")))["rows"]
    assert row == {"system": "a", "system_": -1.5, "notes": []}


def test_names_and_links_stay_text_in_html():
    html = to_html(table_of('"><img src=x>', key="<img>", link="javascript:alert(1)"))
    assert "<img" not in html and "href" not in html
    assert "<bdi>&quot;&gt;&lt;img src=x&gt;</bdi>" in html


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("a_b 5% &#\\", r"a\_b 5\% \&\#\textbackslash{}"),
        ("[1] *", "{[}1{]} {*}"),
        ("^^5c", r"\textasciicircum{}\textasciicircum{}5c"),
        ("Z\u030celva", "Želva"),
        ("two\n\nlines", "two lines"),
        ("Да да", r"\cbtext{european}{{414}{430}{434}}{Да да}{Da da}"),
        ("x共", r"x\cbtext{cjk}{{5171}}{共}{{\scriptsize[U+5171]}\allowbreak{}}"),
    ],
)
def test_text_is_escaped_for_latex(text, source):
    assert escape(text) == source


def test_a_long_table_continues_in_further_floats():
    source = to_latex(table_of(*(f"S{number}" for number in range(100))))
    assert (source.count(r"\begin{table*}"), source.count(r"\label"), source.count("$-$1.50")) == (3, 1, 100)
    assert to_latex(table_of(*["many words " * 25] * 8)).count(r"\begin{table*}") == 2
