"""Drafts for changes that participants should hear of. An organizer publishes or discards each.

A draft says only what the task's public pages say: no reason, file name, size, seed, score or team.
"""

import re
from collections.abc import Mapping

from django.db import transaction
from django.urls import reverse

from leaderboard import access
from leaderboard.models import Announcement, Phase, Task
from leaderboard.times import in_both_zones

# The digests of each dataset's gold and input, by its name.
Texts = Mapping[str, tuple[str, str]]
# An underscore inside a word is no markup, and mail shows every backslash.
_MARKUP = re.compile(r"[\\`*\[\]<~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def for_deadline(phase: Phase) -> None:
    """After the deadline has moved for all teams."""
    when = f"is now {in_both_zones(phase.closes)}" if phase.closes else "has been lifted"
    body = f"The deadline of {_literal(phase.name)} {when}."
    _offer(phase.task, f"deadline:{phase.pk}", f"The deadline of {phase.name} has changed", body)


def for_terms(task: Task) -> None:
    page = reverse("terms", args=[task.slug])
    body = (
        f"The terms of the task have changed. Please [read and accept them]({page})."
        if task.terms_text
        else "The task no longer has terms."
    )
    _offer(task, "terms", "The terms have changed", body)


def for_data(phase: Phase, old: Texts, new: Texts) -> None:
    """Nothing for a phase's first gold, or while its datasets are not known outside."""
    changed = sorted(name for name in {*old, *new} if old.get(name) != new.get(name))
    if not (old and changed and access.team_sight(None, phase).data):
        return
    kept = [name for name in changed if name in old and name in new]
    gold, inputs = ([name for name in kept if old[name][part] != new[name][part]] for part in (0, 1))
    lists = {
        "The gold has changed": gold,
        "The input has changed, so download it again": inputs,
        "Added, and needed in every upload": [name for name in changed if name not in old],
        "Removed": [name for name in changed if name not in new],
    }
    items = [f"- {what}: {', '.join(map(_literal, names))}." for what, names in lists.items() if names]
    paragraphs = [
        f"The data of {_literal(phase.name)} has changed.",
        "\n".join(items),
        "Scores can change when earlier runs are rescored.",
    ]
    # A later change of other datasets leaves this draft true.
    cause = f"data:{phase.pk}:{','.join(changed)}"
    _offer(phase.task, cause, f"The data of {phase.name} has changed", "\n\n".join(paragraphs))


@transaction.atomic
def _offer(task: Task, cause: str, title: str, body: str) -> None:
    """It replaces an earlier draft for the cause, unless an organizer has worked on that one."""
    if not task.listed:
        return
    earlier = list(task.announcements.offered().select_for_update(no_key=True).filter(cause=cause))
    task.announcements.filter(pk__in=[each.pk for each in earlier if each.edited_at]).update(outdated=True)
    draft = next((each for each in earlier if not each.edited_at), Announcement(task=task, cause=cause))
    draft.title, draft.body = " ".join(title.split()), body
    draft.save()


def _literal(name: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", name)
