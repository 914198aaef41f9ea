"""What needs the admin's scripts, at the width of a phone."""

from leaderboard.admin.steps import page_of
from tests.cast import GOLD, client_of, zipped


def test_inlines_actions_and_uploads_work_on_a_phone(live_cast, live_server, page):
    session = client_of(live_cast.organizer).cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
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
    assert "Unchanged: cs_demo" in page.get_by_role("status").inner_text()

    press("link", live_cast.task.title)
    press("link", "Teams")
    page.check("#action-toggle")
    page.select_option("[name=action]", "approve")
    press("button", "Go")
    assert "2 team(s) approved" in page.get_by_role("status").inner_text()
