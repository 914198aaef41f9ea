"""Mail about an account. Its link may open the account, so its text is stored encrypted."""

from base64 import urlsafe_b64encode

from allauth.core import ratelimit
from cryptography.fernet import Fernet
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from leaderboard.mail import outbox
from leaderboard.models import Mail

# In a session: the ids of the last few messages that this browser asked for.
ASKED_FOR = "mail"
SHOWN = 5


def queue(request: HttpRequest | None, address: str, subject: str, body: str, user: User | None) -> None:
    sealed = _cipher().encrypt(body.encode()).decode()
    mail = outbox.add(Mail(user=user, address=address.lower(), subject=subject, sealed=sealed))
    if request is not None:
        request.session[ASKED_FOR] = [*request.session.get(ASKED_FOR, []), mail.pk][-SHOWN:]


def asked_for(request: HttpRequest) -> list[Mail]:
    """This browser's last message to each address, newest first.

    An address gets a message whether or not it has an account, so their states reveal no account.
    Their subjects would.
    """
    found = Mail.objects.filter(task=None, pk__in=request.session.get(ASKED_FOR, [])).order_by("pk")
    return sorted({mail.address: mail for mail in found}.values(), key=lambda mail: -mail.pk)


def text_of(mail: Mail) -> str:
    """Raises InvalidToken if the site's secret key has changed."""
    return _cipher().decrypt(mail.sealed).decode()


def allow_another(mail: Mail) -> None:
    """allauth's pause between two confirmations starts before the first is sent, and outlasts its failure."""
    ratelimit.clear(HttpRequest(), action="confirm_email", key=mail.address)


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("outbox", "key", algorithm="sha256").digest()))
