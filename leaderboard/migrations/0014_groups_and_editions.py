"""Groups of datasets, and editions, which an installed archive of CRAC 2025 gets too."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

PAPER = "Findings of the Fourth Shared Task on Multilingual Coreference Resolution (CRAC 2025)"
EDITIONS = (
    ("2022", None, 21),
    ("2023", ("Winner-2023", "Baseline-2023"), 31),
    ("2024", ("Winner-2024", "Baseline-2024"), 39),
    ("2025", ("", "Baseline"), 35),
)


def complete_archive(apps: Any, schema_editor: Any) -> None:
    phases = apps.get_model("leaderboard", "Phase").objects.filter(task__slug="crac-2025", slug="test")
    for phase in phases.filter(runs__result__citation__startswith=PAPER).distinct():
        for position, (name, systems, gain) in enumerate(EDITIONS):
            linked = {"phase": phase, "best": systems[0], "baseline": systems[1]} if systems else {}
            phase.task.editions.create(name=name, quoted=gain, citation=PAPER, position=position, **linked)


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0013_viewer_pages"),
    ]

    operations = [
        migrations.CreateModel(
            name="DatasetGroup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(help_text="The group's name in addresses, as in ?group=ancient.")),
                ("name", models.CharField(max_length=100)),
                ("datasets", models.JSONField(blank=True, default=list)),
                ("position", models.PositiveSmallIntegerField(default=0)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dataset_groups",
                        to="leaderboard.task",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
                "constraints": [models.UniqueConstraint(fields=("task", "slug"), name="one_group_per_slug")],
            },
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="Such as 2025.", max_length=100)),
                (
                    "best",
                    models.CharField(
                        blank=True,
                        help_text="A name in those results. Empty: the winner.",
                        max_length=100,
                        verbose_name="best system",
                    ),
                ),
                (
                    "baseline",
                    models.CharField(
                        blank=True,
                        help_text="A name in those results. Empty: the strongest baseline.",
                        max_length=100,
                    ),
                ),
                (
                    "quoted",
                    models.FloatField(
                        blank=True,
                        help_text="In per cent of the baseline's score, as published.",
                        null=True,
                        verbose_name="quoted gain",
                    ),
                ),
                (
                    "citation",
                    models.CharField(blank=True, help_text="Where the quoted gain is from.", max_length=300),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                (
                    "phase",
                    models.ForeignKey(
                        blank=True,
                        help_text="A published phase on this site. Its gain is computed.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="cited_as",
                        to="leaderboard.phase",
                        verbose_name="results",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="editions",
                        to="leaderboard.task",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "name"],
                "constraints": [
                    models.UniqueConstraint(fields=("task", "name"), name="one_edition_per_name")
                ],
            },
        ),
        migrations.RunPython(complete_archive, migrations.RunPython.noop),
    ]
