"""Signing in to the API with `Authorization: Bearer TOKEN`."""

from django.contrib.auth.models import User
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from leaderboard.participants import tokens


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        words = request.headers.get("Authorization", "").split()
        # Browsers send Basic credentials to a site that a proxy keeps behind a password.
        if not words or words[0].lower() == "basic":
            return None
        if len(words) != 2 or words[0].lower() != "bearer":
            raise AuthenticationFailed("Send the header as “Authorization: Bearer TOKEN”.", "bad-token")
        if user := tokens.owner(words[1]):
            return user, None
        raise AuthenticationFailed(
            "That token is unknown or was revoked. Make a new one on your account page.", "bad-token"
        )

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
