"""One edition, played in Chromium against a real `corefboard serve`, from sign-up to published results."""

import re

import pytest
from playwright.sync_api import expect

from submissions.queue import worker
from tests.cast import GOLD, PASSWORD, answers, zipped
from tests.services.site import Site

expect.set_options(timeout=60_000)


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as running:
        running.serve()
        yield running


@pytest.fixture
def visitor(browser, site):
    """Opens a tab with cookies of its own."""
    contexts = []

    def open_tab(**options):
        contexts.append(browser.new_context(base_url=site.url, **options))
        contexts[-1].set_default_timeout(60_000)
        return contexts[-1].new_page()

    yield open_tab
    for context in contexts:
        context.close()


def link(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("link", name=name, exact=True).first.click()


def press(tab, name):
    # The next step may be in another tab, so wait until the site has answered.
    with tab.expect_navigation():
        tab.get_by_role("button", name=name, exact=True).first.click()


def choose_zip(tab, members):
    tab.set_input_files(
        "#id_file", {"name": "a.zip", "mimeType": "application/zip", "buffer": zipped(members)}
    )


def set_password(tab):
    tab.fill("[name=password1]", PASSWORD)
    tab.fill("[name=password2]", PASSWORD)
    with tab.expect_navigation():
        tab.press("[name=password2]", "Enter")


def sign_up(tab, email):
    tab.fill("[name=email]", email)
    set_password(tab)


def fill_upload(tab, members):
    tab.goto("/tasks/crac/test/submit/")
    choose_zip(tab, members)
    tab.fill("[name=system]", "First try")
    tab.select_option("[name=track]", index=1)


def upload(tab, members, button="Submit"):
    fill_upload(tab, members)
    press(tab, button)


def prepare_the_edition(organizer):
    organizer.goto("/admin/")
    link(organizer, "Create a task")
    organizer.fill("#id_title", "CRAC")
    organizer.select_option("#id_approval", "manual")
    press(organizer, "Create the task")
    task_page = organizer.url
    link(organizer, "Add a phase")
    organizer.fill("#id_name", "Test")
    organizer.fill("#id_slug", "test")
    organizer.fill("#id_opens_0", "2020-01-01T00:00")
    organizer.fill("#id_closes_0", "2099-01-01T00:00")
    organizer.select_option("#id_visibility", "blind")
    organizer.fill("#id_max_total", "2")
    press(organizer, "Add a phase")
    phase_page = organizer.url
    link(organizer, "Upload gold")
    choose_zip(organizer, GOLD)
    press(organizer, "Upload gold")
    link(organizer, "Continue")
    link(organizer, "Check readiness")
    expect(organizer.get_by_text("Ready to open.")).to_be_visible()
    link(organizer, "List the task")
    press(organizer, "List the task")
    return task_page, phase_page


def test_an_edition_from_sign_up_to_published_results(site, visitor):
    organizer, ada, reader = visitor(), visitor(timezone_id="Asia/Tokyo"), visitor()
    # The teammate's browser runs no JavaScript.
    ben = visitor(java_script_enabled=False)
    organizer.goto(re.search(r"/accounts/\S+", site.run("add-organizer", "chair@example.org"))[0])
    set_password(organizer)
    expect(organizer.get_by_role("link", name="Admin", exact=True)).to_be_visible()
    task_page, phase_page = prepare_the_edition(organizer)

    ada.goto("/tasks/crac/")
    ada.locator(".next").get_by_role("button", name="AoE").press("Enter")
    expect(ada.locator(":popover-open [data-deadline]")).to_have_text(re.compile(r"GMT\+9 your time$"))
    ada.keyboard.press("Escape")
    link(ada, "Take part")
    link(ada, "sign up")
    sign_up(ada, "ada@example.org")
    ada.fill("[name=name]", "Lovelace & Co")
    press(ada, "Create team")
    press(ada, "Make an invitation link")
    ben.goto(ada.inner_text("#invitation"))
    link(ben, "Create an account")
    sign_up(ben, "ben@example.org")
    press(ben, "Join team")
    expect(ben.get_by_text("waiting for the organizers' approval")).to_be_visible()

    organizer.goto(task_page)
    link(organizer, "Overview")
    link(organizer, "Lovelace & Co")
    link(organizer, "Approve the team")
    press(organizer, "Approve the team")

    upload(ada, dict(list(answers().items())[1:]))
    expect(ada.get_by_text("cs_demo (missing). No attempt was used.")).to_be_visible()
    upload(ada, answers(0.6), "Check without submitting")
    press(ada, "Submit this upload")
    expect(ada.get_by_text("This phase is blind")).to_be_visible()
    upload(ben, answers(0.9))
    expect(ben.get_by_text("This phase is blind")).to_be_visible()
    fill_upload(ada, GOLD)
    ada.click("[name=send]")
    expect(ada.get_by_role("alert")).to_contain_text("used all 2 attempts")
    reader.goto("/tasks/crac/test/")
    expect(reader.get_by_text("First try")).to_have_count(0)

    # The corrected gold is the team's first answer, so after rescoring that run counts, with 100.
    organizer.goto(phase_page)
    link(organizer, "Upload gold")
    choose_zip(organizer, answers(0.6))
    press(organizer, "Upload gold")
    link(organizer, "Continue")
    link(organizer, "Rescore")
    press(organizer, "Start rescoring")
    expect(organizer.get_by_role("button", name="Switch to the new results")).to_be_visible()
    press(organizer, "Switch to the new results")

    organizer.goto(phase_page)
    organizer.fill("#id_closes_0", "2021-01-01T00:00")
    press(organizer, "Save")
    press(organizer, "Go ahead")
    organizer.goto(phase_page)
    link(organizer, "Publish the results")
    press(organizer, "Publish the results")

    reader.reload()
    row = reader.locator("table.results tbody tr", has_text="First try")
    expect(row.locator("td.primary")).to_have_text("100.00")
    expect(row).to_contain_text("Lovelace & Co")
    assert "Traceback" not in site.log


def test_a_zip_dropped_on_the_upload_page_is_followed_to_its_score(live_cast, live_server, page):
    page.goto(f"{live_server.url}/tasks/demo/dev/submit/")
    page.fill("[name=login]", live_cast.alice.email)
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    page.fill("[name=system]", "Dropped")
    page.select_option("[name=track]", "llm")
    dropped = page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "a.zip"));
            return transfer;
        }""",
        list(zipped(GOLD)),
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    press(page, "Submit")
    expect(page.get_by_text("number 1 in the queue")).to_be_visible()
    worker.drain()
    expect(page.locator(".headline")).to_contain_text("100.00")
