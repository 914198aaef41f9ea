"""Sign-up, reset and Add Email, while the mail server accepts, refuses or hangs."""

import re

import pytest
from django.test import Client

from leaderboard.mail import sending
from leaderboard.models import Mail
from tests.cast import client_of
from tests.services.processes import wait_for
from tests.services.site import Site
from tests.services.smtp import HANG, MailServer

PASSWORD = "a long passphrase"
ASKING = {
    "/accounts/signup/": {"password1": PASSWORD, "password2": PASSWORD},
    "/accounts/password/reset/": {},
    "/accounts/email/": {"action_add": ""},
}
OUTCOMES = {"220 Ready": "accepted the message", "421 Busy": "keeps trying", "550 No": "could not be sent"}


def notices(response):
    return re.findall(r'class="notice[^>]*>([^<]*)', response.text)


@pytest.mark.parametrize("reply", OUTCOMES)
@pytest.mark.parametrize("path", ASKING)
def test_the_page_says_queued_and_then_what_happened(cast, smtp, path, reply):
    smtp.replies["greeting"] = reply
    client = client_of(cast.alice) if path == "/accounts/email/" else Client()
    page = client.post(path, {"email": "new@example.org"} | ASKING[path], follow=True)
    assert "A message to new@example.org is queued" in page.text
    assert (re.findall(r"\bsent\b", page.text), smtp.connections) == ([], 0)
    sending.send_due()
    assert OUTCOMES[reply] in client.get(page.redirect_chain[-1][0]).text
    assert "new@example.org" not in Client().get(page.redirect_chain[-1][0]).text


@pytest.mark.parametrize("reply", OUTCOMES)
@pytest.mark.parametrize("path", ["/accounts/signup/", "/accounts/password/reset/"])
def test_the_pages_do_not_tell_whether_an_address_has_an_account(cast, smtp, path, reply):
    smtp.replies["greeting"], seen = reply, []
    for address in ("Alice@example.org", "Nobody@example.org"):
        client, pages = Client(), []
        for _ in range(2):
            pages.append(client.post(path, {"email": address} | ASKING[path], follow=True))
            sending.send_due()
            pages.append(client.get(pages[0].redirect_chain[-1][0]))
        seen.append([[re.sub(r"\S+@", "", each) for each in notices(page)] for page in pages])
    assert seen[0] == seen[1]
    assert all(seen[0])


def test_a_failed_confirmation_can_be_asked_for_again_at_once_and_a_sent_one_cannot(smtp, client):
    smtp.replies["new@example.org"] = "550 Not yet"
    client.post("/accounts/signup/", {"email": "new@example.org"} | ASKING["/accounts/signup/"])
    sending.send_due()
    smtp.replies.clear()
    for expected in ("is queued", "No new message was queued"):
        login = {"login": "new@example.org", "password": PASSWORD}
        assert expected in Client().post("/accounts/login/", login, follow=True).text
        sending.send_due()
    assert smtp.recipients == ["new@example.org"]


def test_a_site_without_mail_promises_none(cast):
    added = {"email": "new@example.org", "action_add": ""}
    assert "sends no mail" in client_of(cast.alice).post("/accounts/email/", added, follow=True).text
    assert "sends no mail" in Client().post("/accounts/password/reset/", added, follow=True).text
    assert not Mail.objects.exists()


def test_a_person_signs_up_and_resets_through_a_hang_a_restart_and_a_refusal(page, tmp_path):
    def shows(text):
        wait_for(lambda: page.reload() and text in page.inner_text("main"), text)

    def follow_link():
        page.goto(re.search(r"http\S+/accounts/\S+", smtp.received[-1].get_content())[0])

    def send(**fields):
        for name, value in fields.items():
            page.fill(f"main [name={name}]", value)
        with page.expect_navigation():
            page.click("main form button")

    with MailServer() as smtp, Site(tmp_path) as site:
        site.variables |= {"COREFBOARD_URL": site.url, "EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}"}
        smtp.replies["greeting"] = HANG
        web = site.serve()
        page.goto(f"{site.url}/accounts/signup/")
        send(email="new@example.org", password1=PASSWORD, password2=PASSWORD)
        assert "queued" in page.inner_text("main")
        wait_for(lambda: smtp.connections, "a first try")
        web.kill()
        smtp.replies.clear()
        site.serve()
        shows("The mail server accepted the message")
        follow_link()
        send()

        for reply, outcome in [("550 Mailbox full", "could not be sent"), ("421 Busy", "keeps trying")]:
            smtp.replies["new@example.org"] = reply
            page.goto(f"{site.url}/accounts/password/reset/")
            send(email="new@example.org")
            shows(outcome)
        smtp.replies.clear()
        shows("The mail server accepted the message")
        follow_link()
        send(password1="another passphrase", password2="another passphrase")
        page.goto(f"{site.url}/account/")
        assert "new@example.org" in page.inner_text("main")
        assert len(smtp.received) == 2
