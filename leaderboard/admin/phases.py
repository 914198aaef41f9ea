"""A phase's page: its rules and its datasets, and what its steps share."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponseBase

from leaderboard import published
from leaderboard.admin.base import PartInline, TaskPartAdmin, actor_of
from leaderboard.admin.changing import saving_of
from leaderboard.admin.fields import INSTANT_HELP, InstantField, RowForm, file_field
from leaderboard.admin.filters import TaskFilter
from leaderboard.admin.links import Link
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Dataset, Phase, Task
from leaderboard.organizing import effects, phase_rules, tasks

_ROWS: tuple[tuple[str, ...], ...] = (
    ("name", "slug"),
    ("opens", "closes"),
    ("visibility", "counted"),
    ("data_access", "gold_public"),
    ("max_daily", "max_total", "quota_scope"),
)


class PhaseForm(RowForm):
    opens = InstantField(label="Opens", help_text="Its downloads appear at this time too.")
    closes = InstantField(label="Closes", required=False, help_text=f"{INSTANT_HELP} Empty: never.")
    data_access = forms.ChoiceField(
        label="Who gets the data",
        choices=Phase.DataAccess.choices,
        required=False,
        help_text="It holds for downloads and for all that quotes the corpus, and not for scores.",
    )

    class Meta:
        model = Phase
        fields = [name for row in _ROWS for name in row]
        labels = {"quota_scope": "Attempts are counted"}
        help_texts = {"slug": "Its name in addresses and commands, such as dev."}

    def clean_data_access(self) -> str:
        """A request without this field leaves it as it is."""
        return str(self.cleaned_data["data_access"] or self.instance.data_access)


class Datasets(PartInline, admin.TabularInline[Dataset, Phase]):
    model = Dataset
    fields = ["label", "language"]
    template = "admin/parts/datasets.html"

    def has_change_permission(self, request: HttpRequest, obj: Phase | None = None) -> bool:
        return obj is None or not obj.is_published

    def has_add_permission(self, request: HttpRequest, obj: Phase | None = None) -> bool:
        return False


class PhaseAdmin(TaskPartAdmin[Phase]):
    summary_template = "admin/parts/phase.html"
    form = PhaseForm
    fieldsets = [("Rules", {"fields": _ROWS})]
    inlines = [Datasets]
    list_display = ["name", "task", "state", "opens", "closes"]
    list_filter = [TaskFilter, "visibility"]
    list_select_related = ["task"]
    when_empty = "No phase yet. Add one on a task's page."

    def frozen(self, row: Phase) -> str:
        reason = (
            f"The results of {row.name} are published and frozen. To change its rules, unpublish it first."
        )
        return reason if row.is_published else ""

    def effects(self, stored: Phase, edited: Phase) -> Iterable[str]:
        return effects.of_phase(stored, edited)

    def get_fieldsets(self, request: HttpRequest, obj: Phase | None = None) -> Any:
        # Frozen rules are no form: the summary states them.
        return [] if obj and obj.is_published else super().get_fieldsets(request, obj)

    def links(self, row: Phase) -> list[Link]:
        board = row.get_absolute_url()
        packs = {"Findings pack": "findings", "System outputs": "outputs", "Static copy": "static"}
        zips = [Link(label, f"{board}{name}.zip") for label, name in packs.items()]
        return [Link("Leaderboard", board), *super().links(row), *(zips if row.runs.exists() else [])]

    def save_model(self, request: HttpRequest, obj: Phase, form: Any, change: bool) -> None:
        changes = {name: getattr(obj, name) for name in form.changed_data}
        saving_of(request).notes += phase_rules.change(obj, changes, actor=actor_of(request))


class AddPhase(Step[Task]):
    slug, label, group = "add-phase", "Add a phase", Group.PREPARE
    intro = "A phase has its own data, dates and rules. Most tasks have a public one and then a blind one."

    @classmethod
    def advice(cls, subject: Task) -> str:
        return "" if subject.phases.exists() else "Add the first phase, such as Development."

    def set_up(self) -> None:
        self.fields |= PhaseForm().fields
        self.fields["slug"].required = False
        self.fields["slug"].help_text += " Empty: made from the name."
        # Forgetting the field must not put a licensed corpus out.
        used = [phase.present_access for phase in self.subject.phases.all()]
        narrowest = max(used, key=lambda each: each.narrowness, default=Phase.DataAccess.PUBLIC)
        self.initial["data_access"] = narrowest.value

    def clean_data_access(self) -> str:
        return str(self.cleaned_data["data_access"] or self.initial["data_access"])

    def perform(self) -> HttpResponseBase:
        phase = tasks.add_phase(Phase(task=self.subject, **self.cleaned_data), actor=self.actor)
        return self.done("The phase was added.", phase)


def has_gold(phase: Phase) -> bool:
    return phase.datasets.exclude(gold="").exists()


class UnpublishedStep(Step[Phase]):
    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published


class GoldStep(Step[Phase]):
    """For an unpublished phase that has its gold."""

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and has_gold(subject)


class ImportPublished(UnpublishedStep):
    slug, label = "import-published", "Import published figures"
    intro = "Scores from a paper appear beside the runs as reference rows, with their source."
    file = file_field(
        "CSV file",
        "A “system” column, then percentages under settings (head, partial, exact) or under datasets' names, "
        "as in a leaderboard's own CSV. Add a “track” column, or all new systems go to one track.",
        accept=".csv,.tsv,.txt",
    )
    citation = forms.CharField(max_length=300, help_text="Where the figures were published.")

    def perform(self) -> HttpResponseBase:
        file, citation = self.cleaned_data["file"], self.cleaned_data["citation"]
        imported = published.import_sheet(
            self.subject, file.read(), file.name, citation=citation, actor=self.actor
        )
        return self.done(f"Imported the {imported}.")
