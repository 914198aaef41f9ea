"""A form acts on what its page showed, or says what has changed."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from leaderboard import preconditions
from leaderboard.admin.links import page_of
from leaderboard.models import Phase
from leaderboard.organizing import phase_rules
from leaderboard.participants import fact_sheets
from tests.callers import Caller
from tests.cast import client_of, scored
from tests.desk import Desk, Tab, text_of
from tests.racing import error_of_waiting


@pytest.fixture
def desk(cast):
    return Desk(cast.organizer)


@pytest.fixture
def system(cast):
    return cast.task.systems.create(team=cast.ours, track=cast.task.tracks.first(), name="Sys")


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def publish(phase):
    Phase.objects.filter(pk=phase.pk).update(published_at=timezone.now())


def test_a_quota_saved_from_an_older_tab_leaves_gold_private_and_the_deadline_moved(cast, desk):
    older = desk.open(cast.dev)
    desk.edit(cast.dev, visibility="blind", gold_public=None, closes_0="2098-01-01T23:59:59", closes_1="AoE")
    told = desk.read(older.send(max_total=3).url)
    dev = fresh(cast.dev)
    assert (dev.max_total, dev.visibility, dev.gold_public) == (3, "blind", False)
    assert dev.closes == datetime(2098, 1, 2, 11, 59, 59, tzinfo=UTC)
    assert "Gold is public: was “yes”, is now “no”." in told
    assert [change.label for change in cast.task.audit_entries.first().changes.all()] == ["Attempts in total"]


def test_a_field_that_both_changed_is_saved_only_after_the_other_value_was_shown(cast, desk):
    older = desk.open(cast.dev)
    desk.edit(cast.dev, max_total=7, gold_public=None)
    older.send(max_total=3, name="Mine")
    assert "Attempts in total: was empty, is now “7”." in older.text
    assert (fresh(cast.dev).max_total, fresh(cast.dev).name) == (7, "Dev")
    assert older.send().status_code == 302
    dev = fresh(cast.dev)
    assert (dev.max_total, dev.name, dev.gold_public) == (3, "Mine", False)


def test_the_same_edit_sent_twice_is_no_conflict(cast, desk):
    tab = desk.open(cast.ours)
    assert tab.send(name="New").status_code == tab.send(name="New").status_code == 302
    assert cast.task.audit_entries.filter(action="edit").count() == 1


def test_new_terms_and_renames_outlive_an_older_tab(cast, desk, system):
    for row, theirs, mine in [
        (cast.task, {"terms": "Be fair."}, {"title": "Title"}),
        (cast.ours, {"name": "Renamed"}, {"affiliation": "ÚFAL"}),
        (system, {"name": "Renamed"}, {"url": "https://example.org/"}),
    ]:
        older = desk.open(row)
        desk.edit(row, **theirs)
        assert older.send(**mine).status_code == 302
        assert type(row).objects.values(*theirs, *mine).get(pk=row.pk) == theirs | mine


def test_a_long_text_is_quoted_where_it_changed(cast, desk):
    start = "All work and no play. " * 50
    desk.edit(cast.task, terms=start + "Due in May.")
    older = desk.open(cast.task)
    desk.edit(cast.task, terms=start + "Due in June.")
    older.send(terms="Mine")
    (change,) = older.guard.changes
    assert "in May." in change and "in June." in change and len(change) < 200


def test_inline_rows_are_matched_by_id_when_others_were_added_moved_or_deleted(cast, desk):
    first, second, third = (
        cast.task.pages.create(slug=slug, title=slug, body=f"{slug}\n", position=5) for slug in "abc"
    )
    older = desk.open(cast.task)
    first.delete()
    cast.task.pages.create(slug="d", title="d", body="d")
    cast.task.pages.filter(pk=second.pk).update(title="Theirs", position=9)
    cast.task.tracks.filter(slug="llm").update(formats=["text"])
    added = {f"pages__3__{name}": "e" for name in ("title", "slug", "body")} | {"pages__3__position": 7}
    assert older.send(pages__1__body="Mine", pages__TOTAL_FORMS=4, **added).status_code == 302
    assert list(cast.task.pages.values_list("title", "body")) == [
        ("d", "d"),
        ("c", third.body),
        ("e", "e"),
        ("Theirs", "Mine"),
    ]
    assert cast.task.tracks.get(slug="llm").formats == ["text"]


def test_text_typed_into_a_row_that_was_deleted_is_kept(cast, desk):
    page = cast.task.pages.create(slug="rules", title="Rules", body="Old")
    older = desk.open(cast.task)
    page.delete()
    older.send(pages__0__body="Much work")
    assert older.guard.changes == ["Page “Rules” was deleted."] and not cast.task.pages.exists()
    older.send()
    assert cast.task.pages.get().body == "Much work"


def test_a_row_that_was_edited_meanwhile_is_not_deleted_unseen(cast, desk):
    cast.task.pages.create(slug="rules", title="Rules", body="Old")
    older = desk.open(cast.task)
    cast.task.pages.update(body="New")
    older.send(pages__0__DELETE="on")
    assert older.guard.changes == ["Page “Rules”, Body: was “Old”, is now “New”."]
    assert cast.task.pages.exists()


def test_a_phase_published_meanwhile_says_so_and_repeats_what_was_typed(cast, desk):
    older = desk.open(cast.blind)
    publish(cast.blind)
    told = desk.read(older.send(max_total=3).url)
    assert "Nothing was saved. The results of Eval are published" in told and "Attempts in total “3”" in told
    assert fresh(cast.blind).max_total is None


def test_a_field_frozen_meanwhile_is_not_dropped_in_silence(cast, desk):
    older = desk.open(cast.task)
    publish(cast.dev)
    older.send(slug="other-slug", title="Mine")
    assert older.guard.changes == ["Slug: this field is frozen or gone, so “other-slug” cannot be saved."]
    older.send()
    assert (fresh(cast.task).slug, fresh(cast.task).title) == ("demo", "Mine")


def test_publishing_freezes_only_what_the_results_show_of_a_track(cast, desk):
    scored(cast.dev, cast.alice, track="llm")
    publish(cast.dev)
    desk.edit(cast.task, tracks__0__formats=["json"], tracks__1__name="Open")
    assert list(cast.task.tracks.values_list("name", "formats")) == [("LLM", ["json"]), ("Open", ["conllu"])]
    desk.edit(cast.task, tracks__0__name="Other")
    assert cast.task.tracks.first().name == "LLM"


def test_errors_in_collapsed_sections_are_listed_and_their_section_is_open(cast, desk, system):
    closed = desk.open(cast.task).text.count("<details>")
    for changes, fault in [
        ({"tracks__0__DELETE": "on"}, "The track “LLM” cannot be deleted while it has systems: “Sys”."),
        ({"fact_fields__1__slug": "a b"}, "Question “Model”, Slug: Enter a valid"),
        ({"fact_fields__1__slug": "tuned"}, "Another fact field has the slug “tuned”"),
    ]:
        response = desk.edit(cast.task, **changes)
        assert any(fault in each for each in response.context["faults"]), response.context["faults"]
        assert fault in text_of(response) and text_of(response).count("<details>") == closed - 1


def test_a_step_says_what_has_changed_and_keeps_what_was_typed(cast, desk, system):
    older = desk.open(system, "move")
    fact_sheets.edit(system, name="Renamed")
    other = cast.task.tracks.last()
    older.send(track=other.pk, reason="Wrong track")
    assert older.guard.changes == ["Name: was “Sys”, is now “Renamed”."] and fresh(system).track != other
    assert older.send().status_code == 302 and fresh(system).track == other


def test_a_step_that_is_no_longer_offered_refuses_in_words(cast, desk):
    older = desk.open(cast.blind, "grant")
    publish(cast.blind)
    older.send(team=cast.ours.pk, attempts=1, reason="Outage")
    assert "is not possible, so nothing was changed" in older.text and not cast.blind.grants.exists()
    assert "<button>" not in desk.read(cast.blind, "grant")


def test_a_post_with_no_precondition_works_and_a_damaged_one_does_nothing(cast, desk):
    assert desk.open(cast.blind).send(seen="junk", gold_public="on").status_code == 400
    assert not fresh(cast.blind).gold_public
    assert desk.open(cast.blind).send(seen=None, gold_public="on").status_code == 302
    assert fresh(cast.blind).gold_public


def test_teammates_and_organizers_keep_each_others_answers(cast, desk, system):
    url = reverse("system", args=["demo", system.pk])
    alice, ann, late = (Tab(client_of(user), url) for user in (cast.alice, cast.ann, cast.ann))
    organizer = desk.open(system, "facts")
    assert alice.send(name="Renamed", fact__model="mT5").status_code == 302
    assert ann.send(fact__parameters="1 B").status_code == organizer.send(tuned="None").status_code == 302
    late.send(fact__model="XLM-R")
    assert late.guard.changes[0] == "Model: was empty, is now “mT5”."
    assert fresh(system).facts == {"model": "mT5", "parameters": "1 B", "tuned": "None"}
    late.send()
    assert (fresh(system).name, fresh(system).facts["model"]) == ("Renamed", "XLM-R")


def test_the_api_takes_an_optional_precondition(cast, system):
    api, url = Caller(cast.alice), f"/api/v1/tasks/demo/systems/{system.pk}/"

    def patch(**body):
        return api.patch(url, body, content_type="application/json")

    assert patch(facts={"model": "mT5"}, seen={"name": "Sys", "facts": {"model": ""}}).status_code == 200
    refusal = patch(facts={"model": "XLM-R"}, seen={"facts": {"model": ""}})
    assert (refusal.status_code, refusal.json()["code"]) == (409, "changed")
    assert "facts.model: was empty, is now “mT5”." in refusal.json()["detail"]
    assert patch(facts={"model": "XLM-R"}).json()["facts"] == {"model": "XLM-R"}


def test_changing_a_phases_rules_takes_an_optional_precondition(cast):
    seen = preconditions.snapshot(preconditions.state_of(cast.blind))
    phase_rules.change(cast.blind, {"max_total": 7}, actor=None, seen=seen)
    phase_rules.change(cast.blind, {"max_daily": 1}, actor=None, seen=seen)
    with pytest.raises(preconditions.Changed, match="Attempts in total: was empty, is now “7”"):
        phase_rules.change(cast.blind, {"max_total": 3}, actor=None, seen=seen)
    assert (fresh(cast.blind).max_total, fresh(cast.blind).max_daily) == (7, 1)


def test_a_save_waits_for_the_one_before_it_and_then_sees_its_change(live_cast):
    tab = Desk(live_cast.organizer).open(live_cast.blind)

    def other_save():
        preconditions.hold(live_cast.blind)
        Phase.objects.filter(pk=live_cast.blind.pk).update(max_total=7)

    assert error_of_waiting(lambda: tab.send(max_total=3), behind=other_save) is None
    assert tab.guard.changes == ["Attempts in total: was empty, is now “7”."]
    assert fresh(live_cast.blind).max_total == 7


@pytest.mark.parametrize("row", ["task", "blind", "ours"])
def test_of_two_organizers_who_save_one_field_at_once_exactly_one_succeeds(live_cast, row):
    row, field = getattr(live_cast, row), "title" if row == "task" else "name"
    live_cast.task.organizers.add(live_cast.other_organizer)
    tabs = {"A": Desk(live_cast.organizer).open(row), "B": Desk(live_cast.other_organizer).open(row)}
    start = Barrier(2)

    def save(name):
        start.wait()
        try:
            return tabs[name].client.post(page_of(row), tabs[name].values | {field: name}).status_code, name
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        (lost, _), (won, winner) = sorted(pool.map(save, tabs))
    assert (lost, won, getattr(fresh(row), field)) == (200, 302, winner)
