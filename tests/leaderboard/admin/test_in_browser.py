"""What needs the admin's scripts."""

import pytest
from playwright.sync_api import expect

from leaderboard.admin.links import page_of
from submissions.queue import worker
from tests.cast import GOLD, sign_in, zipped


@pytest.fixture(autouse=True)
def _signed_in(live_cast, live_server, page):
    sign_in(page, live_server, live_cast.organizer)


def test_inlines_actions_and_uploads_work_on_a_phone(live_cast, live_server, page):
    page.set_viewport_size({"width": 375, "height": 700})
    live_cast.task.teams.update(approved=False)

    def press(role, name):
        page.get_by_role(role, name=name, exact=True).click()
        page.wait_for_load_state()
        assert page.evaluate("document.documentElement.scrollWidth") <= 375

    page.goto(live_server.url + page_of(live_cast.task))
    page.get_by_text("Pages", exact=True).click()
    page.get_by_text("Add another Page").click()
    page.locator("#id_pages-0-title").press_sequentially("The rules")
    page.fill("#id_pages-0-body", "Be fair.")
    press("button", "Save")
    assert live_cast.task.pages.get().slug == "the-rules"

    press("link", "Eval")
    press("link", "Upload gold")
    page.set_input_files("#id_file", {"name": "g.zip", "mimeType": "application/zip", "buffer": zipped(GOLD)})
    press("button", "Upload gold")
    assert "waiting for a worker" in page.get_by_role("status").inner_text()
    worker.drain()
    page.get_by_text("Gold and the input are as they were.").wait_for()

    press("link", live_cast.task.title)
    press("link", "Teams")
    page.check("#action-toggle")
    page.select_option("[name=action]", "approve")
    press("button", "Go")
    assert "2 teams approved" in page.get_by_role("status").inner_text()


def test_a_slow_step_shows_signs_of_life_and_ignores_a_second_click(live_cast, live_server, page):
    posts = []

    def leave_unanswered(route):
        if route.request.method == "GET":
            return route.continue_()
        posts.append(route.request.url)
        # With no content to show, the browser stays on the form as it does while it waits.
        return route.fulfill(status=204)

    live_cast.blind.max_total = 3
    live_cast.blind.save()
    page.route("**/grant/", leave_unanswered)
    page.goto(live_server.url + page_of(live_cast.blind, "grant"))
    page.select_option("#id_team", index=1)
    page.fill("#id_reason", "Outage")
    for _ in range(2):
        page.get_by_role("button", name="Grant attempts").click(force=True)
        expect(page.get_by_role("timer")).to_contain_text(" s")
    assert len(posts) == 1


def test_an_export_can_be_downloaded_twice(live_cast, live_server, page):
    page.goto(live_server.url + page_of(live_cast.task, "export"))
    for _ in range(2):
        with page.expect_download() as download:
            page.get_by_role("button", name="Export as a zip").click()
        assert download.value.suggested_filename == "demo.zip"
