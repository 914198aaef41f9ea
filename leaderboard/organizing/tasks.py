"""A task's life: its start, its organizers, its successors and its end."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db import models, transaction

from leaderboard import audit
from leaderboard.errors import Conflict
from leaderboard.models import Phase, Task
from leaderboard.models.phases import RESERVED_SLUGS
from leaderboard.models.validation import save_valid, unused_slug
from leaderboard.organizing import editions
from leaderboard.participants import accounts, systems
from scoring.formats import Format

M = TypeVar("M", bound=models.Model)
# Whole weeks, so that deadlines stay on their weekdays.
YEAR = timedelta(weeks=52)


def add_usual_tracks(task: Task, *, also: Sequence[Format] = ()) -> None:
    """Both take the formats in `also`, besides their own."""
    formats = [format.value for format in dict.fromkeys((Format.CONLLU, Format.TEXT, Format.JSON, *also))]
    task.tracks.create(slug="llm", name="LLM", formats=formats, dashed=True)
    formats = [format.value for format in (Format.CONLLU, *also)]
    task.tracks.create(slug="unconstrained", name="Unconstrained", formats=formats, position=1)


@transaction.atomic
def create_task(task: Task, *, actor: User) -> Task:
    """Save a new task, hidden until its organizer lists it."""
    task.listed = False
    save_valid(task)
    add_usual_tracks(task)
    systems.add_default_fact_fields(task)
    accounts.make_organizer(actor, task)
    audit.record(task, actor, "create", f"The task “{task.title}” was created.", about=task)
    return task


@transaction.atomic
def set_listed(task: Task, listed: bool, *, actor: User | None) -> None:
    was = Task.objects.select_for_update(no_key=True).get(pk=task.pk).listed
    task.listed = listed
    if was == listed:
        return
    task.save(update_fields=["listed"])
    verb = "listed" if listed else "unlisted"
    audit.record(task, actor, verb, f"The task was {verb}.", changes=[audit.Change("Listed", was, listed)])


@transaction.atomic
def add_organizer(task: Task, email: str, *, recognized: bool, actor: User | None) -> accounts.Admitted:
    person = accounts.admit(email, recognized=recognized)
    if task.organizers.contains(person.user):
        raise Conflict(f"{person.user.email} is already an organizer of this task.", field="email")
    accounts.make_organizer(person.user, task)
    audit.record(task, actor, "add-organizer", f"{person.user.email} became an organizer.", about=task)
    return person


@transaction.atomic
def remove_organizer(task: Task, user: User, *, actor: User | None) -> None:
    Task.objects.select_for_update(no_key=True).get(pk=task.pk)
    if not task.organizers.contains(user):
        raise Conflict(f"{user.email} is not an organizer of this task.")
    if not task.organizers.exclude(pk=user.pk).exists():
        raise Conflict("A task needs an organizer. Add another first.")
    task.organizers.remove(user)
    audit.record(task, actor, "remove-organizer", f"{user.email} is no longer an organizer.", about=task)


@transaction.atomic
def clone_task(task: Task, *, slug: str, title: str, with_data: bool, actor: User) -> Task:
    """An unlisted copy whose dates are a year later. Teams, results and the citation stay behind."""
    clone = save_valid(copy_of(task, slug=slug, title=title, citation="", listed=False, archived=False))
    clone.organizers.set([*task.organizers.all(), actor])
    parts = (task.pages, task.tracks, task.fact_fields, task.dataset_groups, task.editions)
    for part in [*(row for rows in parts for row in rows.all()), *editions.successors(task)]:
        copy_of(part, task=clone).save()
    # Post-evaluation stays behind: it is opened once next year's results are published.
    for phase in task.phases.filter(source=None):
        dates = {"opens": _next_year(phase.opens), "closes": phase.closes and _next_year(phase.closes)}
        # Gold that was released after a blind phase had closed must not be public when the next one opens.
        gold_public = phase.gold_public and phase.visibility == Phase.Visibility.PUBLIC
        later = save_valid(copy_of(phase, task=clone, published_at=None, gold_public=gold_public, **dates))
        for row in [*phase.datasets.exclude(gold=""), *phase.downloads.all()] if with_data else []:
            copy_of(row, phase=later).save()
    audit.record(task, actor, "clone", f"The task was cloned as “{slug}”.", about=task)
    audit.record(clone, actor, "create", f"The task was cloned from “{task.slug}”.", about=clone)
    return clone


def _next_year(instant: datetime) -> datetime:
    return instant + YEAR if instant.year < 9998 else instant


def copy_of(row: M, **changes: Any) -> M:
    """An unsaved copy."""
    own = [field.name for field in row._meta.fields if field.name not in ("id", "revision")]
    return type(row)(**{name: getattr(row, name) for name in own if name not in changes}, **changes)


@transaction.atomic
def add_phase(phase: Phase, *, actor: User | None) -> Phase:
    """A phase without a slug gets one from its name."""
    taken = {*RESERVED_SLUGS, *phase.task.phases.values_list("slug", flat=True)}
    phase.slug = phase.slug or unused_slug(phase.name, taken, fallback="phase")
    save_valid(phase)
    audit.record(phase.task, actor, "add-phase", f"The phase {phase.name} was added.", about=phase)
    return phase
