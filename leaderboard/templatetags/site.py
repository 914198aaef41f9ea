"""Tags and filters that every template has."""

from datetime import datetime
from typing import Any

import nh3
from django import template
from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from leaderboard import access, times
from leaderboard.models import Phase

register = template.Library()
_markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(nh3.clean(_markdown.render(text)))


@register.filter
def score(value: float | None) -> str:
    return f"{value:.2f}" if isinstance(value, int | float) else "–"


@register.filter
def percent(share: float) -> str:
    return f"{share:.2%}"


@register.filter
def moment(instant: datetime) -> SafeString:
    """In UTC; site.js rewrites it in the reader's own zone."""
    shown = times.exact(instant)
    return format_html(
        '<time datetime="{}" title="{}" data-local>{}</time>', instant.isoformat(), shown, shown
    )


@register.inclusion_tag("parts/deadline.html")
def deadline(instant: datetime) -> dict[str, Any]:
    return {"instant": instant, "aoe": times.exact(instant, times.AOE), "utc": times.exact(instant)}


@register.simple_tag(takes_context=True)
def timing(context: template.Context, phase: Phase) -> access.Timing:
    """The phase's state and deadline for the reader's team."""
    team = context["team"] if "team" in context else access.team_of(context["user"], phase.task)
    return access.timing(team, phase)


@register.simple_tag
def site() -> dict[str, Any]:
    return {"name": settings.SITE_NAME, "version": settings.VERSION, "mail": settings.MAIL_ENABLED}


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str, **values: Any) -> str:
    """A place on a page that the layer above fills, with its template of that name."""
    filling = template.Engine.get_default().get_template(f"{settings.SLOTS_FOLDER}/{name}.html")
    with context.push(values):
        return filling.render(context)
