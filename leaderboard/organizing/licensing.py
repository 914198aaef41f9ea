"""Who gets a phase's data, and under which licences. Both can change after results are published."""

from collections.abc import Iterator, Mapping
from copy import copy

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit
from leaderboard.locks import lock_phase
from leaderboard.models import Dataset, Phase, Task
from leaderboard.organizing.wording import counted
from leaderboard.participants import terms


@transaction.atomic
def set_access(phase: Phase, access: str, *, actor: User | None) -> None:
    phase = lock_phase(phase)
    before, phase.data_access = phase.data_access, access
    if before != access:
        phase.save(update_fields=["data_access"])
        change = audit.Change(
            "Who gets the data", Phase.DataAccess(before).label, phase.get_data_access_display()
        )
        audit.record(
            phase.task, actor, "edit", f"The phase “{phase.name}” was edited.", about=phase, changes=[change]
        )


@transaction.atomic
def describe(
    phase: Phase, texts: Mapping[tuple[str, str], str], *, in_every_phase: bool, actor: User | None
) -> None:
    """`texts` has the new values by dataset and field. Post-evaluation phases always follow their source."""
    phases = phase.task.phases.all() if in_every_phase else [phase, *_followers(phase)]
    # All of them first: saving a dataset locks the task.
    for each in list(map(lock_phase, sorted(phases, key=lambda each: each.pk))):
        changes = []
        for (name, field), text in texts.items():
            if (dataset := each.datasets.filter(name=name).first()) and getattr(dataset, field) != text:
                changes.append(audit.Change(f"Dataset “{name}”, {field}", getattr(dataset, field), text))
                setattr(dataset, field, text)
                dataset.save(update_fields=[field])
        if changes:
            summary = f"Licences or citations in {each.name} were edited."
            audit.record(phase.task, actor, "edit", summary, about=each, changes=changes)


def _followers(phase: Phase) -> Iterator[Phase]:
    for later in phase.post_evaluations.all():
        yield from (later, *_followers(later))


def access_effects(stored: Phase, edited: Phase) -> Iterator[str]:
    """What another `data_access` would do, in sentences."""
    if edited.data_access == stored.data_access:
        return
    if edited.source and edited.present_access != edited.data_access:
        yield f"{stored.name} has the data of {edited.source.name}, which only {edited.audience} get."
    yield from _change_of_audience(stored, edited)


def _change_of_audience(stored: Phase, edited: Phase) -> Iterator[str]:
    before, after = stored.present_access.narrowness, edited.present_access.narrowness
    if after < before:
        who = (
            "Whoever creates a team, even before you approve it," if after else "Anyone, without signing in,"
        )
        what = "input, downloads and gold" if edited.gold_public else "input and downloads"
        when = "at once" if edited.has_opened else "when it opens"
        yield f"{who} gets the {what} of {stored.name} {when}. What is downloaded cannot be taken back."
        if licences := sorted(set(stored.datasets.exclude(licence="").values_list("licence", flat=True))):
            yield f"The datasets of {stored.name} are under these licences: {'; '.join(licences)}."
    elif after > before and stored.has_opened and stored.task.listed:
        yield f"Only {edited.audience} get the data of {stored.name}. This takes back no earlier download."
        if waiting := terms.members_yet_to_accept(stored.task).count():
            yield f"{counted(waiting, 'member')} must accept the terms to get the data of {stored.name}."
    for later in stored.post_evaluations.all():
        following = copy(later)
        following.source = edited
        yield from _change_of_audience(later, following)


def task_effects(stored: Task, edited: Task) -> Iterator[str]:
    restricted = [phase for phase in stored.phases.all() if phase.is_restricted]
    names = ", ".join(phase.name for phase in restricted)
    if edited.terms_text != stored.terms_text and stored.memberships.exists():
        if not restricted:
            if stored.memberships.exclude(accepted_terms_at=None):
                yield (
                    "Those who have joined accepted the earlier terms, and are not asked again."
                    if stored.terms_text
                    else "The task has no terms so far. Its members are asked only if you restrict the data."
                )
        elif not edited.terms_text:
            yield f"Members get the data of {names} without accepting any terms."
        elif waiting := terms.members_yet_to_accept(edited).count():
            yield (
                f"{counted(waiting, 'member')} must accept the new terms to get the data of {names}. "
                "They can still upload."
            )
    if (stored.approval, edited.approval) == (Task.Approval.MANUAL, Task.Approval.AUTOMATIC):
        for phase in restricted:
            if phase.present_access == Phase.DataAccess.TEAMS:
                yield f"Whoever creates a team is approved at once, and so gets the data of {phase.name}."


def gaps(phase: Phase) -> Iterator[str]:
    """Ways in which restricted data is less guarded than it looks."""
    if not phase.is_restricted:
        return
    if not phase.task.terms_text:
        yield "The task has no terms, so people get the data without agreeing to anything."
    if phase.present_access == Phase.DataAccess.TEAMS and phase.task.approval == Task.Approval.AUTOMATIC:
        yield "Teams are approved automatically, so whoever creates one gets the data."
    twins = Dataset.objects.filter(input__in=phase.datasets.exclude(input="").values("input"))
    for other in phase.task.phases.filter(pk__in=twins.values("phase")):
        if other.present_access.narrowness < phase.present_access.narrowness:
            yield f"{other.name} has some of the same data, and gives it to {other.audience}."
