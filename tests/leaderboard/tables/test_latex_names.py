"""The longest names and the hardest letters, as real engines set them."""

import io
import re
import subprocess
import unicodedata
import zipfile
from itertools import combinations

import pytest

from leaderboard.charts.chart import Chart, Kind, Series
from leaderboard.charts.pgfplots import to_pgfplots
from leaderboard.models import Dataset, Phase, System, Task, Team, Track
from leaderboard.participants.systems import MAX_FACT_LENGTH
from scoring.tables.render.latex import to_latex
from scoring.tables.render.latex_floats import macros
from scoring.tables.render.latex_text import escape
from scoring.tables.table import Cell, Column, Mark, Row, Section, Style, Table
from tests.cast import make_team
from tests.leaderboard.props import add_run, analyse, get
from tests.leaderboard.tables.test_latex import ENGINES, compiled

LLAMA = "llama3_70b_instruct_qlora_multilingual_v2"
SEEDS = ["W", LLAMA, "ש", "Щ", "共", "ص", "क्षि", "Ệ", "@%", "😀", "Mm "]
VIETNAMESE = [
    unicodedata.normalize("NFC", vowel + tone)
    for vowel in "aăâeêioôơuưyAĂÂEÊIOÔƠUƯY"
    for tone in "\u0300\u0301\u0303\u0309\u0323"
]
WORDS = ["Đặng", "Việt", "Trường", "Nguyễn", "Ștefan", "Țară", "Ģirts", "Ķēniņš", "ģļŗ", "Lǚ", "Ẹ́kọ́", "ą́ǭ"]


def longest(seed, model, field="name"):
    return (seed * 300)[: model._meta.get_field(field).max_length].strip()


def paper(folder, *parts, preamble=""):
    """A document that loads just what the parts say they need."""
    needed = re.findall(r"^% Needs (.*)", "\n".join(parts), re.M)
    source = [r"\documentclass{article}", preamble, *needed, r"\begin{document}", *parts, r"\end{document}"]
    (folder / "main.tex").write_text("\n".join(source), encoding="utf-8")


def overprinted(folder):
    """The pairs of words in main.pdf of which one covers much of the other."""
    run = subprocess.run(["pdftotext", "-bbox", "main.pdf", "-"], cwd=folder, capture_output=True, check=True)
    found = []
    for page in run.stdout.decode().split("<page ")[1:]:
        # Accents and other scripts have boxes that overlap by design.
        words = re.findall(r'xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">([!-;=-~]{3,})<', page)
        boxes = [(*map(float, word[:4]), word[4]) for word in words]
        for a, b in combinations(boxes, 2):
            across, down = (min(a[i + 2], b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
            smaller = min((box[2] - box[0]) * (box[3] - box[1]) for box in (a, b))
            if across > 0 and down > 0 and across * down > smaller / 2:
                found.append((a[4], b[4]))
    return found


def test_the_check_for_overprinting_sees_a_name_that_runs_into_a_score(tmp_path):
    paper(tmp_path, r"\makebox[1em][l]{unbreakable}77.97")
    compiled("pdflatex", tmp_path)
    assert overprinted(tmp_path) == [("unbreakable", "77.97")]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.slow
def test_the_longest_names_wrap_throughout_the_pack(cast, engine, tmp_path):
    cast.task.title, cast.dev.name = longest("W", Task, "title"), longest("WỆ", Phase)
    cast.task.save()
    cast.dev.save()
    cast.task.tracks.filter(slug="llm").update(name=longest("W", Track))
    cast.dev.datasets.create(name=longest("M", Dataset))
    cast.dev.datasets.update(label=longest("W", Dataset, "label"))
    for number, seed in enumerate(SEEDS[:4]):
        team = make_team(cast.task, longest(seed, Team))
        facts = {"techniques": (seed * MAX_FACT_LENGTH)[:MAX_FACT_LENGTH]}
        # Two systems of one name are shown with their teams' names.
        name = longest(SEEDS[number and number - 1], System)
        add_run(cast.dev, team, name, 0.9 - number / 20, track="llm", facts=facts, without=["cs_demo"])
    analyse(cast.dev)
    zipfile.ZipFile(io.BytesIO(get(cast.dev, "findings.zip").content)).extractall(tmp_path)
    text = compiled(engine, tmp_path)
    assert "W" * 80 in text and "Figure3:" in text
    assert not overprinted(tmp_path)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_longest_names_wrap_in_every_part_of_a_single_table_and_figure(engine, tmp_path):
    names = [longest(seed, Dataset) for seed in SEEDS]
    said = " ".join(names)

    def table(columns):
        cells = [Cell(77.97)] * len(columns)
        rows = tuple(Row((Cell(name), *cells), (Mark.BASELINE, Mark.STALE)) for name in names[:4])
        every = (Column("system", "System", Style.NAME), *columns)
        return to_latex(Table(said, every, (Section(rows, names[0]),), (names[0],), title=names[3]))

    series = tuple(Series(n, i, False, ((0, 50 + i), (1, 60), (3, 70))) for i, n in enumerate(names))
    chart = Chart("c", "Chart", said, Kind.CATEGORIES, "", "F1", series, tuple(names))
    plain, grouped = [Column(n, n) for n in names], [Column(n, m, group=n) for n in names for m in "RP"]
    paper(tmp_path, table(plain), r"\clearpage", table(grouped), r"\clearpage", to_pgfplots(chart))
    # In LaTeX's default font an underscore is a rule, and no character.
    assert LLAMA.replace("_", "") in compiled(engine, tmp_path).replace("_", "")
    assert not overprinted(tmp_path)


@pytest.mark.parametrize("preamble", ["", r"\usepackage{lmodern}\usepackage[T5,T1]{fontenc}"])
def test_pdflatex_sets_every_accent_on_its_letter(preamble, tmp_path):
    if preamble and subprocess.run(["kpsewhich", "t5enc.def"], capture_output=True).returncode:
        pytest.skip("vntex is not installed")
    letters = [*VIETNAMESE, *"ȘșȚțĢģĶķĻļŅņŖŗǖǘǚǜṩ", "ẹ́", "Ọ̀", "n̈"]
    # A loose accent takes room of its own. Only a horn, or an accent wider than an i, may add a little.
    widths = [
        rf"\sbox2{{{escape(x)}}}\sbox4{{{unicodedata.normalize('NFD', x)[0]}}}"
        rf"\ifdim\wd2>\dimexpr\wd4+1.5pt\relax\errmessage{{Loose accent {ascii(x).strip(chr(39))[2:6]}}}\fi"
        for x in letters
    ]
    # An accent that is printed over its letter adds no height.
    widths += [
        rf"\sbox2{{{escape(x)}}}\sbox4{{{escape(under)}}}"
        rf"\ifdim\ht2<\dimexpr\ht4+.8pt\errmessage{{Low accent}}\fi"
        for x, under in ("ảa", "ỎO", "ǘü", "ẫa")
    ]
    words = escape(unicodedata.normalize("NFD", " ".join(WORDS)))
    lines = [r"\raggedright", words, r"\par", escape(" ".join(letters)), *widths]
    paper(tmp_path, *macros("".join(lines)), *lines, preamble=preamble)
    text = unicodedata.normalize("NFC", compiled("pdflatex", tmp_path))
    assert [word for word in WORDS if word not in text] == []


@pytest.mark.parametrize(
    ("letter", "shape"),
    [
        ("Ș", r"\textcommabelow{S}"),
        ("ņ", r"\textcommabelow{n}"),
        ("ģ", r"\textcommaabove{g}"),
        ("ệ", r"\d{\^{e}}"),
        ("ǘ", r"\cbover{\'{}}{\"{u}}"),
        ("ḙ", "[U+032D]"),
    ],
)
def test_no_mark_of_a_letter_is_dropped(letter, shape):
    assert shape in escape(letter) == escape(unicodedata.normalize("NFD", letter))


def test_a_table_says_what_a_vietnamese_name_needs():
    def comment(name):
        table = Table("", (Column("system", "System", Style.NAME),), (Section((Row((Cell(name),)),)),))
        return to_latex(table).partition(r"\begin")[0]

    assert comment("Plain") == "% Needs \\usepackage{booktabs,graphicx}\n"
    assert "[T5,T1]{fontenc}" in comment("Việt")


def test_every_sign_is_explained_in_each_part_of_a_table():
    cells = (Cell("a"), Cell(0.0, flag="missing"), Cell(0.0, flag="refused"), Cell(), Cell(1.0, best=True))
    columns = (Column("system", "System", Style.NAME), *(Column(key, key) for key in "abcd"))
    source = to_latex(
        Table("Scores of bold-dash.", columns, (Section((Row(cells, (Mark.STALE, Mark.BASELINE)),) * 60),))
    )
    parts = [part.split(r"\caption") for part in source.split(r"\begin{table*}")[1:]]
    assert len(parts) == 2
    for body, caption in parts:
        used = set(",".join(re.findall(r"\\textsuperscript\{(.*?)\}", body)).split(","))
        assert used == set(re.findall(r"\\textsuperscript\{(.*?)\}", caption)) == set("sbi")
        assert "in bold" in caption and "A dash" in caption and "0.00" not in body


def test_a_figure_leaves_a_gap_at_a_dataset_without_a_score():
    series = Series("a", 1, False, ((0, 50.0), (2, 70.0)))
    source = to_pgfplots(Chart("c", "Chart", "", Kind.CATEGORIES, "", "F1", (series,), ("x", "y", "z")))
    assert "{(0.0000,50.00) (1.0000,nan) (2.0000,70.00)}" in source and "unbounded coords=jump" in source
