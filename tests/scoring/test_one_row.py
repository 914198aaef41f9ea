"""A metric or a format is added as docs/architecture.md says, to a copy of the package, and then used."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import scoring
from scoring import Format, count, read_corpus, sample
from scoring.cli import clean
from scoring.formats.convert import write

ROOT = Path(scoring.__file__).parents[1]
NAME = "en_demo-corefud-dev"
GOLD = (Path(sample.__file__).parent / f"{NAME}.conllu").read_bytes()

MENTION_METRIC = """
def mentions(comparison):
    table = comparison.recall_table
    found = table.sum_cells(table.common)
    gold, answer = table.sum_keys(table.key.size), table.sum_responses(table.response.size)
    return Measure(Ratio(found, gold), Ratio(found, answer))
"""
# Plaintext with a token a line, which plaintext's own reader would take for a document a token.
VERTICAL_FORMAT = r"""
from scoring.formats.plaintext import read_lines, write_plaintext

def shows(start):
    return start.startswith("<doc>")

def read(text, source, log, limits):
    return read_lines(text.replace("\n", " ").replace("<doc>", "\n"), source, log, limits)

def write(documents, blind):
    return "".join("<doc>\n" + write_plaintext([document]).replace(" ", "\n") for document in documents)
"""


def insert(path, line, before):
    text = path.read_text("utf-8")
    assert text.count(before) == 1
    path.write_text(text.replace(before, line + before), "utf-8")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    package = shutil.copytree(ROOT / "scoring", folder / "scoring")
    with (package / "metrics/entities.py").open("a", encoding="utf-8") as file:
        file.write(MENTION_METRIC)
    insert(package / "metrics/__init__.py", '"md": Metric("MD", {"md": "entities:mentions"}),', "}\nCONLL")
    (package / "formats/vertical.py").write_text(VERTICAL_FORMAT)
    table = package / "formats/__init__.py"
    insert(table, "from scoring.formats import vertical\n", "\nif TYPE_CHECKING")
    row = '    VERT = "vert", "vertical", ".vert", vertical.shows, vertical.read, vertical.write\n'
    insert(table, row, "\n    label: str")
    (folder / "gold").mkdir()
    (folder / f"gold/{NAME}.conllu").write_bytes(GOLD)
    command(folder, "convert", "gold", "--to", "vert", "-o", "answers")
    return folder


def python(folder, code, *arguments):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}
    call = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(call, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def command(folder, name, *arguments):
    code = f"import sys; from scoring.cli.{name} import main; sys.exit(main(sys.argv[1:]))"
    return python(folder, code, *arguments)


def test_a_new_format_is_found_and_scored_by_a_new_metric(folder):
    assert (folder / f"answers/{NAME}.vert").read_text("utf-8").startswith("<doc>\n")
    report = json.loads(command(folder, "score", "gold", "answers", "-m", "md", "--json"))
    assert (report["problems"], report["ignored"]) == ([], [])
    assert report["scores"] == {"head": {"conll": 100, "md": {"recall": 100, "precision": 100, "f1": 100}}}


def test_a_new_format_is_recognized_under_another_name(folder):
    shutil.copy(folder / f"answers/{NAME}.vert", folder / "answer.json")
    report = json.loads(command(folder, "check", f"gold/{NAME}.conllu", "answer.json", "--json"))
    [message] = [p["message"] for p in report["problems"] if p["code"] == "wrong-extension"]
    assert "Use the extension .vert" in message


def test_a_new_format_is_cleaned(folder):
    right = (folder / f"answers/{NAME}.vert").read_text("utf-8")
    (folder / "slips").mkdir()
    (folder / f"slips/{NAME}.vert").write_text(right.replace("\nruns\n", "\n", 1), "utf-8")
    assert (folder / f"slips/{NAME}.vert").read_text("utf-8") != right
    command(folder, "clean", "slips", "--input", "gold", "-o", "cleaned")
    assert (folder / f"cleaned/{NAME}.vert").read_text("utf-8") == right


def test_counts_stored_before_a_new_metric_still_open(folder):
    gold = read_corpus(GOLD, NAME)
    code = """if True:
        import sys, scoring
        scores = scoring.Counts.from_bytes(bytes.fromhex(sys.argv[1])).scores()["head"]
        print(scores.conll, scores.lea.f1, scores.md.f1)
    """
    assert python(folder, code, count(gold, gold).to_bytes().hex()).split() == ["100.0", "100.0", "0.0"]


def test_the_site_offers_both(folder):
    code = """if True:
        import django; django.setup()
        from leaderboard.admin.tasks import TrackForm
        from leaderboard.tables.board import METRIC_LABELS
        print(dict(TrackForm.base_fields["formats"].choices)["vert"], METRIC_LABELS["md"])
    """
    assert python(folder, code).split() == ["vertical", "MD"]


def test_the_tables_and_the_commands_help_load_no_numpy(folder):
    commands = ", ".join(f"scoring.cli.{name}" for name in ("score", "check", "clean", "convert", "prepare"))
    assert "numpy" not in python(folder, f"import sys, {commands}; print(*sys.modules)").split()


@pytest.mark.parametrize(("metric", "conll"), [("muc", 100), ("lea", 0)])
def test_conll_is_counted_whole_or_not_at_all(metric, conll):
    gold = read_corpus(GOLD, NAME)
    assert count(gold, gold, metrics=[metric]).scores()["head"].conll == conll


@pytest.mark.parametrize(("output", "warned"), [("out.json", True), ("out.txt", False)])
def test_an_output_named_as_another_format_gets_a_warning(tmp_path, capsys, output, warned):
    answer, gold = tmp_path / "answer.txt", tmp_path / "gold.conllu"
    gold.write_bytes(GOLD)
    answer.write_text(write(read_corpus(GOLD, NAME), Format.TEXT), "utf-8")
    assert clean.main([str(answer), "--input", str(gold), "-o", str(tmp_path / output)]) == 0
    assert ("[output-name]" in capsys.readouterr().err) == warned
