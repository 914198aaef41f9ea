import re

import pytest
from django.utils import timezone

from leaderboard.models import Phase, Result
from leaderboard.published import import_published
from leaderboard.published.archive import install_crac_2025
from leaderboard.results import recording
from leaderboard.storage import datasets
from tests.cast import GOLD, converted
from tests.leaderboard.props import add_run, get, rows_of, view


def compared(phase, query, name="differences"):
    return get(phase, f"compare/{name}.json?{query}").json()["rows"]


def test_only_systems_level_with_the_leader_are_marked(cast):
    add_run(cast.dev, cast.ours, "Leader", 0.9, days_ago=2)
    add_run(cast.dev, cast.theirs, "Twin", 0.9)
    add_run(cast.dev, cast.theirs, "Poor", 0.2)
    rows = rows_of(cast.dev, "intervals")
    assert [row["notes"] for row in rows.values()] == [[], ["level with leader"], []]
    assert rows["Twin"]["p"] == 1 and rows["Poor"]["p"] < 0.05
    assert all(row["low"] < row["average"] < row["high"] for row in rows.values())
    assert "Too few documents (under 10)" in get(cast.dev, "tables/intervals/").text
    pairs = rows_of(cast.dev, "pairwise")
    assert [pairs["Leader"][letter] for letter in "ABC"] == [None, 1, pytest.approx(rows["Poor"]["p"])]


def test_leaving_out_the_dataset_that_a_system_lacks_lifts_it(cast):
    add_run(cast.dev, cast.ours, "Steady", 0.9)
    add_run(cast.dev, cast.theirs, "Gappy", 1.0, without=["cs_demo"])
    row = rows_of(cast.dev, "leave-one-out")["Gappy"]
    assert [row[key] for key in ("all", "cs_demo", "en_demo", "es_demo", "he_demo")] == [2, 1, 2, 2, 2]


def test_two_runs_of_one_system_are_compared_by_dataset_and_by_document(cast):
    early = add_run(cast.dev, cast.ours, "Sys", 0.3, days_ago=2)
    late = add_run(cast.dev, cast.ours, "Sys", 1.0)
    average, czech, *_ = compared(cast.dev, f"a={early.pk}")
    assert average["difference"] == pytest.approx(early.result.scores["head"]["conll"] - 100)
    assert czech["difference"] == pytest.approx(early.result.conll_by_dataset["cs_demo"]["head"] - 100)
    assert average["low"] < average["difference"] < average["high"] < 0
    effects = [row["effect"] for row in compared(cast.dev, f"a={early.pk}&b={late.pk}", "documents")]
    assert effects == sorted(effects) and effects[0] < 0
    page = get(cast.dev, "compare/").text
    assert (
        re.search(r"A \(Sys, .+\) leads B \(Sys, .+\) by", page) and "The difference is significant" in page
    )
    link = re.search(r'href="/tasks/demo/dev/(documents/\?run=.*?)"', page)[1].replace("&amp;", "&")
    assert view(cast.dev, link.partition("?")[2]).status_code == 200


def test_identical_answers_cannot_be_told_apart(cast):
    add_run(cast.dev, cast.ours, "One", 0.7)
    add_run(cast.dev, cast.theirs, "Two", 0.7)
    page = get(cast.dev, "compare/").text
    assert "cannot be told apart (p = 1.000)" in page and "No document differs" in page


def verdict(phase, query=""):
    return re.search(r'<p class="notice" role="status">(.*?)</p>', get(phase, f"compare/?{query}").text)[1]


def test_the_verdict_names_both_systems_and_agrees_with_the_tables(cast):
    good, poor = add_run(cast.dev, cast.ours, "Good", 0.9), add_run(cast.dev, cast.theirs, "Poor", 0.2)
    query = f"a={poor.pk}&b={good.pk}"
    average, *each = compared(cast.dev, query)
    said = verdict(cast.dev, query)
    assert said.startswith(f"B (Good) leads A (Poor) by {-average['difference']:.2f} points.")
    assert f"significant (p = {average['p']:.3f})" in said
    assert f"−{-average['low']:.2f} to −{-average['high']:.2f}" in said
    row = rows_of(cast.dev, "intervals")["Poor"]
    assert [row["difference low"], row["difference high"], row["p"]] == [
        average[k] for k in ("low", "high", "p")
    ]
    assert all((row["p"] < 0.05) != (row["low"] <= 0 <= row["high"]) for row in each)


@pytest.mark.parametrize("why", ["missing", "refused"])
def test_an_absent_dataset_is_named_as_the_difference_and_never_tested(cast, why):
    add_run(cast.dev, cast.ours, "Whole", 0.9)
    gappy = add_run(cast.dev, cast.theirs, "Gappy", 0.9, without=["cs_demo"])
    Result.objects.filter(run=gappy).update(unscored={"cs_demo": why})
    said = verdict(cast.dev)
    assert f"B has no result on cs_demo ({why})" in said and "cs_demo makes the difference" in said
    assert "On the 3 datasets that both answered, A and B score the same" in said
    assert "(p = 1.000)" in said and "significant" not in said
    average, czech, *_, shared = compared(cast.dev, "")
    assert average["difference"] > 10 and average["p"] is average["low"] is None
    assert [shared[key] for key in ("difference", "low", "high", "p")] == [0, 0, 0, 1]
    assert (czech["b"], czech["difference"], czech["low"], czech["p"]) == (0, czech["a"], None, None)
    assert czech["notes"] == [f"B {why}"]
    assert get(cast.dev, "compare/differences.csv").text.splitlines()[-1].startswith("Shared datasets,")
    assert "No document differs" not in get(cast.dev, "compare/").text
    row = rows_of(cast.dev, "intervals")["Gappy"]
    assert row["p"] is None and "level with leader" not in row["notes"]
    note = (
        "On the 3 datasets that both answered, the difference is 0.00 (95% interval 0.00 to 0.00, p = 1.000)"
    )
    assert note in get(cast.dev, "tables/intervals/").text
    assert rows_of(cast.dev, "pairwise")["Whole"]["B"] is None


def test_an_absent_dataset_is_not_blamed_for_a_lead_that_holds_without_it(cast):
    add_run(cast.dev, cast.ours, "Good", 1.0)
    add_run(cast.dev, cast.theirs, "Poor", 0.2, without=["cs_demo"])
    said = verdict(cast.dev)
    assert "cs_demo accounts for 25.00 of these points" in said and "makes the difference" not in said
    assert (
        f"A leads B by {compared(cast.dev, '')[-1]['difference']:.2f} points. The difference is significant"
        in said
    )


def test_runs_that_lack_the_same_dataset_are_tested_and_runs_that_share_none_are_not(cast):
    one = add_run(cast.dev, cast.ours, "One", 0.9, without=["cs_demo"]).pk
    two = add_run(cast.dev, cast.theirs, "Two", 0.9, without=["cs_demo"]).pk
    czech = add_run(cast.dev, cast.theirs, "Czech", 0.9, without=["en_demo", "es_demo", "he_demo"]).pk
    assert "cannot be told apart (p = 1.000)" in verdict(cast.dev, f"a={one}&b={two}")
    assert "level with leader" in rows_of(cast.dev, "intervals")["Two"]["notes"]
    assert "nothing to test" in verdict(cast.dev, f"a={one}&b={czech}")
    assert {row["p"] for row in compared(cast.dev, f"a={one}&b={czech}")} == {None}


def test_published_and_stale_results_are_compared_without_a_test(cast):
    add_run(cast.dev, cast.ours, "Sys", 1.0)
    import_published(cast.dev, b"system,head\nOld,60", "t.csv", citation="A paper", actor=None)
    assert compared(cast.dev, "")[0] == {
        "dataset": "Macro-average",
        "a": 100,
        "b": 60,
        "difference": 40,
        "cite": "rules:corefud-1.2|match:head|singletons:no|zeros:dependent|version:2",
        "notes": ["derived here"],
    }
    assert list(rows_of(cast.dev, "intervals")) == ["Sys"]
    other = GOLD["en_demo-corefud-dev.conllu"]
    datasets.store_dataset(cast.dev, "new.conllu", gold=other, public_input=converted(other, blind=True))
    assert "await rescoring" in get(cast.dev, "tables/intervals/").text
    assert "cannot be tested" in get(cast.dev, "compare/").text


def test_the_csv_keeps_the_columns_of_release_1_in_their_places(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.9)
    header = get(cast.dev, "tables/intervals.csv").text.splitlines()[0]
    assert header.endswith(",average,low,high,difference,p,notes,difference low,difference high,cite")


def test_a_published_result_of_an_earlier_scorer_is_marked_and_still_tested(cast, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(recording, "SCORER_VERSION", "1")
        add_run(cast.dev, cast.ours, "Old", 0.9)
    add_run(cast.dev, cast.theirs, "New", 0.2)
    assert list(rows_of(cast.dev, "intervals")) == ["New"]
    Phase.objects.filter(pk=cast.dev.pk).update(published_at=timezone.now())
    rows = rows_of(cast.dev, "intervals", query="setting=exact")
    assert [row["notes"] for row in rows.values()] == [["earlier scorer"], []]
    assert rows["New"]["p"] < 0.05 and rows_of(cast.dev, "pairwise")["Old"]["B"] < 0.05
    assert "is significant" in verdict(cast.dev)
    assert "A was published with an earlier scorer" in get(cast.dev, "compare/").text
    assert "Published with an earlier scorer: Old." in get(cast.dev, "charts/").text


def test_the_archives_comparison_is_labelled_as_derived_and_warns_of_other_data(db):
    phase = install_crac_2025().phases.get()
    query = f"b={phase.runs.get(system__name='Winner-2023').pk}"
    warning = r'class="notice warning">Scored on different data[^<]*Winner-2023'
    assert re.search(warning, get(phase, f"compare/?{query}").text)
    assert "Scored on different data" in get(phase, f"compare/differences.tex?{query}").text
    assert "Scored on different data" not in get(phase, "compare/").text
    assert "derived here" in verdict(phase)
    assert re.search(
        r"ca_ancora,82\.9,\d\d\.\d,-?\d\.\d,derived here", get(phase, "compare/differences.csv").text
    )
    assert rows_of(phase, "leave-one-out")["Stanza"]["notes"] == ["derived here"]


def test_a_comparison_needs_two_runs_that_exist(cast):
    run = add_run(cast.dev, cast.ours, "Sys", 0.7)
    assert "needs two runs" in get(cast.dev, f"compare/?a={run.pk}").text
    elsewhere = add_run(cast.blind, cast.ours, "Sys", 0.7).pk
    assert {get(cast.dev, f"compare/?b={b}").status_code for b in ("x", "²", "-1", "9" * 30, elsewhere)} == {
        404
    }
