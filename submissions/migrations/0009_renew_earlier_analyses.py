"""Have a worker make release 1's analyses again now, and not when a reader first asks for their tables."""

from typing import Any

from django.db import migrations


def queue(apps: Any, schema_editor: Any) -> None:
    analyses = apps.get_model("leaderboard", "Analysis").objects
    earlier = analyses.filter(status="ready", errors=None, result__current_for__isnull=False)
    for result, task in list(earlier.values_list("result", "result__run__phase__task")):
        apps.get_model("submissions", "Job").objects.create(
            kind="analyse", result_id=result, task_id=task, priority=1, turn=0
        )


class Migration(migrations.Migration):
    dependencies = [("submissions", "0008_normalise_earlier_answers"), ("leaderboard", "0015_dataset_errors")]

    operations = [migrations.RunPython(queue, migrations.RunPython.noop)]
