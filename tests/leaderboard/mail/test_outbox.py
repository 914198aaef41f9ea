"""Notices, against a real mail server."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from leaderboard import mail
from leaderboard.admin.links import list_of, page_of
from leaderboard.mail import accounts, outbox, sending
from leaderboard.models import Mail
from submissions.rules import deadlines
from tests.desk import Desk
from tests.services.smtp import HANG

OURS = ["alice@example.org", "ann@example.org"]


def states():
    return dict(Mail.objects.values_list("address", "status"))


def let_time_pass(**span):
    for each in Mail.objects.all():
        each.due_at, each.created_at = (time - timedelta(**span) for time in (each.due_at, each.created_at))
        each.save()


def test_a_notice_is_stored_with_its_act_and_sent_once_afterwards(cast, smtp):
    with transaction.atomic():
        mail.to_team(cast.theirs, "Undone", "Never happened")
        transaction.set_rollback(True)
    mail.to_team(cast.ours, "Ústav\nBcc: x@example.org", "Žluťoučký")
    assert smtp.connections == 0
    sending.send_due()
    let_time_pass(hours=2)
    sending.send_due()
    assert (smtp.recipients, smtp.connections) == (OURS, 1)
    assert smtp.received[0]["Subject"] == "[corefboard] Ústav Bcc: x@example.org"
    assert smtp.received[0].get_content().startswith("Žluťoučký")
    assert set(states().values()) == {"sent"}


@pytest.mark.parametrize("stage", ["greeting", "alice@example.org", "message"])
@pytest.mark.parametrize(("reply", "said"), [("421 Busy", "421 Busy"), (HANG, "timed out")])
def test_a_busy_or_silent_server_is_tried_again_later(cast, smtp, settings, stage, reply, said):
    smtp.replies[stage], settings.EMAIL_TIMEOUT = reply, 0.5
    mail.to_team(cast.ours, "News", "Text")
    sending.send_due()
    waiting = Mail.objects.get(address=cast.alice.email)
    assert (waiting.status, waiting.tries, said in waiting.error) == ("waiting", 1, True)
    smtp.replies.clear()
    settings.EMAIL_TIMEOUT = 10
    let_time_pass(seconds=5)
    sending.send_due()
    assert smtp.recipients == OURS
    assert waiting.message_id in [message["Message-ID"] for message in smtp.received]


def test_pauses_grow_and_one_connection_serves_all_until_the_site_gives_up(cast, smtp):
    smtp.replies["greeting"] = "421 Busy"
    mail.to_team(cast.ours, "News", "Text")
    pauses = []
    for _ in range(sending.NOTICE_TRIES):
        Mail.objects.update(due_at=timezone.now() - timedelta(hours=1))
        before = timezone.now()
        sending.send_due()
        pauses.append((Mail.objects.first().due_at - before).total_seconds())
    assert all(pause > least - 1 for pause, least in zip(pauses, [5, 10, 20, 40], strict=False))
    assert 23 < sum(pauses) / 3600 < 26
    assert (smtp.connections, set(states().values())) == (sending.NOTICE_TRIES, {"failed"})


@pytest.mark.parametrize("address", ["alice@example.org", "not\nan address"])
def test_a_refused_address_fails_alone_and_for_good(cast, smtp, address):
    smtp.replies[address], cast.alice.email = "550 No such user", address
    cast.alice.save()
    mail.to_team(cast.ours, "News", "Text")
    sending.send_due()
    assert states() == {address: "failed", cast.ann.email: "sent"}


def test_racing_senders_send_nothing_twice(live_cast, smtp):
    for number in range(15):
        mail.to_team(live_cast.ours, f"News {number}", "Text")

    def send(_):
        sending.send_due()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, range(4)))
    assert len(smtp.received) == len({message["Message-ID"] for message in smtp.received}) == 30


def test_mail_whose_sender_died_is_in_doubt_and_not_sent_again(cast, smtp):
    mail.to_team(cast.theirs, "News", "Text")
    Mail.objects.update(status="sending", due_at=timezone.now() + sending.CLAIM)
    sending.send_due()
    assert states() == {cast.bob.email: "sending"}
    let_time_pass(minutes=6)
    sending.send_due()
    assert (smtp.received, "may or may not" in Mail.objects.get(status="failed").error) == ([], True)


def test_organizers_see_their_tasks_failures_and_retry_them(cast, smtp):
    smtp.replies = {cast.alice.email: "550 No <b>such</b> user", cast.bob.email: "451 Later"}
    mail.to_all_teams(cast.task, "News", "Text")
    sending.send_due()
    desk, failed = Desk(cast.organizer), Mail.objects.get(status="failed")
    for page in (desk.read(cast.task), desk.read("/admin/")):
        assert "1 message could not be sent" in page
        assert "1 message is waiting" in page
    assert "could not be sent" not in Desk(cast.other_organizer).read("/admin/")
    assert "550 No &lt;b&gt;such" in desk.client.get(list_of(Mail, task=cast.task.pk)).text
    smtp.replies.clear()
    assert "queued again" in desk.do(failed, "retry")
    everything = {"action": "retry", "_selected_action": [each.pk for each in Mail.objects.all()]}
    assert "Queued again: 2 messages" in desk.client.post(list_of(Mail), everything, follow=True).text
    sending.send_due()
    assert "not tried again" in desk.refused(failed, "retry")
    assert smtp.recipients == [*OURS, cast.bob.email]


def test_a_link_to_an_account_is_in_no_page_row_or_backup(live_cast, smtp, tmp_path):
    accounts.queue(None, "alice@example.org", "Reset", "Open /key/SECRET/", live_cast.alice)
    waiting, operator = Mail.objects.get(), live_cast.stranger
    operator.is_staff = operator.is_superuser = True
    operator.save()
    assert "SECRET" not in repr(list(Mail.objects.values()))
    assert Desk(live_cast.organizer).client.get(page_of(waiting)).status_code == 404
    assert "alice@" not in Desk(live_cast.organizer).read(list_of(Mail))
    page = Desk(operator).read(waiting)
    assert ("alice@" in page, "SECRET" in page, waiting.sealed in page) == (True, False, False)
    sending.send_due()
    assert "/key/SECRET/" in smtp.received[0].get_content()
    assert Mail.objects.get().sealed == ""


def test_a_changed_secret_key_fails_sealed_mail_and_holds_up_no_other(cast, smtp, settings):
    accounts.queue(None, "new@example.org", "Confirm", "Text", None)
    mail.to_team(cast.theirs, "News", "Text")
    settings.SECRET_KEY = "another"
    sending.send_due()
    assert states() == {"new@example.org": "failed", cast.bob.email: "sent"}
    assert outbox.retry(Mail.objects.all()) == 0


def test_old_mail_is_removed(cast, smtp):
    accounts.queue(None, "new@example.org", "Confirm", "Text", None)
    mail.to_team(cast.theirs, "News", "Text")
    for days, left in [(2, 2), (2, 1), (27, 0)]:
        let_time_pass(days=days)
        outbox.remove_old()
        assert Mail.objects.count() == left


def test_a_deleted_accounts_address_leaves_the_outbox(cast, smtp):
    accounts.queue(None, "Alice@example.org", "You have an account", "Text", None)
    mail.to_team(cast.ours, "News", "alice@example.org joined.")
    cast.alice.delete()
    assert list(states()) == [cast.ann.email]
    assert "alice" not in repr(list(Mail.objects.values()))


def test_the_admins_sentence_counts_the_mail_that_is_queued(cast, smtp, settings):
    cast.bob.is_active = False
    cast.bob.save()
    mail.to_all_teams(cast.task, "News", "Text")
    assert mail.who_is_told(cast.task) == f"Mail to {Mail.objects.count()} people is queued."
    assert mail.who_is_told(cast.theirs) == "There is nobody to tell by mail."
    settings.MAIL_ENABLED = False
    mail.to_all_teams(cast.task, "News", "Text")
    assert ("sends no mail" in mail.who_is_told(cast.ours), Mail.objects.count()) == (True, 2)


@pytest.mark.parametrize(("for_all", "told"), [(True, ["alice", "ann", "bob"]), (False, ["bob"])])
def test_a_new_deadline_is_told_to_those_who_get_it_without_its_reason(cast, smtp, for_all, told):
    closes = cast.dev.closes + timedelta(days=1)
    deadlines.extend(cast.dev, closes, team=None if for_all else cast.theirs, actor=None, reason="Illness")
    sending.send_due()
    assert smtp.recipients == [f"{name}@example.org" for name in told]
    texts = [message.get_content() for message in smtp.received]
    assert all(f"{closes:%Y-%m-%d}" in text and "Illness" not in text for text in texts)
