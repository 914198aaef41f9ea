"""Handing the outbox to the mail server. Several processes may do so at once."""

import logging
from contextlib import suppress
from datetime import timedelta
from email.utils import format_datetime
from smtplib import SMTPNotSupportedError, SMTPRecipientsRefused, SMTPResponseException

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from leaderboard.mail import accounts
from leaderboard.models import Mail

logger = logging.getLogger(__name__)

# With pauses that double from five seconds to an hour: about a day, and about 40 minutes.
NOTICE_TRIES, ACCOUNT_TRIES = 34, 10
LONGEST_PAUSE_SECONDS = 3600
# Far longer than the time-outs of one message's dialogue.
CLAIM = timedelta(minutes=5)


def send_due() -> None:
    """Try each message whose time has come, and record what happened."""
    for mail in Mail.objects.filter(status=Mail.Status.SENDING, due_at__lt=Now()):
        _fail(mail, "The site stopped while sending this, so it may or may not have arrived.")
    while _due().exists():
        server = get_connection()
        try:
            # Before any claim, so that a site stopped while the server is silent leaves nothing in doubt.
            server.open()
        except (OSError, ValueError) as error:
            # One time-out serves for all, however many wait.
            for mail in _due():
                if _claim(mail):
                    _record_failure(mail, error)
            return
        else:
            _send_until_a_failure(server)
        finally:
            with suppress(OSError):
                server.close()


def _due() -> QuerySet[Mail]:
    """Mail about accounts is first, since someone is waiting for it."""
    waiting = Mail.objects.filter(status=Mail.Status.WAITING, due_at__lte=Now())
    return waiting.order_by(F("task_id").asc(nulls_first=True), "pk")


def _claim(mail: Mail) -> bool:
    """Of senders that race for a message, the conditional UPDATE lets exactly one through."""
    unclaimed = _due().filter(pk=mail.pk, tries=mail.tries)
    mail.tries += 1
    return bool(unclaimed.update(status=Mail.Status.SENDING, tries=mail.tries, due_at=Now() + CLAIM))


def _send_until_a_failure(server: BaseEmailBackend) -> None:
    """After a failure the connection may be dead, which must not count against the next message."""
    while mail := _due().first():
        if not _claim(mail):
            continue
        try:
            server.send_messages([_message(mail)])
        except (OSError, ValueError, InvalidToken) as error:
            _record_failure(mail, error)
            return
        Mail.objects.filter(pk=mail.pk).update(status=Mail.Status.SENT, sealed="", error="", due_at=Now())


def _message(mail: Mail) -> EmailMessage:
    # The date is the event's, so that a late notice does not pass for the latest.
    headers = {"Message-ID": mail.message_id, "Date": format_datetime(mail.created_at)}
    body = accounts.text_of(mail) if mail.sealed else mail.body
    return EmailMessage(mail.subject, body, to=[mail.address], headers=headers)


def _record_failure(mail: Mail, error: Exception) -> None:
    cause, is_final = _explained(error)
    if is_final or mail.tries >= (NOTICE_TRIES if mail.task_id else ACCOUNT_TRIES):
        _fail(mail, cause)
        return
    pause = timedelta(seconds=min(settings.LEASE_SECONDS / 6 * 2 ** (mail.tries - 1), LONGEST_PAUSE_SECONDS))
    _claimed(mail).update(status=Mail.Status.WAITING, error=cause, due_at=Now() + pause)
    logger.warning("%s will be tried again: %s", mail, type(error).__name__)


def _fail(mail: Mail, cause: str) -> None:
    if mail.sealed:
        accounts.allow_another(mail)
    if _claimed(mail).update(status=Mail.Status.FAILED, error=cause, sealed="", due_at=Now()):
        logger.error("%s failed; the admin's outbox says why", mail)


def _claimed(mail: Mail) -> QuerySet[Mail]:
    return Mail.objects.filter(pk=mail.pk, status=Mail.Status.SENDING, tries=mail.tries)


def _explained(error: Exception) -> tuple[str, bool]:
    """The cause in words, and whether another try would end the same way."""
    match error:
        case SMTPRecipientsRefused(recipients=refused) if refused:
            return _reply(*next(iter(refused.values())))
        case SMTPResponseException():
            return _reply(error.smtp_code, error.smtp_error)
        case InvalidToken():
            return "The site's secret key has changed since this was written.", True
        case ValueError() | SMTPNotSupportedError():
            return f"It cannot be sent: {error}", True
    return f"The mail server did not answer: {error}", False


def _reply(code: int, text: bytes | str) -> tuple[str, bool]:
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    # PostgreSQL stores no NUL.
    words = " ".join(words.replace("\0", " ").split())[:500]
    return f"The mail server answered: {code} {words}", code >= 500
