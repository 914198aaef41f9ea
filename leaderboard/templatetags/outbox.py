"""What pages say about mail."""

from typing import Any

from django import template
from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Count, Q
from django.http import HttpRequest

from leaderboard import access
from leaderboard.mail import accounts
from leaderboard.models import Mail, Task

register = template.Library()


@register.inclusion_tag("account/mail_states.html")
def mail_states(request: HttpRequest, when_none: str = "") -> dict[str, Any]:
    """What became of the mail that this browser asked for."""
    return {
        "enabled": settings.MAIL_ENABLED,
        "asked_for": accounts.asked_for(request),
        "when_none": when_none,
    }


@register.inclusion_tag("admin/parts/mail_trouble.html")
def mail_trouble(user: User, task: Task | None = None) -> dict[str, Any]:
    """How much of one task's mail, or of all that the user manages, has failed or is held up."""
    mail = (
        Mail.objects.all() if user.is_superuser else Mail.objects.filter(task__in=access.managed_tasks(user))
    )
    counts = (mail.filter(task=task) if task else mail).aggregate(
        failed=Count("pk", filter=Q(status=Mail.Status.FAILED)),
        held_up=Count("pk", filter=Q(status=Mail.Status.WAITING) & ~Q(error="")),
    )
    return counts | {"task": task}
