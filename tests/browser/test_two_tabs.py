"""Organizers' and participants' forms from an older tab, after Back, and across a question."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from leaderboard.admin.links import page_of
from tests.cast import GOLD, sign_in, zipped


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


@pytest.fixture
def tabs(live_cast, live_server, page):
    def open_twice(path, user=live_cast.organizer):
        sign_in(page, live_server, user)
        pair = page, page.context.new_page()
        for tab in pair:
            tab.goto(live_server.url + path)
        return pair

    return open_twice


def test_an_older_tab_leaves_gold_private_and_names_a_conflict(live_cast, live_server, tabs):
    dev = live_cast.dev
    older, newer = tabs(page_of(dev))
    newer.select_option("#id_visibility", "blind")
    newer.uncheck("#id_gold_public")
    press(newer, "Save")
    older.fill("#id_max_total", "3")
    press(older, "Save")
    expect(older.get_by_text("Gold is public: was “yes”, is now “no”.")).to_be_visible()
    newer.fill("#id_max_total", "5")
    press(newer, "Save")
    expect(newer.locator("#changed")).to_contain_text("Attempts in total: was empty, is now “3”.")
    expect(newer.locator("#id_max_total")).to_have_value("5")
    press(newer, "Save")
    dev.refresh_from_db()
    assert (dev.max_total, dev.visibility, dev.gold_public) == (5, "blind", False)


def test_back_does_not_bring_old_values_into_a_save(live_cast, tabs):
    dev = live_cast.dev
    first, second = tabs(page_of(dev))
    first.get_by_role("link", name="Leaderboard", exact=True).click()
    first.wait_for_url(f"**{dev.get_absolute_url()}")
    second.select_option("#id_visibility", "blind")
    second.uncheck("#id_gold_public")
    press(second, "Save")
    first.go_back()
    first.fill("#id_max_total", "3")
    press(first, "Save")
    dev.refresh_from_db()
    assert (dev.max_total, dev.visibility, dev.gold_public) == (3, "blind", False)


def test_gold_is_made_public_only_after_the_question(live_cast, tabs):
    page, _ = tabs(page_of(live_cast.blind))
    page.check("#id_gold_public")
    press(page, "Save")
    press(page, "Save")
    expect(page.locator("#effects")).to_contain_text("Anyone can download the gold of Eval")
    assert not live_cast.task.phases.get(slug="eval").gold_public
    press(page, "Go ahead")
    assert live_cast.task.phases.get(slug="eval").gold_public


def test_a_chosen_file_is_kept_when_the_form_comes_back(live_cast, tabs):
    page, _ = tabs(page_of(live_cast.blind, "gold"))
    page.set_input_files("#id_file", {"name": "g.zip", "mimeType": "application/zip", "buffer": zipped(GOLD)})
    live_cast.blind.datasets.filter(name="en_demo").delete()
    page.get_by_role("button", name="Upload gold").click()
    expect(page.locator("#changed")).to_contain_text("Gold of en_demo: was")
    assert not live_cast.blind.data_changes.exists()
    press(page, "Upload gold")
    assert "/data-change/" in page.url and live_cast.blind.data_changes.count() == 1


def test_a_fact_sheet_keeps_a_teammates_answer(live_cast, tabs):
    task = live_cast.task
    system = task.systems.create(team=live_cast.ours, track=task.tracks.first(), name="Sys")
    older, newer = tabs(reverse("system", args=["demo", system.pk]), live_cast.alice)
    newer.fill("#id_fact-model", "mT5")
    press(newer, "Save")
    older.fill("#id_name", "Renamed")
    press(older, "Save")
    system.refresh_from_db()
    assert (system.name, system.facts) == ("Renamed", {"model": "mT5"})
