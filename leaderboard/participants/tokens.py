"""API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from leaderboard.errors import Conflict, Invalid
from leaderboard.models import ApiToken
from leaderboard.models.validation import save_valid

# Lets log filters and secret scanners recognize a token.
PREFIX = "cfb_"
MAX_TOKENS = 50


def issue(user: User, label: str) -> tuple[ApiToken, str]:
    """A new token and its secret, which cannot be had again."""
    if user.api_tokens.count() >= MAX_TOKENS:
        raise Invalid(f"You have {MAX_TOKENS} tokens. Revoke one first.")
    secret = PREFIX + secrets.token_urlsafe(32)
    return save_valid(ApiToken(user=user, label=label.strip(), digest=_digest(secret))), secret


@transaction.atomic
def issue_once(user: User, label: str) -> tuple[ApiToken, str]:
    """As `issue`, but a label in use is refused, so that a form sent twice makes one token."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if user.api_tokens.filter(label=label.strip()).exists():
        raise Conflict(
            f"You already have the token “{label.strip()}”, and no second one was made. A token is shown "
            "only once: if you did not copy it, revoke it and make another.",
            field="label",
        )
    return issue(user, label)


def owner(secret: str) -> User | None:
    token = (
        ApiToken.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()
    )
    if token is None:
        return None
    now = timezone.now()
    # Coarse, so that polling does not turn every read into a write.
    if token.last_used_at is None or now - token.last_used_at > timedelta(minutes=10):
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
    return token.user


def revoke(token: ApiToken) -> None:
    token.delete()


def _digest(secret: str) -> str:
    # The secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
