"""The upload form in a browser: typed key by key, from an older tab, and after Back."""

import pytest
from playwright.sync_api import expect

from leaderboard.models import Phase
from leaderboard.participants import systems
from submissions.models import Submission
from submissions.queue import worker
from tests.cast import GOLD, answers, converted, scored, sign_in, zipped

ENGLISH = next(name for name in GOLD if name.startswith("en_"))


@pytest.fixture
def tab(live_cast, live_server, page):
    sign_in(page, live_server, live_cast.alice)
    page.goto(f"{live_server.url}/tasks/demo/dev/submit/")
    return page


@pytest.fixture
def corpipe(live_cast, tab):
    system = systems.get_or_create_system(live_cast.ours, name="CorPipe", track=live_cast.task.tracks.first())
    tab.reload()
    return system


def choose_zip(tab, members=GOLD):
    tab.set_input_files(
        "#id_file", {"name": "a.zip", "mimeType": "application/zip", "buffer": zipped(members)}
    )


def type_name(tab, name):
    tab.fill("[name=system]", "")
    tab.locator("[name=system]").press_sequentially(name)


def send(tab, button="[name=send]"):
    with tab.expect_navigation():
        tab.click(button)


def charged():
    return Submission.objects.filter(is_check=False, status__in=Submission.CHARGED)


def test_a_system_and_a_track_are_named_before_the_file_is_sent_but_no_system_for_a_check(tab):
    choose_zip(tab)
    tab.click("[name=send]")
    expect(tab.locator("[name=system]")).to_be_focused()
    tab.click("[name=check]")
    expect(tab.locator("[name=track]")).to_be_focused()
    tab.select_option("[name=track]", "llm")
    send(tab, "[name=check]")
    assert Submission.objects.get().is_check


def test_a_name_typed_key_by_key_never_changes_a_chosen_track(tab, corpipe):
    track = tab.locator("[name=track]")
    type_name(tab, "corpipe")
    expect(track).to_have_value("llm")
    tab.keyboard.type("-ensemble")
    expect(track).to_have_value("")
    track.select_option("unconstrained")
    type_name(tab, "CorPipe")
    expect(tab.get_by_text("is in the LLM track. Use that track")).to_be_visible()
    tab.keyboard.type("-ensemble")
    expect(tab.get_by_text("This will be a new system.")).to_be_visible()
    choose_zip(tab)
    send(tab)
    assert (charged().get().system.name, charged().get().track.slug) == ("CorPipe-ensemble", "unconstrained")


def test_an_older_tab_says_what_has_changed_and_keeps_the_file(tab, corpipe, live_server):
    choose_zip(tab)
    other = tab.context.new_page()
    other.goto(f"{live_server.url}/tasks/demo/systems/{corpipe.pk}/")
    other.fill("[name=name]", "CorPipe 2")
    send(other, "button:text-is('Save')")
    tab.click("[name=send]")
    expect(tab.get_by_role("alert")).to_contain_text("is now “CorPipe 2”")
    assert not Submission.objects.exists()
    type_name(tab, "CorPipe 2")
    send(tab)
    assert charged().get().system == corpipe


def test_back_and_a_second_tab_do_not_charge_the_same_file_again(tab, corpipe):
    address = tab.url
    choose_zip(tab)
    send(tab)
    tab.go_back()
    choose_zip(tab)
    send(tab)
    other = tab.context.new_page()
    other.goto(address)
    choose_zip(other)
    send(other)
    expect(other.get_by_text("already submitted this very file")).to_be_visible()
    assert charged().count() == 1
    send(other, "text=Submit it anyway")
    other.go_back()
    assert charged().count() == 2


def test_a_grave_warning_asks_on_the_page_that_follows_the_upload(tab, corpipe):
    Phase.objects.update(max_total=1)
    choose_zip(tab, GOLD | {ENGLISH: converted(GOLD[ENGLISH], blind=True)})
    send(tab)
    worker.drain()
    expect(tab.get_by_text("No mentions, like the blind input: en_demo.")).to_be_visible(timeout=20_000)
    assert not charged().exists()
    send(tab, "text=Submit it anyway")
    worker.drain()
    expect(tab.locator(".headline")).to_contain_text("75.00", timeout=20_000)


def test_use_as_base_fills_the_form_and_one_dataset_is_then_enough(live_cast, live_server, tab):
    base = scored(live_cast.dev, live_cast.alice, track="llm", system="Mine", move_heads=True, note="run 7")
    scored(live_cast.dev, live_cast.alice, answers(seed=2), system="Other")
    tab.goto(live_server.url + base.get_absolute_url())
    tab.click("text=Use as base")
    expect(tab.locator("[name=system]")).to_have_value("Mine")
    choose_zip(tab, {ENGLISH: GOLD[ENGLISH]})
    tab.uncheck("[name=move_heads]")
    tab.click("[name=send]")
    expect(tab.locator("#upload-error")).to_contain_text("had its heads derived")
    tab.check("[name=move_heads]")
    send(tab)
    worker.drain()
    expect(tab.locator("#submission .facts")).to_contain_text("cs_demo, es_demo, he_demo")
    assert (charged().first().base, charged().first().system) == (base.pk, base.system)
