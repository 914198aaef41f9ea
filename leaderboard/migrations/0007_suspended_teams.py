"""Release 1 stored a suspended team as not approved. Only its audit log tells the two apart."""

import re
import unicodedata
from typing import Any

from django.db import migrations


def _was_suspended(team: Any, entries: Any) -> bool:
    """The log names teams, so this follows the team's name back through its renamings."""
    name = unicodedata.normalize("NFC", team.name)
    for action, text in entries.filter(at__gte=team.created_at).values_list("action", "summary"):
        summary = unicodedata.normalize("NFC", text)
        if action == "suspended" and summary == f"The team “{name}” was suspended.":
            return True
        quoted = re.escape(f"“{name}”")
        if renamed := re.match(f"Team {quoted}: name changed from “(.+?)” to {quoted}", summary):
            name = renamed[1]
    return False


def mark_suspended(apps: Any, schema_editor: Any) -> None:
    log = apps.get_model("leaderboard", "AuditEntry").objects.filter(action__in=["suspended", "edit"])
    for team in apps.get_model("leaderboard", "Team").objects.filter(approved=False):
        if _was_suspended(team, log.filter(task=team.task_id).order_by("-pk")):
            team.suspended = True
            team.save(update_fields=["suspended"])


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0006_people_come_and_go")]
    operations = [migrations.RunPython(mark_suspended, migrations.RunPython.noop)]
