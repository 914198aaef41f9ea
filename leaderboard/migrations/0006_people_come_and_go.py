import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import leaderboard.models.teams


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0005_published_as_printed"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FormerMember",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprints", models.JSONField(default=list)),
                ("key", models.CharField(default=leaderboard.models.teams.new_code, max_length=64)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="team",
            name="one_team_per_name",
        ),
        migrations.AddField(
            model_name="invitation",
            name="invitees",
            field=models.ManyToManyField(related_name="invitations", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="team",
            name="suspended",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(fields=("task", "name"), name="one_team_per_exact_name"),
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.CheckConstraint(
                condition=models.Q(("approved", True), ("suspended", True), _negated=True),
                name="suspended_is_not_approved",
            ),
        ),
        migrations.AddField(
            model_name="formermember",
            name="returned_as",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="earlier",
                to="leaderboard.membership",
            ),
        ),
        migrations.AddField(
            model_name="formermember",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="former_members",
                to="leaderboard.team",
            ),
        ),
        migrations.AddField(
            model_name="formermember",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="former_memberships",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
