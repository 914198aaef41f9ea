import csv
import io
import re
from statistics import fmean

import pytest

from leaderboard.results import ranking
from leaderboard.tables.catalog import TABLES
from scoring.analysis import analyse as analyse_answer
from scoring.formats.conllu.reader import read_corpus
from scoring.metrics.evaluate import count
from tests.cast import GOLD, answers
from tests.leaderboard.props import add_run, analyse, get, name_of, rows_of


def corpora(quality):
    return {n[:7]: (read_corpus(GOLD[n], n), read_corpus(data, n)) for n, data in answers(quality).items()}


def test_the_main_table_has_a_section_and_a_best_score_for_each_track(cast):
    runs = {
        name: add_run(cast.dev, cast.ours, name, quality, track=track)
        for name, quality, track in [
            ("U1", 0.9, "unconstrained"),
            ("U2", 0.6, "unconstrained"),
            ("L1", 0.7, "llm"),
            ("L2", 0.4, "llm"),
        ]
    }
    add_run(cast.dev, None, "Earlier", 1.0, kind="reference")
    rows = rows_of(cast.dev, "main")
    assert list(rows) == ["L1", "L2", "U1", "U2", "Earlier"]
    head, exact = (ranking.conll(runs["L1"].result, setting) for setting in ("head", "exact"))
    assert (rows["L1"]["exact"], rows["L1"]["exact difference"]) == (exact, exact - head)
    lines = {line.split()[0]: line for line in get(cast.dev, "tables/main.tex").text.splitlines() if line}
    assert [name for name in runs if r"\textbf" in lines[name]] == ["U1", "L1"]
    assert f"($-${head - exact:.2f})" in lines["L1"]
    assert r"\textbf" not in lines[r"Earlier\textsuperscript{r}"]


def test_the_main_table_switches_to_any_setting(cast):
    run = add_run(cast.dev, cast.ours, "Sys", 0.6)
    row = rows_of(cast.dev, "main", query="setting=exact+singletons")["Sys"]
    scores = {setting: figures["conll"] for setting, figures in run.result.scores.items()}
    assert row["exact+singletons"] == scores["exact+singletons"]
    assert row["exact difference"] == scores["exact"] - scores["exact+singletons"]


def test_score_tables_hold_the_scorers_figures(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.6, without=["he_demo"])
    scores = {name: count(*pair).scores() for name, pair in corpora(0.6).items() if name != "he_demo"}
    row = rows_of(cast.dev, "datasets", query="setting=partial&metric=lea&measure=recall")["Sys"]
    assert (row["cs_demo"], row["he_demo"]) == (scores["cs_demo"]["partial"].lea.recall, 0)
    expected = sum(found["head"].blanc.precision for found in scores.values()) / 4
    assert rows_of(cast.dev, "metrics")["Sys"]["blanc precision"] == pytest.approx(expected)
    assert rows_of(cast.dev, "zeros")["Sys"]["es_demo f1"] == scores["es_demo"]["head"].zero.f1


def test_the_zeros_table_lists_datasets_with_zero_anaphors_even_if_nobody_finds_one(cast):
    for stored in add_run(cast.dev, cast.ours, "Nothing", 0.5).result.datasets.all():
        stored.scores["head"]["zero"] = {"recall": 0, "precision": 0, "f1": 0}
        stored.save()
    row = rows_of(cast.dev, "zeros")["Nothing"]
    assert {key: value for key, value in row.items() if key.endswith("f1")} == {
        "cs_demo f1": 0,
        "es_demo f1": 0,
    }


def test_analysis_tables_sum_or_average_the_datasets(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.6, without=["he_demo"])
    add_run(cast.dev, cast.theirs, "Perfect", 1.0)
    analyse(cast.dev)
    found = {name: analyse_answer(*pair) for name, pair in corpora(0.6).items() if name != "he_demo"}
    # The missing dataset has entities with a pronoun, but none with two.
    for table, part, missing in (("upos-entities", "entities", [0]), ("upos-mentions", "mentions", [])):
        expected = fmean([*(getattr(a.upos, part)["PRON"] for a in found.values()), *missing])
        assert rows_of(cast.dev, table)["Sys"]["PRON"] == pytest.approx(expected)
    empty = rows_of(cast.dev, "empty-nodes")["Sys"]
    assert empty["cs_demo recall"] == found["cs_demo"].empty_nodes.recall and "en_demo f1" not in empty
    assert empty["es_demo parent f1"] == found["es_demo"].empty_nodes.parent_f1 > 0
    expected = sum(analysis.statistics.entities.count for analysis in found.values())
    assert rows_of(cast.dev, "entities")["Sys"]["entities count"] == expected
    for table in ("entities", "mentions", "singletons", "mention-types"):
        rows = rows_of(cast.dev, table)
        gold, perfect, other = (list(rows[name].values())[4:-1] for name in ("gold", "Perfect", "Sys"))
        assert gold == perfect != other


def test_dataset_sizes_count_golds_words(cast):
    rows = rows_of(cast.dev, "sizes")
    words = {n[:7]: sum(line.split(b"\t")[0].isdigit() for line in d.splitlines()) for n, d in GOLD.items()}
    assert {name: row["words"] for name, row in rows.items()} == words | {"Total": sum(words.values())}


def test_fact_sheets_are_split_into_their_tables(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.8, facts={"techniques": "LoRA", "model": "mT5"})
    assert rows_of(cast.dev, "techniques")["Sys"]["techniques"] == "LoRA"
    models = rows_of(cast.dev, "models")["Sys"]
    assert (models["model"], models["parameters"], "techniques" in models) == ("mT5", None, False)


def test_systems_of_one_name_are_told_apart_by_team(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.9)
    add_run(cast.dev, cast.theirs, "Sys", 0.5)
    assert list(rows_of(cast.dev, "datasets")) == ["Sys (Ours)", "Sys (Theirs)"]


def test_every_table_has_the_same_rows_in_all_four_formats(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.8)
    analyse(cast.dev)
    cast.task.editions.create(name="Earlier", quoted=21, citation="A paper")
    for name in TABLES:
        expected = list(rows_of(cast.dev, name))
        sheet = csv.DictReader(io.StringIO(get(cast.dev, f"tables/{name}.csv").text))
        assert [name_of(row) for row in sheet] == expected != []
        assert f"<bdi>{expected[-1]}</bdi>" in get(cast.dev, f"tables/{name}/").text
        assert re.search(rf"{re.escape(expected[-1])}\S* &", get(cast.dev, f"tables/{name}.tex").text)
