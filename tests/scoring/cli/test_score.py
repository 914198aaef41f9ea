import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

import scoring
from scoring.cli import check, score
from tests.scoring.shorthand import chains, conllu

KEY, RESPONSE = conllu(chains("AAABBBB..")), conllu(chains("XXYY.ZZZZ"))
OTHER = conllu("Ann|(A--1) said that she|(A--1) had left")
PROGRAM = [
    sys.executable,
    "-c",
    "import sys; from scoring.cli.score import main; sys.exit(main(sys.argv[1:]))",
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    contents = {
        "gold/aa-corefud-dev.conllu": KEY,
        "gold/bb-corefud-dev.conllu": OTHER,
        "answers/AA.conllu": RESPONSE,
        "answers/deep/bb.txt": "Ann|[e1] said that she|[e1] had left\n",
        "answers/notes.md": "",
        "key.conllu": KEY,
        "response.conllu": RESPONSE,
    }
    for name, text in contents.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(capsys):
    def run(arguments, command=score):
        status = command.main(["--jobs", "1", *arguments.split()])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in arguments else out, err

    return run


def test_two_files_give_the_official_lines(run):
    assert run("key.conllu response.conllu -m ceafe muc bcub") == (
        0,
        "ceafe\nRecall: 65.00  Precision: 43.33  F1: 52.00\n"
        "muc\nRecall: 40.00  Precision: 40.00  F1: 40.00\n"
        "bcub\nRecall: 41.67  Precision: 50.00  F1: 45.45\n"
        "CoNLL score: 45.82\n",
        "Signature: rules:corefud-1.2|match:head|singletons:no|zeros:dependent|version:2\n",
    )


def test_the_conll_line_needs_its_three_metrics(run):
    assert "CoNLL" not in run("key.conllu response.conllu -m muc lea")[1]


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ("", ["head"]),
        ("-s -a partial", ["partial+singletons"]),
        ("--match partial -x", ["exact"]),
        ("--all", [setting.name for setting in scoring.SETTINGS]),
    ],
)
def test_flags_choose_the_settings(run, flags, settings):
    assert list(run(f"key.conllu response.conllu --json {flags}")[1]["scores"]) == settings


@pytest.mark.parametrize("answer", ["answers", "answers.zip", "answers --jobs 2", "answers --input gold"])
def test_folders_and_zips_give_each_dataset_and_the_macro_average(run, answer):
    shutil.make_archive("answers", "zip", "answers")
    status, report, _ = run(f"gold {answer} --json")
    first, second = (report["datasets"][name]["scores"]["head"]["conll"] for name in ("aa", "bb"))
    assert (status, round(first, 2), second, report["ignored"]) == (0, 45.82, 100, ["notes.md"])
    assert report["scores"]["head"]["conll"] == (first + second) / 2


def test_a_missing_dataset_counts_zero_and_fails_the_command(run, files):
    (files / "answers/AA.conllu").unlink()
    status, out, err = run("gold answers")
    assert (status, "[missing-dataset]" in err) == (1, True)
    assert [line.split() for line in out.splitlines()[1:4]] == [
        ["aa", "–"],
        ["bb", "100.00"],
        ["macro-average", "50.00"],
    ]


def test_a_file_under_another_datasets_name_is_said_to_be_that(run, files):
    (files / "answers/AA.conllu").write_text(OTHER)
    assert "This file answers dataset bb" in run("gold answers")[2]


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        ("key.conllu answers/notes.md", 1, "empty-file"),
        ("answers/notes.md key.conllu", 1, "empty-file"),
        ("answers/deep answers", 1, "no-datasets"),
        ("key.conllu response.conllu --input gold/bb-corefud-dev.conllu", 1, "input-mismatch"),
        ("gold response.conllu", 2, "not-a-collection"),
    ],
)
def test_a_refusal_is_a_report_without_scores(run, arguments, status, code):
    found, report, _ = run(f"{arguments} --json")
    assert (found, report["scores"], report["problems"][0]["code"]) == (status, {}, code)


def test_faults_of_gold_are_mentioned_without_quoting_it(run, files):
    (files / "key.conllu").write_text(KEY.replace("(B--1)", "(secret--1", 1))
    status, _, err = run("key.conllu response.conllu")
    assert (status, "unclosed-mention" in err, "secret" in err) == (0, True, False)


@pytest.mark.parametrize(
    "arguments", ["key.conllu absent", "key.conllu key.conllu -m f1", "gold answers --jobs 0"]
)
def test_a_wrong_call_exits_with_2(run, arguments):
    with pytest.raises(SystemExit) as raised:
        run(arguments)
    assert raised.value.code == 2


def test_check_gives_verdicts_and_no_score(run, files):
    (files / "answers/AA.conllu").write_text(RESPONSE.replace("(Y--1)", "Y)"))
    status, out, err = run("gold answers", check)
    assert (status, out.split()) == (1, ["Dataset", "Verdict", "aa", "refused", "bb", "accepted"])
    assert "AA.conllu:6: error:" in err
    assert run("key.conllu response.conllu --json", check)[:2] == (
        0,
        {"scores": {}, "problems": [], "repairs": []},
    )


def test_a_terminal_gets_a_progress_bar_and_tables():
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "80", "PYTHONUTF8": "1"}
    with subprocess.Popen(
        [*PROGRAM, "gold", "answers", "--all"], stdout=theirs, stderr=theirs, env=environment
    ):
        os.close(theirs)
        shown = b""
        while b"CoNLL score" not in shown:
            shown += os.read(ours, 65536)
    os.close(ours)
    assert all(text in shown.decode() for text in ("2/2", "macro-average", "72.91", "─"))


def test_scoring_conllu_imports_nothing_heavy():
    code = "import sys, scoring; scoring.score('key.conllu', 'response.conllu'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"django", "udapi", "rich", "scipy.optimize"}.isdisjoint(modules.split())


def test_every_public_name_can_be_imported():
    assert all(getattr(scoring, name) for name in scoring.__all__)
    assert scoring.score("key.conllu", "key.conllu").scores["exact"].muc.f1 == 100
