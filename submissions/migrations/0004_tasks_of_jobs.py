"""Apart from 0003, since PostgreSQL builds no index in a transaction that has changed the table's rows."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def fill(apps: Any, _: Any) -> None:
    submission = apps.get_model("submissions", "Submission").objects.filter(pk=OuterRef("submission"))
    apps.get_model("submissions", "Job").objects.update(task=Subquery(submission.values("phase__task")))


class Migration(migrations.Migration):
    dependencies = [("submissions", "0003_jobs_of_any_kind")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
