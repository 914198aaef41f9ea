"""The site and the commands give one set of figures."""

import json
from pathlib import Path

import pytest

from scoring.cli import compare, stats
from scoring.formats import Format
from tests.cast import GOLD, answers, scored
from tests.leaderboard.props import analyse, get, rows_of
from tests.leaderboard.tables.test_latex import compiled

FILES = {"gold": GOLD, "a_1": answers(0.9), "b&c": answers(0.6, 2, Format.TEXT)}
FILES["gappy"] = {name: data for name, data in answers(0.7).items() if not name.startswith("cs")}


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for folder, files in FILES.items():
        Path(folder).mkdir()
        for name, data in files.items():
            Path(folder, name).write_bytes(data)

    def run(command, line):
        capsys.readouterr()
        command.main([*line.split(), "--jobs", "1"])
        return capsys.readouterr().out

    return run


def test_the_site_and_the_shell_agree_to_the_last_digit(cast, shell):
    runs = {
        name: scored(cast.dev, cast.alice, FILES[name], system=name, track="llm", partial=True).run.pk
        for name in ("a_1", "b&c", "gappy")
    }
    keys = ("difference", "low", "high", "p")
    for setting, flags in {"head": "", "exact+singletons": "-x -s"}.items():
        comparisons = json.loads(shell(compare, f"gold a_1 b&c gappy --json {flags}"))["comparisons"]
        assert [found["b"] for found in comparisons] == ["b&c", "gappy"]
        for found in comparisons:
            query = {"a": runs["a_1"], "b": runs[found["b"]], "setting": setting}
            site = get(cast.dev, "compare/differences.json", data=query).json()["rows"]
            rows = {"Macro-average": found, "Shared datasets": found["shared"], **found["datasets"]}
            assert {row["dataset"]: [row[key] for key in keys] for row in site} == {
                name: [row[key] for key in keys] for name, row in rows.items() if row
            }
    analyse(cast.dev)
    described = json.loads(shell(stats, "gold a_1 b&c gappy --json"))
    ranges = [row["range_p95"] for row in rows_of(cast.dev, "sizes").values()]
    assert ranges == [d["range_p95"] for d in (*described["datasets"].values(), described["total"])]
    for name, answer in described["answers"].items():
        row = rows_of(cast.dev, "distances")[name]
        shares = {found["distance"]: found["percent"] for found in answer["total"]["distances"]}
        assert row["0-8"] and shares == {label: row.get(label) for label in shares}


def test_the_commands_latex_compiles(shell, tmp_path):
    body = shell(compare, "gold a_1 b&c gappy --latex") + shell(stats, "gold a_1 b&c gappy --latex")
    opening = "\\documentclass{article}\\usepackage{booktabs,graphicx}\\begin{document}\n"
    Path("main.tex").write_text(f"{opening}{body}\\end{{document}}\n", "utf-8")
    text = compiled("pdflatex", tmp_path)
    assert "B(b&c)" in text and "Rangep95" in text and "Linksingold" in text
