from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone

from leaderboard.storage import datasets
from tests.cast import client_of


def test_a_deadline_is_shown_in_aoe_and_in_utc(cast, client):
    cast.dev.closes = datetime(2099, 6, 4, 11, 59, 59, tzinfo=UTC)
    cast.dev.save()
    text = client.get("/tasks/demo/").text
    assert text.count("3 Jun 2099, 23:59") == 1 and "Anywhere on Earth" in text
    assert "2099-06-04 11:59:59 UTC" in text


def test_markdown_is_rendered_without_its_scripts(cast, client):
    body = (
        '**bold** <script>alert(1)</script> <img src=x onerror=alert(2)> <a href="javascript:alert(3)">x</a>'
    )
    cast.task.pages.create(slug="rules", title="<b>Rules</b>", body=body)
    text = client.get("/tasks/demo/pages/rules/").text
    assert "<strong>bold</strong>" in text
    assert "&lt;b&gt;Rules" in text
    assert "alert(" not in text


def test_an_unlisted_task_is_for_its_organizers(cast):
    cast.task.listed = False
    cast.task.save()
    for user, status in ((None, 404), (cast.other_organizer, 404), (cast.organizer, 200)):
        client = client_of(user)
        assert client.get("/tasks/demo/").status_code == client.get("/tasks/demo/dev/").status_code == status
        assert ("Task demo" in client.get("/").text) == (status == 200)


@pytest.mark.parametrize(
    ("opened", "gold_public", "offered"),
    [(False, True, []), (True, False, ["input"]), (True, True, ["input", "gold"])],
)
def test_downloads_open_with_the_phase_and_gold_only_where_it_is_public(
    cast, client, opened, gold_public, offered
):
    cast.dev.opens = timezone.now() + timedelta(days=-1 if opened else 1)
    cast.dev.gold_public = gold_public
    cast.dev.save()
    for slug in ("input", "gold"):
        file = ContentFile(slug.encode(), name=f"{slug}.zip")
        url = datasets.store_download(
            cast.dev, slug, file, title=slug, holds_gold=slug == "gold"
        ).get_absolute_url()
        assert (url in client.get("/tasks/demo/").text) == (slug in offered)
        assert client.get(url).status_code == (200 if slug in offered else 404)
        assert client_of(cast.organizer).get(url).getvalue() == slug.encode()


def test_pages_allow_no_inline_or_foreign_script(cast, client):
    assert "script-src 'self';" in client.get("/").headers["Content-Security-Policy"]


def test_a_post_without_its_csrf_token_does_nothing(cast):
    client = Client(enforce_csrf_checks=True)
    client.force_login(cast.bob)
    response = client.post("/tasks/demo/team/leave/")
    assert (response.status_code, "reload the page" in response.text) == (403, True)
    assert cast.bob.memberships.exists()


@pytest.mark.parametrize(("url", "status"), [("/nowhere/", 404), ("/tasks/a%00b/", 400), ("/?q=%00", 400)])
def test_an_error_page_matches_the_site(db, client, url, status):
    response = client.get(url)
    assert (response.status_code, "css/site.css" in response.text) == (status, True)


def test_too_many_requests_from_one_address_are_turned_away(cast, client, settings):
    settings.REQUESTS_PER_MINUTE = 2
    # Five, so that three fall in one minute wherever the minute turns.
    assert 429 in [client.get("/").status_code for _ in range(5)]
    assert client.get("/", REMOTE_ADDR="127.0.0.2").status_code == 200


def test_a_new_page_shows_at_once_above_a_leaderboard_that_was_kept(cast, client):
    assert "Annotation rules" not in client.get("/tasks/demo/dev/").text
    cast.task.pages.create(slug="rules", title="Annotation rules", body="Text")
    assert "Annotation rules" in client.get("/tasks/demo/dev/").text
