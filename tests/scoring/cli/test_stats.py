import csv
import io
import json
from pathlib import Path

import pytest

import scoring
from scoring.cli.stats import main
from scoring.formats import Format
from scoring.formats.convert import write
from tests.scoring.shorthand import chains, conllu, corpus

GOLD, FORGETFUL = chains("aa..........a.bb"), chains("aa..........c.bb")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    contents = {"gold/aa": GOLD, "gold/bb": chains("a..a"), "short/aa": FORGETFUL, "short/bb": chains("a..a")}
    for name, text in contents.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(f"{name}.conllu").write_text(conllu(text), "utf-8")


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        assert main([*line.split(), "--jobs", "1"]) == status
        return capsys.readouterr()

    return run


def rows(text):
    return {next(iter(row.values())): row for row in csv.DictReader(io.StringIO(text.lstrip("\ufeff")))}


def test_each_form_gives_the_sizes_and_the_range(run):
    report = json.loads(run("gold --json").out)
    assert {name: (d["words"], d["range_p95"]) for name, d in report["datasets"].items()} == {
        "aa": (16, 1),
        "bb": (4, 3),
    }
    assert report == scoring.stats("gold").as_dict() and scoring.stats("gold").range_p95 == 3
    assert json.loads(run("gold/bb.conllu --json").out)["datasets"] == {"bb": report["datasets"]["bb"]}
    assert [row["range_p95"] for row in rows(run("gold --csv").out).values()] == ["1", "3", "3"]
    assert "Range p95" in run("gold").out and "tab:sizes" in run("gold --latex").out


@pytest.mark.parametrize("format", Format)
def test_every_format_is_described_alone_or_with_its_input(run, format):
    name = f"bb{format.extension}"
    Path(name).write_text(write(corpus(chains("a..a")), format), "utf-8")
    found = [scoring.stats(name, input="gold/bb.conllu"), *[scoring.stats(name)] * format.can_be_gold]
    assert {(report.range_p95, report.statistics.words) for report in found} == {(3, 4)}
    if not format.can_be_gold:
        assert "with --input" in run(name, 1).err


def test_answers_get_their_links_by_distance(run):
    table = rows(run("gold short gold --csv").out)
    assert {name: (row["0-8"], row["9-16"]) for name, row in table.items()} == {
        "Links in gold": ("3", "1"),
        "short": ("100.00", "0.00"),
        "gold": ("100.00", "100.00"),
    }
    far = json.loads(run("gold short --json").out)["answers"]["short"]["datasets"]["aa"]["distances"][1]
    assert far == {"distance": "9-16", "gold": 1, "linked": 0, "percent": 0}
    assert f"0–8 100.0 |{'#' * 50}\n        9–16   0.0 |\n" in run("gold short --table distances").out


def test_links_are_matched_by_golds_own_rules():
    Path("key.conll").write_text(write(corpus("w|(a--2 w|a) w|(a--1)"), Format.CONLL2012), "utf-8")
    Path("out.conll").write_text(write(corpus("w|(a--1) w w|(a--1)"), Format.CONLL2012), "utf-8")
    report = scoring.stats("key.conll", {"wrong span": "out.conll", "right": "key.conll"})
    assert [answer.links.shares[0] for answer in report.answers.values()] == [0, 100]


def test_a_bad_or_missing_file_is_named_and_stops_no_other(run):
    Path("short/aa.conllu").unlink()
    out, err = run("gold short --csv", 1)
    assert "short: error: Found no file for aa" in err and "aa left out" in rows(out)["short"]["notes"]
    assert list(rows(run("short --input gold --csv").out)) == ["bb"]
    Path("gold/aa.conllu").write_text("1\tbroken\n")
    out, err = run("gold --csv", 1)
    assert "gold/aa.conllu" in err and list(rows(out)) == ["bb"]
    with pytest.raises(SystemExit, match="2"):
        run("gold --table distances")
