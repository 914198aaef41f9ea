from datetime import timedelta
from smtplib import SMTPRecipientsRefused

import pytest
from django.core.mail.backends.locmem import EmailBackend

from leaderboard.participants import teams
from submissions.rules import deadlines


@pytest.mark.parametrize(
    ("error", "delivered"),
    [(SMTPRecipientsRefused({}), 1), (ValueError("Invalid address"), 1), (TimeoutError(), 0)],
)
def test_a_refused_address_costs_nobody_else_their_notice_and_no_failure_undoes_the_act(
    cast, settings, monkeypatch, mailoutbox, django_capture_on_commit_callbacks, error, delivered
):
    settings.MAIL_ENABLED, errors, send = True, [error], EmailBackend.send_messages

    def fail_once(backend, messages):
        if errors:
            raise errors.pop()
        return send(backend, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", fail_once)
    with django_capture_on_commit_callbacks(execute=True):
        teams.set_approved(cast.ours, False, actor=cast.organizer)
    assert (len(mailoutbox), cast.task.teams.get(approved=False)) == (delivered, cast.ours)


@pytest.mark.parametrize(("for_all", "told"), [(True, ["alice", "ann", "bob"]), (False, ["bob"])])
def test_a_new_deadline_is_told_to_those_who_get_it_without_its_reason(
    cast, settings, mailoutbox, django_capture_on_commit_callbacks, for_all, told
):
    settings.MAIL_ENABLED, closes = True, cast.dev.closes + timedelta(days=1)
    with django_capture_on_commit_callbacks(execute=True):
        deadlines.extend(
            cast.dev, closes, team=None if for_all else cast.theirs, actor=None, reason="Illness"
        )
    assert sorted(message.to for message in mailoutbox) == [[f"{name}@example.org"] for name in told]
    assert all(f"{closes:%Y-%m-%d}" in m.body and "Illness" not in m.body for m in mailoutbox)
