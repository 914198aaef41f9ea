"""Systems, their tracks and their fact sheets."""

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase

from leaderboard.admin.base import TaskPartAdmin
from leaderboard.admin.fields import RowForm, one_of, reason_field
from leaderboard.admin.filters import TaskFilter, TrackFilter
from leaderboard.admin.steps import Group, Step
from leaderboard.errors import Invalid
from leaderboard.models import System
from leaderboard.organizing import entrants
from leaderboard.participants import systems
from leaderboard.views.forms import FactSheet


class SystemRowForm(RowForm):
    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        try:
            systems.check_name_is_free(self.instance, name)
        except Invalid as refusal:
            raise ValidationError(refusal.message) from None
        return name


class SystemAdmin(TaskPartAdmin[System]):
    summary_template = "admin/parts/system.html"
    form = SystemRowForm
    fieldsets = [("Details", {"fields": [("name", "url")]})]
    list_display = ["name", "team", "track", "kind", "has_facts", "task"]
    list_filter = [TaskFilter, TrackFilter, "kind"]
    list_select_related = ["team", "track", "task"]
    search_fields = ["name", "team__name"]
    when_empty = "No system here. One appears with a team's first upload."

    def get_readonly_fields(self, request: HttpRequest, obj: System | None = None) -> list[str]:
        return ["name"] if obj and systems.is_frozen(obj) else []

    @admin.display(description="Fact sheet")
    def has_facts(self, system: System) -> str | None:
        if system.facts:
            return "filled in"
        # Baselines and published figures owe none.
        return "missing" if system.team_id else None


class EditFacts(FactSheet, Step[System]):
    slug, label, group = "facts", "Edit the fact sheet", Group.RUN
    button = "Save"

    def set_up(self) -> None:
        self.ask_about(self.subject)

    def perform(self) -> HttpResponseBase:
        self.save(organizer=self.actor)
        return self.done(f"Saved. {self.guard.meanwhile}".strip())


class MoveSystem(Step[System]):
    slug, label, group = "move", "Move to another track", Group.RUN
    intro = "Its runs move with it, in every phase. So do the attempts that it has used."
    reason = reason_field()

    @classmethod
    def offered(cls, subject: System) -> bool:
        return not systems.is_frozen(subject)

    def set_up(self) -> None:
        self.fields["track"] = one_of(self.subject.task.tracks.exclude(pk=self.subject.track_id), "Track")
        self.order_fields(["track"])

    def perform(self) -> HttpResponseBase:
        entrants.move_system(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done(f"The system is now in the {self.subject.track} track.")
