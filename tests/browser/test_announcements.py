"""Previews of Markdown and of mail, in a browser."""

from playwright.sync_api import expect

from leaderboard.admin.links import page_of
from leaderboard.models import Mail
from tests.browser.test_two_tabs import press
from tests.cast import sign_in


def preview_of(page, field):
    box = page.locator(f"{field} + .markdown-preview")
    box.locator("summary").click()
    return box


def test_writing_previewing_publishing_and_mailing(live_cast, live_server, page, settings):
    settings.MAIL_ENABLED, settings.SITE_URL = True, live_server.url
    sign_in(page, live_server, live_cast.organizer)
    page.goto(live_server.url + page_of(live_cast.task))
    page.get_by_role("link", name="Write an announcement").click()
    page.fill("#id_title", "The test data is out")
    box = preview_of(page, "#id_body")
    expect(box).to_contain_text("Nothing to show yet.")
    page.fill(
        "#id_body", "Upload by **1 June**.\n\n- Read the [rules](/tasks/demo/).\n- Check your zip first."
    )
    expect(box.locator("strong")).to_have_text("1 June")
    press(page, "Save the draft")
    page.get_by_role("link", name="Publish", exact=True).click()
    press(page, "Publish")
    page.get_by_role("link", name="Mail to teams").click()
    page.get_by_label("Ours").check()
    press(page, "Preview")
    press(page, "Send to 2 people")
    expect(page.get_by_text("Queued: 2 messages.")).to_be_visible()
    assert {mail.team for mail in Mail.objects.all()} == {live_cast.ours}
    page.goto(f"{live_server.url}/tasks/demo/")
    expect(page.locator(".news strong")).to_have_text("1 June")


def test_an_added_row_has_a_preview_which_says_when_the_session_has_ended(live_cast, live_server, page):
    sign_in(page, live_server, live_cast.organizer)
    page.goto(live_server.url + page_of(live_cast.task))
    page.fill("#id_terms", "*Cite* us")
    expect(preview_of(page, "#id_terms").locator("em")).to_have_text("Cite")
    page.locator("#pages-group summary").first.click()
    page.get_by_role("button", name="Add another Page").click()
    page.fill("#id_pages-0-body", "# Rules")
    box = preview_of(page, "#id_pages-0-body")
    expect(box.locator("h1")).to_have_text("Rules")
    page.context.clear_cookies(name="sessionid")
    page.fill("#id_pages-0-body", "More")
    expect(box).to_contain_text("your session has ended")
