"""Datasets that organizers have named together."""

from django.core.exceptions import ValidationError
from django.db import models

from leaderboard.models.tasks import Task


class DatasetGroup(models.Model):
    """It holds in every phase that has any of its datasets, and replaces a built-in group of its slug."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="dataset_groups")
    slug = models.SlugField(help_text="The group's name in addresses, as in ?group=ancient.")
    name = models.CharField(max_length=100)
    # Names, not keys: a dataset is a row of one phase, and is made anew with its gold.
    datasets = models.JSONField(default=list, blank=True)
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["task", "slug"], name="one_group_per_slug")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if not self.datasets or not all(isinstance(name, str) for name in self.datasets):
            raise ValidationError({"datasets": "A group needs the name of at least one dataset."})
