"""An announcement from its draft to its withdrawal, its mail, and the drafts that the site offers."""

from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest
from django.apps import apps
from django.core import mail as django_mail
from django.utils import timezone

from leaderboard.admin.links import page_of
from leaderboard.errors import Conflict
from leaderboard.mail import sending
from leaderboard.models import Announcement, Mail
from leaderboard.models.markdown import MarkdownField
from leaderboard.organizing.announcements import changes, letters
from leaderboard.participants import teams
from leaderboard.templatetags.site import markdown
from submissions.rules import deadlines
from tests.cast import GOLD, client_of, make_phase
from tests.desk import Desk, last_act, text_of, zip_of
from tests.leaderboard.admin.test_gold import CORRECTED, EN, ES
from tests.racing import error_of_waiting

ATOM = "{http://www.w3.org/2005/Atom}"
FEED, API = "/tasks/demo/news.atom", "/api/v1/tasks/demo/news/"
LATER = datetime(2090, 6, 2, 11, 59, 59, tzinfo=UTC)


@pytest.fixture
def desk(cast, settings):
    settings.MAIL_ENABLED, settings.SITE_URL = True, "https://coref.example.org"
    return Desk(cast.organizer)


def published(task, title="Test data", body="It is **out**."):
    item = changes.write(task, title=title, body=body, actor=None)
    changes.publish(item, actor=None)
    return item


def shown_at(words, user=None):
    client = client_of(user)
    return [where for where in ("/tasks/demo/", FEED, API) if words in text_of(client.get(where))]


def entries():
    return ElementTree.fromstring(client_of(None).get(FEED).content).findall(f"{ATOM}entry")


def queued():
    return sorted(address.partition("@")[0] for address in Mail.objects.values_list("address", flat=True))


def test_a_draft_is_hidden_then_published_withdrawn_and_published_again(cast, desk):
    for _ in range(2):
        desk.do(cast.task, "announce", title="Test data", body="It is\r\n**out**.")
    item = Announcement.objects.get()
    assert item.body == "It is\n**out**." and shown_at("Test data", cast.alice) == []
    assert client_of(cast.alice).get(item.get_absolute_url()).status_code == 404
    desk.do(item, "publish")
    assert "already" in desk.refused(item, "publish")
    assert len(shown_at("Test data")) == 3 and "<strong>out</strong>" in desk.read(item.get_absolute_url())
    first = client_of(None).get(API).json()["results"]
    assert "stays on record" in desk.refused(item, "discard")

    desk.do(item, "withdraw", reason="Too early")
    gone = client_of(None).get(item.get_absolute_url())
    assert gone.status_code == 410 and "Test data" not in gone.text and shown_at("Test data") == []
    desk.do(item, "publish")
    assert client_of(None).get(API).json()["results"] == first and queued() == []
    log = cast.task.audit_entries.filter(object_name="Test data", actor=cast.organizer).order_by("id")
    assert [entry.action.partition("-")[0] for entry in log] == ["draft", "publish", "withdraw", "publish"]


def test_an_older_tab_does_not_publish_words_that_it_did_not_show(cast, desk):
    item = changes.write(cast.task, title="Soon", body="Monday", actor=None)
    tab = desk.open(item, "publish")
    desk.edit(item, body="Tuesday")
    tab.send()
    assert tab.guard.changes == ["Text: was “Monday”, is now “Tuesday”.", tab.guard.changes[1]]
    assert shown_at("Soon") == []
    tab.send()
    assert client_of(None).get(API).json()["results"][0]["edited_at"] is None


def test_editing_a_published_one_asks_first_and_keeps_its_place_in_the_feed(cast, desk):
    item = published(cast.task)
    (before,) = entries()
    tab = desk.open(item)
    tab.send(body="It is late.")
    assert shown_at("It is late.") == []
    tab.go_ahead()
    (after,) = entries()
    same = [
        tag
        for tag in ("id", "published", "updated")
        if after.findtext(ATOM + tag) == before.findtext(ATOM + tag)
    ]
    assert same == ["id", "published"] and len(shown_at("It is late.")) == 3
    assert "· edited" in desk.read("/tasks/demo/")
    assert list(last_act(cast.task).changes.values_list("old", "new")) == [("It is **out**.", "It is late.")]


def test_the_feed_keeps_text_as_text_and_takes_what_xml_cannot(cast, desk):
    item = published(cast.task, "R&D <b>", "One\x0btwo\uffff <script>x()</script> [rules](/tasks/demo/)")
    (entry,) = entries()
    link = f"https://coref.example.org/tasks/demo/news/{item.pk}/"
    assert entry.findtext(f"{ATOM}title") == "R&D <b>" and entry.find(f"{ATOM}link").get("href") == link
    assert list(entry.attrib.values()) == [link]
    assert "One two" in (text := entry.findtext(f"{ATOM}summary")) and "script" not in text
    page = client_of(None).get("/tasks/demo/").text
    assert "R&amp;D &lt;b&gt;" in page and FEED in page.partition("</head>")[0]


def test_an_empty_feed_does_not_change_by_itself(cast):
    assert client_of(None).get(FEED).content == client_of(None).get(FEED).content


def test_an_unlisted_task_hides_its_news_and_mails_none(cast, desk):
    item = published(cast.task)
    cast.task.listed = False
    cast.task.save()
    for address in (FEED, API, item.get_absolute_url()):
        for reader in (None, cast.alice, cast.other_organizer):
            assert client_of(reader).get(address).status_code == 404
        assert "Test data" in desk.read(address)
    assert "unlisted" in desk.refused(item, "mail")


def test_another_task_reaches_neither_it_nor_its_teams(cast, desk):
    item = published(cast.task)
    assert Desk(cast.other_organizer).post(item, "withdraw", reason="x").status_code == 404
    assert client_of(None).get(f"/tasks/other/news/{item.pk}/").status_code == 404
    theirs = published(cast.other_task)
    assert "valid choice" in Desk(cast.other_organizer).refused(theirs, "mail", teams=[cast.ours.pk])


def test_a_phase_called_news_keeps_its_pages(cast, desk):
    make_phase(cast.task, "news", name="Newswire", visibility="public")
    for page in ("", "tables/", "charts/"):
        assert desk.client.get(f"/tasks/demo/news/{page}").resolver_match.kwargs["phase"] == "news"


def test_mail_is_what_the_preview_showed_and_goes_once(cast, desk):
    item = published(cast.task, body="See [this](/tasks/demo/) and [that](//example.org/).")
    tab = desk.open(item, "mail")
    tab.send(teams=[cast.ours.pk])
    assert queued() == [] and "ann@example.org" in tab.text and "bob@" not in tab.text
    assert tab.go_ahead().status_code == 302
    sending.send_due()
    assert [sent.to for sent in django_mail.outbox] == [[cast.alice.email], [cast.ann.email]]
    assert all(sent.subject in tab.text and sent.body in tab.text for sent in django_mail.outbox)
    assert "[this](https://coref.example.org/tasks/demo/) and [that](//example.org/)" in tab.text
    entry = last_act(cast.task)
    assert entry.changes.get().new == "alice@example.org, ann@example.org"

    # The outbox forgets after a month.
    Mail.objects.all().delete()
    tab.go_ahead()
    assert "nobody gets it twice" in tab.text and queued() == []
    tab = desk.open(item, "mail")
    tab.send()
    assert "Send to 1 person" in tab.text
    tab.go_ahead()
    assert queued() == ["bob"]


@pytest.mark.parametrize("meanwhile", ["joined", "address", "text", "withdrawn"])
def test_nothing_is_sent_if_the_preview_no_longer_holds(cast, desk, meanwhile):
    item = published(cast.task)
    tab = desk.open(item, "mail")
    tab.send()
    if meanwhile == "joined":
        teams.add_member(cast.theirs, cast.stranger)
    elif meanwhile == "address":
        cast.bob.email = "robert@example.org"
        cast.bob.save()
    elif meanwhile == "text":
        desk.edit(item, body="Other words")
    else:
        changes.withdraw(item, reason="No", actor=None)
    assert tab.go_ahead().status_code == 200
    assert "changed since" in tab.text and not item.outbox.exists()


def test_a_request_that_skips_the_preview_gets_the_preview(cast, desk):
    assert "Send to 3 people" in desk.post(published(cast.task), "mail").text and queued() == []


def test_a_draft_is_not_mailed_nor_anything_by_a_site_without_mail(cast, desk, settings):
    item = changes.write(cast.task, title="Soon", body="Text", actor=None)
    assert "Only a published" in desk.refused(item, "mail")
    changes.publish(item, actor=None)
    settings.MAIL_ENABLED = False
    assert "sends no mail" in desk.refused(item, "mail") and "Mail to teams" not in desk.read(item)


def test_two_organizers_who_send_at_once_send_it_once(live_cast, desk):
    item = published(live_cast.task)
    letter = letters.letter(item, live_cast.task.teams.all())

    def send():
        letters.send(Announcement.objects.get(), letter, actor=None)

    assert isinstance(error_of_waiting(send, behind=send), Conflict)
    assert queued() == ["alice", "ann", "bob"]


def test_withdrawing_stops_waiting_mail_and_its_readers_can_be_mailed_later(cast, desk):
    item = published(cast.task)
    letters.send(item, letters.letter(item, [cast.theirs]), actor=None)
    sending.send_due()
    letters.send(item, letters.letter(item, [cast.ours]), actor=None)
    assert "That stopped 2 messages." in desk.do(item, "withdraw", reason="Wrong date")
    assert queued() == ["bob"]
    Mail.objects.update(status="failed")
    assert "withdrawn" in desk.refused(Mail.objects.get(), "retry")
    changes.publish(item, actor=None)
    assert "queued again" in desk.do(Mail.objects.get(), "retry")
    assert letters.letter(item, cast.task.teams.all()).in_words()[2:] == [
        "To: alice@example.org",
        "To: ann@example.org",
    ]


def test_a_new_deadline_offers_a_draft_but_an_extension_of_one_team_does_not(cast, desk):
    deadlines.extend(cast.blind, LATER.replace(year=2089), team=cast.ours, actor=None, reason="Illness")
    assert not Announcement.objects.exists()
    desk.edit(cast.blind, name="*Eval_1*", closes_0="2088-01-01T12:00")
    deadlines.extend(cast.blind, LATER, actor=None, reason="Illness")
    draft = Announcement.objects.get()
    assert markdown(draft.body) == (
        "<p>The deadline of *Eval_1* is now 2090-06-01 23:59:59 AoE (2090-06-02 11:59:59 UTC).</p>\n"
    )
    assert [desk.read(row).count(page_of(draft)) for row in (cast.task, cast.blind)] == [1, 1]
    assert shown_at("has changed") == [] and not draft.outbox.exists()
    desk.do(draft, "discard")
    assert "A draft is waiting" not in desk.read(cast.task)


def test_an_edited_draft_is_kept_when_its_cause_comes_again_and_publishing_it_asks(cast, desk):
    deadlines.extend(cast.blind, LATER, actor=None, reason="x")
    own = Announcement.objects.get()
    desk.edit(own, body="Good news: June 2090.")
    deadlines.extend(cast.blind, LATER.replace(year=2091), actor=None, reason="x")
    newer, own = Announcement.objects.all()
    assert "2091" in newer.body and own.body == "Good news: June 2090."
    tab = desk.open(own, "publish")
    tab.send()
    assert "may be wrong" in tab.text and shown_at("Good news") == []


def test_changed_terms_offer_a_draft_once_the_task_is_listed(cast, desk):
    desk.edit(cast.task, description="Other")
    desk.edit(cast.task, terms="Cite us.")
    assert [(each.title, each.status) for each in Announcement.objects.all()] == [
        ("The terms have changed", "draft")
    ]
    cast.other_task.listed = False
    cast.other_task.save()
    Desk(cast.other_organizer).edit(cast.other_task, terms="Cite us.")
    assert cast.other_task.terms and not cast.other_task.announcements.exists()


def test_corrected_gold_offers_a_draft_that_names_only_the_dataset(cast, desk):
    page = desk.do(cast.blind, "gold", file=zip_of({ES: CORRECTED[ES], EN: GOLD[EN]}, "secret-fix.zip"))
    draft = Announcement.objects.get(status="draft")
    assert page_of(draft) in page
    assert draft.body == (
        "The data of Eval has changed.\n\n- The gold has changed: es_demo.\n\n"
        "Scores can change when earlier runs are rescored."
    )


def test_no_draft_tells_of_first_gold_or_of_a_phase_that_has_not_opened(cast, desk):
    upcoming = make_phase(cast.task, "later", opens=LATER, closes=None)
    empty = cast.task.phases.create(slug="empty", name="Empty", opens=timezone.now())
    for phase in (upcoming, empty):
        desk.do(phase, "gold", file=zip_of({ES: CORRECTED[ES]}))
        assert phase.data_changes.get().status == "applied"
    assert not Announcement.objects.exists()


def test_the_preview_is_the_sites_rendering_and_only_for_organizers(cast, desk):
    text = "| a |\n|---|\n| ~~b~~ |\n\n<img src=x onerror=y()>"
    shown = desk.client.post("/admin/markdown/", {"text": text}).text
    assert shown == markdown(text) and "<s>b</s>" in shown and "onerror" not in shown
    assert desk.client.post("/admin/markdown/", {"text": "x" * 100_001}).status_code == 413
    assert client_of(cast.alice).post("/admin/markdown/", {"text": text}).status_code == 302


def test_every_field_that_takes_markdown_has_a_preview():
    fields = [field for model in apps.get_models() for field in model._meta.fields]
    said = {field for field in fields if "Markdown" in str(field.help_text)}
    assert said and said == {field for field in fields if isinstance(field, MarkdownField)}
