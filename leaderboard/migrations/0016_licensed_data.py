import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from leaderboard import bibtex


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0015_dataset_errors"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="dataset",
            name="citation",
            field=models.TextField(
                blank=True,
                default="",
                help_text="A reference in plain text, or BibTeX.",
                validators=[bibtex.validate],
            ),
        ),
        migrations.AddField(
            model_name="dataset",
            name="licence",
            field=models.TextField(
                blank=True, default="", help_text="Its name, such as CC BY-NC 4.0, or a link."
            ),
        ),
        migrations.AddField(
            model_name="phase",
            name="data_access",
            field=models.CharField(
                choices=[
                    ("public", "Public: anyone, without signing in"),
                    ("participants", "Participants: members of teams who have accepted the terms"),
                    ("teams", "Teams: the same, once their team is approved"),
                ],
                default="public",
                max_length=12,
                verbose_name="who gets the data",
            ),
        ),
        migrations.AlterField(
            model_name="phase",
            name="gold_public",
            field=models.BooleanField(
                default=False,
                help_text="Whoever gets the data may also download and view gold once the phase opens.",
                verbose_name="gold is public",
            ),
        ),
        migrations.CreateModel(
            name="TermsVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("written_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="terms_versions",
                        to="leaderboard.task",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Acceptance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="acceptances",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="acceptances",
                        to="leaderboard.termsversion",
                    ),
                ),
            ],
            options={
                "ordering": ["at", "id"],
            },
        ),
        migrations.AddConstraint(
            model_name="termsversion",
            constraint=models.UniqueConstraint(fields=("task", "number"), name="one_version_per_number"),
        ),
        migrations.AddConstraint(
            model_name="acceptance",
            constraint=models.UniqueConstraint(fields=("user", "version"), name="one_acceptance_per_version"),
        ),
    ]
