"""A post-evaluation phase: public scores on the data of a published phase, which is its source."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import models, transaction
from django.utils import timezone

from leaderboard import audit
from leaderboard.errors import Conflict
from leaderboard.locks import lock_phase, lock_unpublished
from leaderboard.models import Phase, Task
from leaderboard.models.validation import save_valid
from leaderboard.organizing import downloads
from leaderboard.organizing.task_file import Table
from leaderboard.organizing.tasks import copy_of
from scoring.problems import quote


@transaction.atomic
def open_after(source: Phase, *, slug: str, name: str, actor: User | None) -> Phase:
    """A public phase on the same data, with no deadline. Any earlier, its scores would guide the entries."""
    source = lock_phase(source)
    if not source.is_published:
        raise Conflict(f"Publish {source.name} first: a public phase on its data would give its scores away.")
    later = Phase(task=source.task, source=source, slug=slug, name=name)
    later.opens = timezone.now().replace(microsecond=0)
    later.visibility, later.gold_public = Phase.Visibility.PUBLIC, source.gold_public
    later.max_daily, later.quota_scope = source.max_daily, source.quota_scope
    later.data_access = source.data_access
    save_valid(later)
    for row in [*source.datasets.all(), *source.downloads.all()]:
        copy_of(row, phase=later).save()
    summary = f"{name} was opened on the data of {source.name}."
    audit.record(source.task, actor, "post-evaluation", summary, about=later)
    return later


def pass_on(source: Phase, *, actor: User | None) -> list[Phase]:
    """Give the source's data to its unpublished post-evaluation phases. Returns those that it changed.

    Call it in the transaction that changes the data, with the source locked.
    """
    changed = []
    for later in map(lock_phase, source.post_evaluations.all()):
        if not later.is_published and differences(later):
            take_data(later, actor=actor)
            changed += [later, *pass_on(later, actor=actor)]
    return changed


def differences(phase: Phase) -> list[str]:
    """The datasets in which a post-evaluation phase differs from its source."""
    if phase.source is None:
        return []
    ours, theirs = _data(phase), _data(phase.source)
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


@transaction.atomic
def take_data(phase: Phase, *, actor: User | None) -> None:
    """Replace the phase's datasets, and the downloads made from them, by its source's."""
    if phase.source is None:
        raise Conflict(f"{phase.name} is not a post-evaluation phase.")
    source, phase = lock_phase(phase.source), lock_unpublished(phase)
    if not (names := ", ".join(differences(phase))):
        raise Conflict(f"{phase.name} already has the data of {source.name}.")
    _copy_data(source, phase)
    summary = f"{phase.name} took the data of {source.name}. Changed: {names}."
    audit.record(phase.task, actor, "follow-source", summary, about=phase)


def link_imported(task: Task, tables: Sequence[Table]) -> None:
    """Apply task.toml's `post_evaluation_of`. A phase that names no gold gets its source's."""
    phases = {phase.slug: phase for phase in task.phases.all()}
    for table in tables:
        if (slug := table.get("post_evaluation_of", str)) is None:
            continue
        if slug not in phases:
            raise table.wrong("post_evaluation_of", f"no phase has the slug {quote(slug)}.")
        later = phases[table.values["slug"]]
        earlier: Phase | None = phases[slug]
        while earlier and earlier != later:
            earlier = earlier.source
        if earlier:
            raise table.wrong("post_evaluation_of", "a phase cannot follow itself, even through another.")
        later.source = phases[slug]
        later.save(update_fields=["source"])
        if "gold" not in table.values:
            _copy_data(phases[slug], later)


def _data(phase: Phase) -> dict[str, tuple[str, str]]:
    rows = phase.datasets.exclude(gold="").values_list("name", "gold", "input")
    return {name: (gold, public_input) for name, gold, public_input in rows}


def _copy_data(source: Phase, later: Phase) -> None:
    _mirror(source.datasets.exclude(gold=""), later.datasets.exclude(gold=""), later, key="name")
    made = models.Q(slug__in=downloads.GENERATED)
    _mirror(source.downloads.filter(made), later.downloads.filter(made), later, key="slug")


def _mirror(theirs: models.QuerySet[Any], ours: models.QuerySet[Any], phase: Phase, *, key: str) -> None:
    """Rows that stay keep their ids, so that an open page still names them."""
    ours.exclude(**{f"{key}__in": theirs.values(key)}).delete()
    ids = dict(ours.model.objects.filter(phase=phase).values_list(key, "pk"))
    for row in theirs:
        copy_of(row, phase=phase, id=ids.get(getattr(row, key))).save()
