"""Changing a phase's rules, with all that follows from it."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.module_loading import import_string

from leaderboard import preconditions
from leaderboard.errors import Invalid
from leaderboard.locks import lock_unpublished
from leaderboard.models import Phase
from leaderboard.preconditions import Seen


def effects(phase: Phase, changes: Mapping[str, Any]) -> list[str]:
    """What teams would lose by `change`, in sentences. `phase` is as it is stored."""
    closes = changes.get("closes", phase.closes)
    losses: list[str] = import_string(f"{settings.DEADLINES}.losses")(phase, closes)
    return losses


@transaction.atomic
def change(
    phase: Phase, changes: Mapping[str, Any], *, actor: User | None, seen: Seen | None = None
) -> list[str]:
    """Save these fields and no others. Returns what else happened, in sentences. The caller logs the edit.

    `seen` is a snapshot of `preconditions.state_of(phase)`. The fields in `changes` must still match it.
    """
    phase = lock_unpublished(phase)
    if seen is not None:
        now = preconditions.state_of(phase, changes)
        preconditions.check({label: seen.get(label, "") for label in now}, now)
    before = phase.closes
    for name, value in changes.items():
        setattr(phase, name, value)
    if phase.closes and phase.closes <= phase.opens:
        raise Invalid("The phase must close after it opens.", field="closes")
    phase.save(update_fields=list(changes))
    if phase.closes == before:
        return []
    notes: list[str] = import_string(f"{settings.DEADLINES}.moved")(phase, before, actor=actor)
    return notes
