"""Have a worker rewrite release 1's counted answers now, so that `outputs.zip` need not wait later."""

from typing import Any

from django.db import migrations


def queue(apps: Any, schema_editor: Any) -> None:
    results = apps.get_model("leaderboard", "Result").objects.filter(citation="").exclude(current_for=None)
    rows = results.values_list("run__phase__task", "run__phase", "signed").iterator()
    for task, phase in sorted({(task, phase) for task, phase, signed in rows if signed.get("scorer") == "1"}):
        apps.get_model("submissions", "Job").objects.create(
            kind="normalise", arguments={"phase": phase, "track": None}, task_id=task, priority=2, turn=0
        )


class Migration(migrations.Migration):
    dependencies = [("submissions", "0007_progress"), ("leaderboard", "0013_viewer_pages")]

    operations = [migrations.RunPython(queue, migrations.RunPython.noop)]
