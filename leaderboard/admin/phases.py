"""A phase's page: its rules and its datasets."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from leaderboard.admin.base import Link, PartInline, TaskPartAdmin, list_of
from leaderboard.admin.fields import INSTANT_HELP, InstantField, RowForm
from leaderboard.admin.filters import TaskFilter
from leaderboard.admin.site import site
from leaderboard.locks import lock_unpublished
from leaderboard.models import Dataset, Phase

_ROWS: tuple[tuple[str, ...], ...] = (
    ("name", "slug"),
    ("opens", "closes"),
    ("visibility", "counted"),
    ("gold_public",),
    ("max_daily", "max_total", "quota_scope"),
)
PHASE_FIELDS = [name for row in _ROWS for name in row]


class PhaseForm(RowForm):
    opens = InstantField(label="Opens", help_text="Its downloads appear at this time too.")
    closes = InstantField(label="Closes", required=False, help_text=f"{INSTANT_HELP} Empty: never.")

    class Meta:
        model = Phase
        fields = PHASE_FIELDS
        labels = {"quota_scope": "Attempts are counted"}
        help_texts = {"slug": "Its name in addresses and commands, such as dev."}


class Datasets(PartInline, admin.TabularInline[Dataset, Phase]):
    model = Dataset
    fields = ["label", "language"]
    template = "admin/parts/datasets.html"

    def has_change_permission(self, request: HttpRequest, obj: Phase | None = None) -> bool:
        return obj is None or not obj.is_published

    def has_add_permission(self, request: HttpRequest, obj: Phase | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Phase | None = None) -> bool:
        return False


@admin.register(Phase, site=site)
class PhaseAdmin(TaskPartAdmin[Phase]):
    summary_template = "admin/parts/phase.html"
    form = PhaseForm
    fieldsets = [("Rules", {"fields": _ROWS})]
    inlines = [Datasets]
    list_display = ["name", "task", "state", "opens", "closes"]
    list_filter = [TaskFilter, "visibility"]
    list_select_related = ["task"]
    when_empty = "No phase yet. Add one on a task's page."

    def is_editable(self, row: Phase) -> bool:
        return not row.is_published

    def get_fieldsets(self, request: HttpRequest, obj: Phase | None = None) -> Any:
        # Frozen rules are no form: the summary states them.
        return [] if obj and obj.is_published else super().get_fieldsets(request, obj)

    def links(self, row: Phase) -> list[Link]:
        board = row.get_absolute_url()
        links = [
            Link("Leaderboard", board),
            Link("Submissions", list_of("submissions_submission", task=row.task_id, phase=row.pk)),
        ]
        packs = {"Findings pack": "findings", "System outputs": "outputs", "Static copy": "static"}
        return links + [
            Link(label, f"{board}{name}.zip") for label, name in packs.items() if row.runs.exists()
        ]

    def save_model(self, request: HttpRequest, obj: Phase, form: Any, change: bool) -> None:
        lock_unpublished(obj)
        super().save_model(request, obj, form, change)
