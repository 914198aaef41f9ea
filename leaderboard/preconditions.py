"""An action holds only for what the person saw, and a dangerous one only once they have read its effects.

A page keeps a `snapshot` of what it shows. The function behind it takes that as `seen`, and calls `check`
under its lock. With `seen=None`, as from a script, nothing is checked.
"""

from collections.abc import Iterable, Mapping
from os.path import commonprefix

from django.core.exceptions import ObjectDoesNotExist
from django.db import models
from django.utils.text import Truncator, capfirst

from leaderboard.audit import Change, as_text
from leaderboard.errors import Conflict
from leaderboard.models import Phase, Task, Team

# Texts by their labels, such as {"Gold is public": "no"}.
Seen = Mapping[str, str]

QUOTED_CHARACTERS = 120
# They change by themselves, or are secret.
_NEVER_SHOWN = ("id", "password", "last_login", "revision")


class Changed(Conflict):
    code = "changed"

    def __init__(self, changes: Iterable[Change | str]) -> None:
        self.changes = [each if isinstance(each, str) else in_words(each) for each in changes]
        super().__init__(
            "\n".join(["This has changed since you saw it, so nothing was done.", *self.changes])
        )


class Unconfirmed(Conflict):
    code = "unconfirmed"

    def __init__(self, effects: Iterable[str]) -> None:
        self.effects = list(effects)
        super().__init__("\n".join(self.effects))


def snapshot(shown: Mapping[str, object]) -> dict[str, str]:
    return {label: as_text(value).strip() for label, value in shown.items()}


def differences(seen: Seen, now: Mapping[str, object]) -> list[Change]:
    """A label that only one side has counts as empty on the other."""
    texts = snapshot(now)
    both = [Change(label, seen.get(label, ""), texts.get(label, "")) for label in {**seen, **texts}]
    return [change for change in both if change.old != change.new]


def check(seen: Seen | None, now: Mapping[str, object]) -> None:
    if seen is not None and (changes := differences(seen, now)):
        raise Changed(changes)


def state_of(row: models.Model, names: Iterable[str] | None = None) -> dict[str, object]:
    """The row's values by their labels: those named, or else all that a person could read."""
    fields = [
        field
        for field in row._meta.concrete_fields
        if field.name not in _NEVER_SHOWN and not isinstance(field, models.JSONField | models.UUIDField)
    ]
    wanted = None if names is None else set(names)
    return {
        capfirst(str(field.verbose_name)): (
            getattr(row, f"get_{field.name}_display")() if field.choices else getattr(row, field.name)
        )
        for field in fields
        if wanted is None or field.name in wanted
    }


def in_words(change: Change) -> str:
    old, new = quoted(as_text(change.old), as_text(change.new))
    return f"{change.label}: was {old}, is now {new}."


def quoted(*texts: str) -> list[str]:
    """Long texts are quoted from shortly before the place where they part."""
    same = len(commonprefix(texts))  # noqa: RUF071
    skipped = max(0, same - 30) if max(map(len, texts)) > QUOTED_CHARACTERS else 0
    parts = [("…" if skipped else "") + " ".join(text[skipped:].split()) for text in texts]
    return [f"“{Truncator(part).chars(QUOTED_CHARACTERS)}”" if part else "empty" for part in parts]


def hold(row: models.Model, *others: object) -> None:
    """Take the locks that guard `row` and any rows among `others`, in order, and read `row` afresh."""
    rows = [each for each in (row, *others) if isinstance(each, models.Model)]
    rows += [owner for each in rows for name in ("team", "phase") if (owner := getattr(each, name, None))]
    if isinstance(row, Task):
        rows += [*row.teams.all(), *row.phases.all()]
    guarded = any(isinstance(each, Team | Phase) for each in rows)
    for model in (Team, Phase, Task if guarded else type(row)):
        if keys := [each.pk for each in rows if isinstance(each, model)]:
            list(model._default_manager.select_for_update(no_key=True).filter(pk__in=keys).order_by("pk"))
    try:
        row.refresh_from_db()
    except ObjectDoesNotExist:
        raise Conflict(f"The {row._meta.verbose_name} has just been deleted.", code="deleted") from None
