"""The rows on a task's page that shape its analyses: groups of datasets, and earlier editions."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from leaderboard.admin.base import PartInline
from leaderboard.admin.fields import RowForm
from leaderboard.models import Dataset, DatasetGroup, Edition, Phase, Task


class GroupForm(RowForm):
    row_name = "group"
    datasets = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        help_text="The groups zeros and long-range exist by themselves, unless you use their slugs.",
        error_messages={"required": "Choose at least one dataset. Upload gold first if there is none."},
    )


class Groups(PartInline, admin.StackedInline[DatasetGroup, Task]):
    model = DatasetGroup
    form = GroupForm
    fields = [("name", "slug", "position"), "datasets"]
    prepopulated_fields = {"slug": ["name"]}
    verbose_name, verbose_name_plural = "group", "groups of datasets"
    classes = ["collapse"]

    def get_formset(self, request: HttpRequest, obj: Task | None = None, **kwargs: Any) -> Any:
        names = set(Dataset.objects.filter(phase__task=obj).values_list("name", flat=True))
        # A removed dataset stays a choice while a group names it, as its gold may be restored.
        names.update(name for group in DatasetGroup.objects.filter(task=obj) for name in group.datasets)

        class OfTask(GroupForm):
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs)
                self.fields["datasets"].choices = [(name, name) for name in sorted(names)]  # type: ignore[attr-defined]

        return super().get_formset(request, obj, form=OfTask, **kwargs)


class Editions(PartInline, admin.StackedInline[Edition, Task]):
    model = Edition
    fields = [("name", "position"), "phase", ("best", "baseline"), ("quoted", "citation")]
    verbose_name_plural = "editions to compare with"
    classes = ["collapse"]

    def get_formset(self, request: HttpRequest, obj: Task | None = None, **kwargs: Any) -> Any:
        public = Phase.objects.exclude(published_at=None).filter(task__listed=True)
        phases = (
            public | Phase.objects.filter(task=obj) | Phase.objects.filter(cited_as__task=obj)
        ).distinct()

        class OfTask(RowForm):
            phase = forms.ModelChoiceField(
                phases.select_related("task"),
                required=False,
                label="Results",
                help_text="A published phase on this site. Its gain is computed.",
            )

        return super().get_formset(request, obj, form=OfTask, **kwargs)
