"""Where django-allauth follows this site's policy."""

from django.conf import settings
from django.http import HttpRequest

from leaderboard.config.account_mail import QueueingAdapter
from leaderboard.participants.accounts import INVITED


class AccountAdapter(QueueingAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGNUP == "open" or bool(request.session.get(INVITED))
