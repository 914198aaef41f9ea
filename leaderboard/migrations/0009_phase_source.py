import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0008_audit_details_and_outbox"),
    ]

    operations = [
        migrations.AddField(
            model_name="phase",
            name="source",
            field=models.ForeignKey(
                blank=True,
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="post_evaluations",
                to="leaderboard.phase",
            ),
        ),
    ]
