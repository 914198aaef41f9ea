import csv
import io
import json
import shutil

import pytest

import scoring
from scoring.cli.explain import main
from scoring.formats import Format
from scoring.formats.convert import write
from tests.scoring.shorthand import chains, conllu, corpus

GOLD, ANSWER = chains("aaaabbb..cc.."), chains("ppqqpp.pq..rr")
OTHER = "Ann|(a--1) said that she|(a--1) had left"
COUNTS = {
    "span": 0,
    "conflated": 1,
    "extra-mention": 2,
    "extra-entity": 1,
    "divided": 1,
    "missing-mention": 1,
    "missing-entity": 1,
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    contents = {
        "gold/aa.conllu": conllu(GOLD),
        "gold/bb.conllu": conllu(OTHER).replace("\tAnn\t_\t_", "\tAnn\t_\tPROPN"),
        "answers/aa.conllu": conllu(ANSWER),
        "answers/bb.txt": "Ann|[e1] said that she had left\n",
    }
    for name, text in contents.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        assert main([*line.split(), "--jobs", "1"]) == status
        return capsys.readouterr().out

    return run


def counts(report):
    return {kind: loss["count"] for kind, loss in report["errors"].items()}


def test_json_gives_each_kinds_count_and_gain_as_python_does(run):
    report = json.loads(run("gold/aa.conllu answers/aa.conllu --json"))
    assert counts(report) == COUNTS and list(report["errors"]) == list(COUNTS)
    assert report["conll"] == pytest.approx(
        scoring.score("gold/aa.conllu", "answers/aa.conllu").scores["head"].conll
    )
    found = scoring.explain("gold/aa.conllu", "answers/aa.conllu")
    assert report == found.as_dict()
    assert found.errors["divided"].gain == report["errors"]["divided"]["gain"] > 0


def test_a_zip_sums_counts_and_averages_gains_in_one_process_or_two(run):
    shutil.make_archive("answers", "zip", "answers")
    report = json.loads(run("gold answers.zip --json"))
    assert counts(report) == COUNTS | {"missing-entity": 2}
    gains = [part["errors"]["missing-entity"]["gain"] for part in report["datasets"].values()]
    assert report["errors"]["missing-entity"]["gain"] == pytest.approx(sum(gains) / 2)
    assert report["errors"]["missing-entity"]["upos"] == {"PROPN": 1, "unknown": 1}
    assert scoring.explain("gold", "answers.zip", jobs=2).as_dict() == report


def test_the_flags_choose_the_setting(run):
    report = json.loads(run("gold/bb.conllu answers/bb.txt -x -a partial -s --examples 0 --json"))
    assert (report["setting"], counts(report)["missing-mention"]) == ("exact+singletons", 1)
    assert report["errors"]["missing-mention"]["examples"] == []
    assert "ignored-option" in [problem["code"] for problem in report["problems"]]


def test_a_missing_dataset_counts_0_and_is_no_kind_of_error(run, tmp_path):
    (tmp_path / "answers/bb.txt").unlink()
    report = json.loads(run("gold answers --json", status=1))
    assert (counts(report), report["mended"], report["datasets"]["bb"]["errors"]) == (COUNTS, 50, {})
    assert "Missing or refused: bb. That costs 50.00 points" in run("gold answers", status=1)


@pytest.mark.parametrize("form", ["", "--csv", "--latex"])
def test_a_refused_answer_gets_no_figures(run, form):
    assert run(f"gold/bb.conllu answers/aa.conllu {form}", status=1) == ""


def test_it_prints_readable_tables_csv_and_latex(run):
    text = run("gold answers")
    assert "Conflated entities" in text and "PROPN" in text
    assert "gold, sentence 1: [Ann] said that she had left" in text
    rows = list(csv.DictReader(io.StringIO(run("gold/aa.conllu answers/aa.conllu --csv"))))
    assert {row["kind"]: int(row["count"]) for row in rows} == COUNTS | {"all": 7}
    assert "[Ann] said" in run("gold answers --csv --table examples")
    assert run("gold answers --latex").count(r"\toprule") >= 4


def test_gold_without_tags_says_so(run):
    assert "There is no breakdown by UPOS" in run("gold/aa.conllu answers/aa.conllu")


@pytest.mark.parametrize("format", Format)
def test_an_answer_in_any_format_has_the_same_errors(run, tmp_path, format):
    (tmp_path / f"aa{format.extension}").write_text(write(corpus(ANSWER), format), "utf-8")
    assert counts(json.loads(run(f"gold/aa.conllu aa{format.extension} --json"))) == COUNTS


def test_gold_in_conll_2012_is_explained_in_its_own_setting(run, tmp_path):
    def columns(*brackets):
        lines = (f"d 0 {n} w{n} {bracket}" for n, bracket in enumerate(brackets))
        return "#begin document (d); part 000\n" + "\n".join(lines) + "\n\n#end document\n"

    (tmp_path / "key.conll").write_text(columns("(1", "-", "1)", "(1)", "(2)"))
    (tmp_path / "response.conll").write_text(columns("-", "(1", "1)", "(1)", "-"))
    report = json.loads(run("key.conll response.conll --json"))
    assert counts(report) == dict.fromkeys(COUNTS, 0) | {"span": 1, "missing-entity": 1}
    assert (report["setting"], report["mended"]) == ("exact+singletons", 100)
    assert report["notes"][0].startswith("There is no breakdown by UPOS")
    refused = json.loads(run("key.conll response.conll -a head --json", status=1))
    assert [problem["code"] for problem in refused["problems"]] == ["needs-heads"]
