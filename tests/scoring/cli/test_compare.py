import csv
import io
import json
import shutil
from pathlib import Path

import pytest

import scoring
from scoring import sample
from scoring.cli.compare import main
from scoring.formats import Format
from scoring.formats.convert import write

GOLD = sample.gold_files()
EN = "en_demo-corefud-dev.conllu"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, quality in {"gold": 1.0, "good": 0.9, "poor": 0.4}.items():
        Path(folder).mkdir()
        for name, data in GOLD.items():
            Path(folder, name).write_bytes(sample.degrade(data, quality=quality, seed=1))


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        assert main([*line.split(), "--jobs", "1"]) == status
        return capsys.readouterr()

    return run


def conll(gold, answer, setting="head"):
    return scoring.score(gold, answer).scores[setting].conll


def test_a_is_tested_against_each_other_answer(run):
    report = json.loads(run("gold good poor --json gold").out)
    poor, perfect = report["comparisons"]
    assert (poor["a"], poor["b"], perfect["a"], perfect["b"]) == ("good", "poor", "good", "gold")
    assert poor["difference"] == conll("gold", "good") - conll("gold", "poor")
    assert 0 < poor["low"] < poor["difference"] < poor["high"] and poor["p"] < 0.05
    assert perfect["difference"] == pytest.approx(conll("gold", "good") - 100)
    in_parallel = scoring.compare("gold", ["good", "poor", "gold"], jobs=2)
    assert json.loads(json.dumps(in_parallel.as_dict())) == report
    [alone] = scoring.compare(f"gold/{EN}", [f"good/{EN}", f"poor/{EN}"]).comparisons
    assert (alone.a, alone.b) == (f"good/{EN}", f"poor/{EN}")
    assert alone.as_dict()["datasets"] == {"en_demo": poor["datasets"]["en_demo"]}


def test_the_flags_choose_the_setting(run):
    report = json.loads(run("gold good poor -x -s --json").out)
    assert report["setting"] == "exact+singletons"
    assert "match:exact|singletons:yes" in report["comparisons"][0]["signature"]
    assert report["comparisons"][0]["b_score"] == conll("gold", "poor", "exact+singletons")


@pytest.mark.parametrize(
    ("gold_format", "format"),
    dict.fromkeys([*((Format.CONLLU, f) for f in Format), *((f, f) for f in Format if f.can_be_gold)]),
)
def test_every_format_gives_the_difference_of_its_scores(gold_format, format):
    names = [f"key{gold_format.extension}", f"a{format.extension}", f"b{format.extension}"]
    for name, folder, own in zip(names, ("gold", "good", "poor"), (gold_format, format, format), strict=True):
        corpus = scoring.read_corpus(Path(folder, EN).read_bytes(), EN)
        Path(name).write_text(write(corpus, own, zeros=False), "utf-8")
    report = scoring.compare(names[0], names[1:])
    assert report.ok, report.problems
    a, b = (conll(names[0], name, report.setting.name) for name in names[1:])
    assert report.comparisons[0].difference == a - b > 0


def test_an_absent_dataset_counts_0_and_is_not_tested(run):
    Path("poor", EN).unlink()
    Path("poor/cs_demo-corefud-dev.conllu").write_text("1\tbroken\n")
    out, err = run("gold good poor", 1)
    assert "poor: error: Found no file for en_demo" in err and "poor/cs_demo-corefud-dev.conllu" in err
    assert "B has no result on cs_demo (refused), en_demo (missing)" in out
    [found] = json.loads(run("gold good poor --json", 1).out)["comparisons"]
    assert found["difference"] == conll("gold", "good") - conll("gold", "poor")
    assert found["p"] is found["low"] is found["datasets"]["en_demo"]["p"] is None
    both = [found["datasets"][name]["difference"] for name in ("es_demo", "he_demo")]
    assert found["shared"]["difference"] == pytest.approx(sum(both) / 2) and 0 < found["shared"]["p"] <= 1


def test_an_answer_without_any_score_is_left_out(run):
    Path("none").mkdir()
    assert [c["b"] for c in json.loads(run("gold good none poor --json", 1).out)["comparisons"]] == ["poor"]
    out, err = run("gold none poor", 1)
    assert not out and "none: error: Found no file for he_demo" in err


def test_identical_answers_get_a_warning(run):
    shutil.make_archive("copy", "zip", "good")
    for other in ("copy.zip", "good"):
        report = json.loads(run(f"gold good {other} --json").out)
        [found] = report["comparisons"]
        assert (found["difference"], found["p"], found["a"] != found["b"]) == (0, 1, True)
        assert "same-answers" in [problem["code"] for problem in report["problems"]]
    assert "same-answers" not in run("gold good poor").err


def test_bad_gold_and_wrong_calls_compare_nothing(run):
    assert "Expected a folder or a zip" in run(f"gold good poor/{EN}", 2).err
    for line in ("gold good", "gold - -"):
        with pytest.raises(SystemExit, match="2"):
            run(line)
    with pytest.raises(ValueError, match="at least 2"):
        scoring.compare("gold", ["good"])
    Path("gold", EN).write_text("1\tbroken\n")
    report = json.loads(run("gold good poor --json", 1).out)
    assert not report["comparisons"] and report["problems"][0]["file"] == f"gold/{EN}"


def test_one_csv_holds_all_pairs_and_latex_labels_each(run):
    rows = list(csv.DictReader(io.StringIO(run("gold good poor gold --csv").out.lstrip("\ufeff"))))
    means = {r["b name"]: r["difference"] for r in rows if r["dataset"] == "Macro-average"}
    assert len(rows) == 2 * (1 + len(GOLD)) and {row["a name"] for row in rows} == {"good"}
    assert means == {b: f"{conll('gold', 'good') - conll('gold', b):.2f}" for b in ("poor", "gold")}
    latex = run("gold good poor gold --latex").out
    assert "tab:differences-1" in latex and "tab:differences-2" in latex
