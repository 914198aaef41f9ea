"""django-allauth's mail, put in the outbox instead of being sent inside the request."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context as current
from django.conf import settings
from django.contrib.sites.shortcuts import get_current_site

from leaderboard.mail import accounts


class QueueingAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        if not settings.MAIL_ENABLED:
            return
        request = current.request
        values = {"request": request, "email": email, "current_site": get_current_site(request)} | context
        message = self.render_mail(template_prefix, email, values)
        accounts.queue(request, email, message.subject, message.body, context.get("user"))
