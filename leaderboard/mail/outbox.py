"""Adding mail to the outbox, trying it again, and clearing it out."""

import threading
from datetime import timedelta
from email.utils import make_msgid
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.db.models.signals import pre_delete

from leaderboard.models import Announcement, Mail, erasing

KEEP_NOTICES = timedelta(days=30)
# Anyone can put a stranger's address here, by typing it into the sign-up form.
KEEP_ACCOUNT_MAIL = timedelta(days=3)
# Set when this process has stored mail, so that its courier need not wait for its next look.
arrived = threading.Event()


def add(mail: Mail) -> Mail:
    mail.subject = " ".join(mail.subject.split())
    # Without a domain, make_msgid would ask the name server for ours.
    mail.message_id = make_msgid(domain=urlsplit(settings.SITE_URL).hostname or "localhost")
    mail.due_at = Now()
    mail.save()
    transaction.on_commit(arrived.set)
    return mail


def retriable(rows: QuerySet[Mail]) -> QuerySet[Mail]:
    """Failed mail about an account has lost its text, so its reader must ask for another."""
    rows = rows.exclude(announcement__in=Announcement.objects.filter(status=Announcement.Status.WITHDRAWN))
    return rows.filter(Q(status=Mail.Status.WAITING) | Q(status=Mail.Status.FAILED, task__isnull=False))


def retry(rows: QuerySet[Mail]) -> int:
    """Make those that have failed or are waiting due at once. Returns their number."""
    count = retriable(rows).update(status=Mail.Status.WAITING, tries=0, due_at=Now())
    transaction.on_commit(arrived.set)
    return count


def remove_old() -> None:
    notices = Q(due_at__lt=Now() - KEEP_NOTICES)
    Mail.objects.filter(notices | Q(task=None, created_at__lt=Now() - KEEP_ACCOUNT_MAIL)).delete()


def watch() -> None:
    pre_delete.connect(_forget, sender=User)


def _forget(instance: User, **_: Any) -> None:
    """A deleted account's addresses leave the outbox: mail to them, and notices that name them."""
    others = instance.emailaddress_set.values_list("email", flat=True)  # type: ignore[attr-defined]
    for address in {instance.email, *others} - {""}:
        Mail.objects.filter(address__iexact=address, user=None).delete()
        erasing.replace(Mail.objects.all(), ["subject", "body"], address, erasing.pseudonym(instance.email))
