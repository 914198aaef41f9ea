"""Release 1's audit entries held only a sentence. This reads the team and the object out of it."""

import re
from typing import Any

from django.db import migrations

ABOUT_THE_TASK = {
    "create",
    "clone",
    "import",
    "export",
    "listed",
    "unlisted",
    "add-organizer",
    "remove-organizer",
}
BY_THE_SITE = {"failure", "rescored"}
RUN = re.compile(r"^Run (\d+)(?= of )")
SUBMISSION = re.compile(r"^(?:The \w+ job of )?(?:submission|check) (\d+)", re.IGNORECASE)
SYSTEM = re.compile(r"^(?:The system|The baseline|The fact sheet of|System) “(.*?)”(?: was|:)")
# By action, where the sentence names a team.
TEAM = {
    **dict.fromkeys(["approved", "suspended", "add-team", "delete-team"], r"^The team “(.*)” was"),
    **dict.fromkeys(["add-member", "move-member"], r".* to “(.*)”\.$"),
    "remove-member": r" from “(.*)”\.$",
    "extend": r" for “(.*)”\.$",
    "grant": r"^“(.*)” was granted",
    "edit": r"^Team “(.*?)”:",
}


def describe(apps: Any, schema_editor: Any) -> None:
    entries = apps.get_model("leaderboard", "AuditEntry").objects.filter(object_key="", task__isnull=False)
    for entry in entries.select_related("actor", "task"):
        if entry.actor:
            entry.actor_name = entry.actor.email or entry.actor.username
        elif entry.action not in BY_THE_SITE:
            entry.actor_name = "a command, or an account since deleted"
        if named := re.search(TEAM.get(entry.action, "(?!)"), entry.summary):
            # A team founded later may have taken a deleted one's name.
            entry.team = entry.task.teams.filter(name=named[1], created_at__lte=entry.at).first()
            entry.team_name = entry.object_name = named[1]
        row, name = _object_of(entry, apps.get_model("submissions", "Submission"))
        if row:
            entry.object_key, entry.object_name = f"{row._meta.label_lower}:{row.pk}", name
            if team := getattr(row, "team", None):
                entry.team, entry.team_name = team, team.name
        entry.save()


def _object_of(entry: Any, submission_model: Any) -> tuple[Any, str]:
    """The row and its name, if the sentence leaves no doubt. A run is renamed after its upload."""
    task, summary = entry.task, entry.summary
    for pattern, key in ((RUN, "run"), (SUBMISSION, "pk")):
        if number := pattern.match(summary):
            row = submission_model.objects.filter(phase__task=task, **{key: number[1][:18]}).first()
            if not row:
                return None, ""
            name = f"{'Check' if row.is_check else 'Submission'} {row.pk}"
            entry.summary = RUN.sub(name, summary)
            return row, name
    if entry.team_name and entry.action not in ("grant", "extend"):
        return entry.team, entry.team_name
    if entry.action in ABOUT_THE_TASK or summary.startswith("Task “"):
        return task, task.title
    if entry.action.startswith("delete-"):
        return None, ""
    if named := SYSTEM.match(summary):
        rows = list(task.systems.filter(name=named[1]))
    elif named := re.match(r"Phase “(.*?)”:", summary):
        rows = list(task.phases.filter(name=named[1]))
    else:
        words = re.sub(r"“.*?”|\S+@\S+", "", summary)
        rows = [row for row in task.phases.all() if re.search(rf"(?<!\S){re.escape(row.name)}[ .]", words)]
    return (rows[0], rows[0].name) if len(rows) == 1 else (None, "")


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0008_audit_details_and_outbox"),
        ("submissions", "0005_held_uploads"),
    ]

    operations = [migrations.RunPython(describe, migrations.RunPython.noop)]
