from playwright.sync_api import expect

from submissions.models import Submission
from tests.cast import GOLD, sign_in, zipped


def test_a_system_is_named_before_the_file_is_sent_but_not_for_a_check(live_cast, live_server, page):
    sign_in(page, live_server, live_cast.alice)
    page.goto(f"{live_server.url}/tasks/demo/dev/submit/")
    page.set_input_files("#id_file", {"name": "a.zip", "mimeType": "application/zip", "buffer": zipped(GOLD)})
    page.click("[name=send]")
    expect(page.locator("[name=system]")).to_be_focused()
    with page.expect_navigation():
        page.click("[name=check]")
    assert Submission.objects.get().is_check
