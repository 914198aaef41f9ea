import re
from datetime import timedelta

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from leaderboard.models import Run, System
from leaderboard.results import runs
from leaderboard.storage import datasets
from tests.cast import GOLD, client_of, converted, make_team
from tests.leaderboard.props import add_run, get, rows_of


def names_on(response):
    return re.findall(r'class="name"><a [^>]*><bdi>(.*?)</bdi>', response.text)


def test_the_page_ranks_systems_jointly_and_by_track(cast):
    add_run(cast.dev, cast.ours, "Weak", 0.4, track="llm")
    best = add_run(cast.dev, cast.theirs, "Gold", 1.0)
    add_run(cast.dev, None, "Rules", 0.7, kind="baseline")
    page = get(cast.dev)
    assert names_on(page) == ["Gold", "Rules", "Weak"]
    assert '<td class="num primary"><b>100.00</b></td>' in page.text
    assert "/tasks/demo/dev/submit/" in page.text and "plotly" not in page.text
    rows = rows_of(cast.dev, "leaderboard")
    assert [row["rank"] for row in rows.values()] == [1, None, 2]
    assert rows["Gold"]["es_demo"] == best.result.conll_by_dataset["es_demo"]["head"] == 100
    assert {n: r["rank"] for n, r in rows_of(cast.dev, "leaderboard", query="track=llm").items()} == {
        "Weak": 1
    }


def test_rows_are_marked_for_what_a_reader_should_know(cast):
    add_run(cast.dev, cast.ours, "Old", 0.8)
    changed = GOLD["en_demo-corefud-dev.conllu"]
    datasets.store_dataset(
        cast.dev, "cs_demo.conllu", gold=changed, public_input=converted(changed, blind=True)
    )
    add_run(cast.dev, cast.ours, "Gappy", 0.8, without=["es_demo"], heads_moved=True)
    add_run(cast.dev, None, "Rules", 0.5, kind="baseline")
    rows = rows_of(cast.dev, "leaderboard")
    assert {name: row["notes"] for name, row in rows.items()} == {
        "Old": ["stale"],
        "Gappy": ["derived heads", "incomplete", "es_demo missing"],
        "Rules": ["baseline"],
    }
    assert rows["Gappy"]["es_demo"] == 0
    assert "scored on different gold data" in get(cast.dev).text
    assert 'title="Such a dataset counts 0">missing<' in get(cast.dev).text


def test_an_empty_leaderboard_says_why(cast):
    assert "No results in this phase yet" in get(cast.dev).text
    assert "This phase is blind" in get(cast.blind, user=cast.alice).text


@pytest.mark.parametrize("query", ["track=nope", "setting=fuzzy", "metric=bleu", "metric=muc&measure=f2"])
def test_an_unknown_choice_is_refused_by_name(cast, query):
    response = get(cast.dev, f"tables/datasets/?{query}")
    assert response.status_code == 400
    assert query.rpartition("=")[2] in response.text


def test_an_unknown_table_or_format_is_not_found(cast):
    assert {get(cast.dev, f"tables/{path}").status_code for path in ("x/", "x.csv", "main.xls")} == {404}


@pytest.mark.parametrize("path", ["", "tables/main.csv"])
def test_unchanged_results_answer_304_and_changed_ones_do_not(cast, path):
    run = add_run(cast.dev, cast.ours, "Sys", 0.8)
    known = {"If-None-Match": get(cast.dev, path)["ETag"]}
    assert get(cast.dev, path, headers=known).status_code == 304
    runs.set_standing(run, Run.Standing.WITHDRAWN)
    changed = get(cast.dev, path, headers=known)
    assert changed.status_code == 200 and "Sys<" not in changed.text and "Sys," not in changed.text


def test_each_reader_gets_their_own_header_around_the_shared_table(cast):
    add_run(cast.dev, cast.ours, "Sys", 0.8)
    assert "Sign out" in get(cast.dev, user=cast.alice).text
    assert "Sign out" not in get(cast.dev).text


def test_a_message_for_one_signed_out_reader_reaches_nobody_else(cast):
    get(cast.dev)
    leaving = client_of(cast.alice)
    leaving.post(reverse("account_logout"))
    assert "signed out" in leaving.get(cast.dev.get_absolute_url()).text
    assert "signed out" not in get(cast.dev).text


def test_a_kept_page_is_the_one_that_its_reader_would_get_afresh(cast):
    add_run(cast.dev, cast.ours, "First", 0.8)
    readers = [None, cast.alice, cast.ann, cast.bob, cast.stranger, cast.other_organizer, cast.organizer]
    clients, address = [client_of(reader) for reader in readers], cast.dev.get_absolute_url()
    kept = [client.get(address).text for client in clients]
    assert len(set(kept)) == 5
    for client, page in zip(clients, kept, strict=True):
        caches["results"].clear()
        assert client.get(address).text == page


def test_the_submit_button_goes_when_the_deadline_passes(cast, monkeypatch):
    assert "Submit" in get(cast.dev).text
    monkeypatch.setattr(timezone, "now", lambda: cast.dev.closes + timedelta(seconds=1))
    assert "Submit" not in get(cast.dev).text


def test_a_new_page_of_the_task_shows_above_a_kept_leaderboard(cast):
    get(cast.dev)
    cast.task.pages.create(slug="rules", title="House rules", body="None.")
    assert "House rules" in get(cast.dev).text


def test_made_up_query_strings_add_nothing_to_the_cache(cast):
    get(cast.dev)
    size = len(caches["results"].entries)
    for number in range(5):
        get(cast.dev, f"?x={number}&metric={number}&setting=head")
        get(cast.dev, f"?track=t{number}")
    assert len(caches["results"].entries) == size > 0


def test_two_hundred_systems_take_as_many_queries_as_ten(cast):
    model = add_run(cast.dev, cast.ours, "First", 0.8).result

    def queries(total):
        for number in range(System.objects.count(), total):
            team = make_team(cast.task, f"T{number}")
            system = team.systems.create(task=cast.task, track=model.run.system.track, name=f"S{number}")
            run = cast.dev.runs.create(system=system, submitted_at=model.run.submitted_at)
            run.result = run.results.create(scores=model.scores, conll_by_dataset=model.conll_by_dataset)
            run.save()
        client = client_of(cast.alice)
        with CaptureQueriesContext(connection) as made:
            assert len(names_on(client.get(cast.dev.get_absolute_url()))) == total
        return len(made)

    assert queries(10) == queries(200)
