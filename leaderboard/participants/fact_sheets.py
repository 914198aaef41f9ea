"""Editing a system's name, link and answers, where a teammate or an organizer may be editing them too."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit, preconditions
from leaderboard.models import System
from leaderboard.participants import systems
from leaderboard.preconditions import Seen


def sheet(system: System) -> dict[str, str]:
    """The values under their paths in the API: name, url and facts.SLUG."""
    return flat(name=system.name, url=system.url, facts=system.facts)


def flat(*, facts: Mapping[str, str] | None = None, **parts: str) -> dict[str, str]:
    return parts | {f"facts.{slug}": answer for slug, answer in (facts or {}).items()}


@transaction.atomic
def edit(
    system: System,
    *,
    name: str | None = None,
    url: str | None = None,
    facts: Mapping[str, str] | None = None,
    seen: Seen | None = None,
    organizer: User | None = None,
) -> None:
    """Change the given parts, if `seen`, any part of `sheet`, still holds. An organizer's edit is logged."""
    preconditions.hold(system)
    before = sheet(system)
    preconditions.check(seen, {path: before.get(path) for path in seen or {}})
    systems.describe(system, name=name, url=url, facts=facts)
    labels = {f"facts.{question.slug}": question.label for question in system.task.fact_fields.all()}
    changes = [
        change._replace(label=labels.get(change.label, change.label))
        for change in preconditions.differences(before, sheet(system))
    ]
    if organizer and changes:
        summary = f"The fact sheet of “{system.name}” was edited."
        audit.record(system.task, organizer, "edit", summary, about=system, changes=changes)
