"""Release 1 kept when a person ticked the box, but not the text beside it.

That text is known only if the audit log shows no change of the terms since the account was made: a form
that was opened before a change could be sent after it. The others get no acceptance.
"""

from typing import Any

from django.db import migrations
from django.db.models import Q


def record(apps: Any, schema_editor: Any) -> None:
    for task in apps.get_model("leaderboard", "Task").objects.all():
        if not (text := task.terms.replace("\r\n", "\n").strip()):
            continue
        version, _ = task.terms_versions.get_or_create(text=text, defaults={"number": 1, "written_at": None})
        edits = Q(summary__contains="terms changed from") | Q(changes__label="Terms")
        members = task.memberships.exclude(accepted_terms_at=None)
        if last_change := task.audit_entries.filter(edits, action="edit").order_by("at").last():
            members = members.filter(user__date_joined__gt=last_change.at)
        for member in members:
            version.acceptances.get_or_create(
                user_id=member.user_id, defaults={"at": member.accepted_terms_at}
            )


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0016_licensed_data")]

    operations = [migrations.RunPython(record, migrations.RunPython.noop)]
