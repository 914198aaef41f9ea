"""Datasets with nothing to measure, and datasets with no result."""

import csv
import io
import re

import pytest

from leaderboard.tables.catalog import TABLES
from scoring.analysis.upos import UPOS
from scoring.formats import Format
from tests.cast import answers, client_of, scored
from tests.leaderboard.props import add_run, analyse, get, rows_of


@pytest.mark.parametrize(("without", "average"), [([], 100), (["en_demo"], 100), (["cs_demo"], 50)])
def test_the_zero_average_is_over_the_datasets_with_zero_anaphors(cast, without, average):
    add_run(cast.dev, cast.ours, "Sys", 1.0, without=without)
    row = rows_of(cast.dev, "datasets", query="metric=zero")["Sys"]
    assert (row["average"], row["es_demo"], row["en_demo"], row["he_demo"]) == (average, 100, None, None)
    page = get(cast.dev, "tables/datasets/?metric=zero").text
    assert page.count(">–</td>") == 2 and "gold has no zero anaphors" in page
    assert [key for key in rows_of(cast.dev, "zeros")["Sys"] if "f1" in key] == ["cs_demo f1", "es_demo f1"]


def test_a_phase_without_zero_anaphors_has_no_such_average(cast):
    cast.dev.datasets.filter(name__in=["cs_demo", "es_demo"]).delete()
    submission = scored(cast.dev, cast.alice, answers(1.0))
    assert get(cast.dev, "tables/datasets.json?metric=zero").json()["rows"] == []
    page = client_of(cast.alice).get(submission.get_absolute_url()).text
    assert re.search(r'zero</th>(<td class="num">–</td>){3}', page)


def test_a_submissions_page_and_json_leave_out_what_has_no_score(cast):
    files = {name: data for name, data in answers(1.0).items() if not name.startswith("he_")}
    submission, client = scored(cast.dev, cast.alice, files, partial=True), client_of(cast.alice)
    found = client.get(f"/api/v1/submissions/{submission.pk}/").json()
    assert (found["score"], found["scores"]["exact"]["zero"]["f1"]) == (75, 100)
    assert found["without_zero_anaphors"] == ["en_demo", "he_demo"]
    page = client.get(submission.get_absolute_url()).text
    assert ">0.00<" not in page and "No result. It counts 0" in page
    assert re.search(r'zero</th>(<td class="num">100.00</td>){3}', page)


def test_a_perfect_answer_scores_100_for_every_tag_that_any_gold_has(cast):
    add_run(cast.dev, cast.ours, "Perfect", 1.0)
    analyse(cast.dev)
    for name in ("upos-entities", "upos-mentions"):
        assert {rows_of(cast.dev, name)["Perfect"][tag] for tag in UPOS} == {100, None}


def test_the_upos_tables_say_why_perfect_plaintext_loses_in_pron(cast):
    scored(cast.dev, cast.alice, answers(1.0, format=Format.TEXT), system="Text", track="llm")
    analyse(cast.dev)
    table = get(cast.dev, "tables/upos-mentions.json").json()
    [row], [note, _signature] = table["rows"], table["notes"]
    assert row["PRON"] < 90 and row["NOUN"] == 100
    assert "plaintext or JSON have no tag" in note


def test_a_missing_dataset_is_a_word_for_readers_and_a_noted_0_for_programs(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.8, without=["cs_demo"])
    analyse(cast.dev)
    for name in ("leaderboard", "datasets", "zeros", "empty-nodes"):
        [line] = csv.DictReader(io.StringIO(get(cast.dev, f"tables/{name}.csv").text))
        row = rows_of(cast.dev, name)["Sys"]
        assert {(line[key], row[key]) for key in row if key.startswith("cs_demo")} == {("0.00", 0)}
        assert "cs_demo missing" in row["notes"] and "cs_demo missing" in line["notes"]
        assert not re.search(r">0\.0+<", get(cast.dev, f"tables/{name}/").text)
    meanings = {}
    for name in TABLES:
        table = get(cast.dev, f"tables/{name}.json").json()
        if meaning := table["marks"].get("incomplete"):
            meanings[name] = meaning
            assert all(meaning[1:] in get(cast.dev, f"tables/{name}{end}").text for end in ("/", ".tex"))
    assert "cs_demo missing" in rows_of(cast.dev, "main")["Sys"]["notes"]
    left_out = {name for name, meaning in meanings.items() if "count 0" not in meaning}
    assert left_out == {"entities", "mentions", "singletons", "mention-types", "distances"}
    assert {"main", "metrics", "upos-entities"} <= meanings.keys()
