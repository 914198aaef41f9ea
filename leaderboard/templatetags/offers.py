"""What pages show of a phase's data, and of the way to it."""

from dataclasses import dataclass

from django import template

from leaderboard import access
from leaderboard.models import Download, Phase, Task

register = template.Library()


@dataclass(frozen=True, slots=True)
class Offer:
    # With a bar, they are named and not linked.
    downloads: list[Download]
    bar: access.Bar | None
    # The names of the datasets under each licence.
    licences: dict[str, list[str]]


@register.simple_tag(takes_context=True)
def offer(context: template.Context, phase: Phase) -> Offer:
    sight = access.sight(context["user"], phase)
    licences: dict[str, list[str]] = {}
    for name, licence in (
        phase.datasets.exclude(licence="").values_list("name", "licence") if sight.data else ()
    ):
        licences.setdefault(licence, []).append(name)
    return Offer([each for each in phase.downloads.all() if sight.lists(each)], sight.bar, licences)


@register.simple_tag(takes_context=True)
def terms_due(context: template.Context, task: Task) -> bool:
    """Whether the terms keep the reader from some of the task's data."""
    restricted = (phase for phase in task.phases.all() if phase.is_restricted)
    return any(access.sight(context["user"], phase).bar is access.Bar.TERMS for phase in restricted)
