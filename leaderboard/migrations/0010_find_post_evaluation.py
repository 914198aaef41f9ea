"""Release 1 did not store which phase a post-evaluation phase follows. Its audit log tells."""

import re
from datetime import timedelta
from typing import Any

from django.db import migrations
from django.utils.text import Truncator

OPENED = re.compile(r"(.+) was opened on the data of (.+)\.", re.DOTALL)
RENAMED = re.compile(r"Phase “(.+?)”: name changed from “(.+?)” to ", re.DOTALL)
CLONED = re.compile(r"The task was cloned from “(.+)”\.")


def later_names(name: str, entries: list[Any]) -> list[str]:
    """The names that a phase may have after these entries. Empty if it was deleted."""
    names = [name]
    for entry in entries:
        renamed = RENAMED.match(entry.summary) if entry.action == "edit" else None
        if renamed and renamed[2] == Truncator(names[-1]).chars(80):
            names.append(renamed[1])
        elif entry.action == "delete-phase" and entry.summary == f"The phase {names[-1]} was deleted.":
            return []
    return names


def link_opened(task: Any) -> None:
    log = list(
        task.audit_entries.filter(action__in=["post-evaluation", "edit", "delete-phase"]).order_by("pk")
    )
    for index, entry in enumerate(log):
        if entry.action != "post-evaluation" or not (opened := OPENED.fullmatch(entry.summary)):
            continue
        own, sources = (later_names(name, log[index:]) for name in opened.groups())
        named = task.phases.filter(source=None, name__in=own).order_by("pk")
        # Of phases with one name, it is the one that opened then.
        later = (
            named.filter(opens__range=(entry.at - timedelta(minutes=1), entry.at)).first() or named.first()
        )
        if later:
            later.source = task.phases.filter(name__in=sources, pk__lt=later.pk).order_by("pk").last()
            later.save(update_fields=["source"])


def link_cloned(task: Any, phases: Any) -> None:
    """A clone may have been given a copy of the post-evaluation phase, with the blind gold."""
    for entry in task.audit_entries.filter(action="create"):
        if not (cloned := CLONED.fullmatch(entry.summary)):
            continue
        for original in phases.filter(task__slug=cloned[1]).exclude(source=None):
            source = task.phases.filter(slug=original.source.slug).first()
            if source:
                gold = source.datasets.exclude(gold="").values("gold")
                copies = task.phases.filter(slug=original.slug, pk__gt=source.pk, datasets__gold__in=gold)
                phases.filter(pk__in=list(copies.values_list("pk", flat=True))).update(source=source)


def link(apps: Any, schema_editor: Any) -> None:
    for task in apps.get_model("leaderboard", "Task").objects.order_by("pk"):
        link_opened(task)
        link_cloned(task, apps.get_model("leaderboard", "Phase").objects)


def restore_choices(apps: Any, schema_editor: Any) -> None:
    """Withdrawing or disqualifying a run erased the team's choice of it. No leaderboard changes here."""
    runs = apps.get_model("leaderboard", "Run").objects
    latest = {}
    for entry in apps.get_model("leaderboard", "AuditEntry").objects.filter(action="choose").order_by("pk"):
        number = re.match(r"Run (\d+) of ", entry.summary)
        if run := number and runs.filter(pk=number[1]).first():
            latest[run.phase_id, run.system_id] = run
    for (phase, system), run in latest.items():
        if run.standing != "valid" and not runs.filter(phase=phase, system=system, chosen=True).exists():
            runs.filter(pk=run.pk).update(chosen=True)


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0009_phase_source")]

    operations = [
        migrations.RunPython(link, migrations.RunPython.noop),
        migrations.RunPython(restore_choices, migrations.RunPython.noop),
    ]
