"""The editions that a task's progress is measured against."""

from math import isfinite

from django.core.exceptions import ValidationError
from django.db import models

from leaderboard.models.phases import Phase
from leaderboard.models.tasks import Task


class Edition(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="editions")
    name = models.CharField(max_length=100, help_text="Such as 2025.")
    phase = models.ForeignKey(
        Phase,
        models.SET_NULL,
        verbose_name="results",
        null=True,
        blank=True,
        related_name="cited_as",
        help_text="A published phase on this site. Its gain is computed.",
    )
    best = models.CharField(
        "best system", max_length=100, blank=True, help_text="A name in those results. Empty: the winner."
    )
    baseline = models.CharField(
        max_length=100, blank=True, help_text="A name in those results. Empty: the strongest baseline."
    )
    quoted = models.FloatField(
        "quoted gain", null=True, blank=True, help_text="In per cent of the baseline's score, as published."
    )
    citation = models.CharField(max_length=300, blank=True, help_text="Where the quoted gain is from.")
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "name"]
        constraints = [models.UniqueConstraint(fields=["task", "name"], name="one_edition_per_name")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.quoted is not None and not isfinite(self.quoted):
            raise ValidationError({"quoted": "Give a number."})
        if self.quoted is not None and not self.citation:
            raise ValidationError({"citation": "Say where the quoted gain is from."})
