"""API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from leaderboard.errors import Invalid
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
