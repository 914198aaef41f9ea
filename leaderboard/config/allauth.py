"""Where django-allauth follows this site's policy."""

from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse

from leaderboard.config.account_mail import QueueingAdapter
from leaderboard.participants import invitations
from leaderboard.views.responses import SignedInRequest


class AccountAdapter(QueueingAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGNUP == "open" or invitations.held_in(request.session) is not None

    def pre_login(self, request: HttpRequest, user: User, **kwargs: Any) -> Any:
        # This also runs at sign-up, before the person is sent to confirm their address.
        invitations.remember(request.session, user)
        return super().pre_login(request, user, **kwargs)

    def get_login_redirect_url(self, request: SignedInRequest) -> str:
        if invitation := invitations.awaiting(request.user):
            return reverse("join", args=[invitation.code])
        return str(super().get_login_redirect_url(request))

    get_signup_redirect_url = get_login_redirect_url
