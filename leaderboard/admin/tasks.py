"""A task's page: its settings, tracks, pages, fact sheet and organizers, and its copies."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin
from django.db import DEFAULT_DB_ALIAS
from django.db.models.deletion import Collector, ProtectedError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from leaderboard.admin.analyses import Editions, Groups
from leaderboard.admin.base import PartInline, TaskPartAdmin, actor_of
from leaderboard.admin.fields import RowForm, one_of
from leaderboard.admin.links import Link, page_of
from leaderboard.admin.steps import AdmittingStep, Group, Step
from leaderboard.models import FactField, Page, Task, Track
from leaderboard.organizing import effects, exporting, tasks
from leaderboard.organizing.announcements import offers
from leaderboard.organizing.wording import counted
from leaderboard.views.responses import attachment
from scoring.formats import Format


def has_published(task: Task) -> bool:
    return task.phases.exclude(published_at=None).exists()


class TrackForm(RowForm):
    formats = forms.MultipleChoiceField(
        choices=[(format.value, format.label) for format in Format],
        widget=forms.CheckboxSelectMultiple,
        initial=[Format.CONLLU.value],
        help_text="The answer formats that the track takes.",
    )
    effects = staticmethod(effects.of_track)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        track = self.instance
        if track.pk and track.systems.filter(runs__phase__published_at__isnull=False).exists():
            for name in ("name", "slug", "dashed"):
                self.fields[name].disabled = True
                self.fields[name].help_text = "Frozen: published results show it."


def _why_kept(track: Track) -> str:
    if names := ", ".join(f"“{system.name}”" for system in track.systems.all()):
        return f"while it has systems: {names}"
    try:
        Collector(using=DEFAULT_DB_ALIAS).collect([track])
    except ProtectedError as error:
        return f"since it has taken {counted(len(error.protected_objects), 'upload')}"
    return ""


class TrackRows(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def is_valid(self) -> bool:
        # Django's own refusal speaks of “protected related objects”.
        for form in self.initial_forms:
            if form["DELETE"].data and (why := _why_kept(form.instance)):
                self.non_form_errors()[:] = [f"The track “{form.instance}” cannot be deleted {why}."]
        return super().is_valid()

    def clean(self) -> None:
        super().clean()
        deleted = [form for form in self.forms if getattr(form, "cleaned_data", {}).get("DELETE")]
        if deleted and len(deleted) == len(self.forms):
            raise forms.ValidationError("A task needs at least one track.")


class PageForm(RowForm):
    effects = staticmethod(effects.of_page)


class QuestionForm(RowForm):
    row_name = "question"
    effects = staticmethod(effects.of_question)


class Tracks(PartInline, admin.StackedInline[Track, Task]):
    model = Track
    form = TrackForm
    formset = TrackRows
    fields = [("name", "slug", "position"), "description", "formats", "dashed"]
    classes = ["collapse"]


class Pages(PartInline, admin.StackedInline[Page, Task]):
    model = Page
    form = PageForm
    fields = [("title", "slug", "position"), "body"]
    prepopulated_fields = {"slug": ["title"]}
    classes = ["collapse"]


class FactFields(PartInline, admin.StackedInline[FactField, Task]):
    model = FactField
    form = QuestionForm
    fields = [("label", "slug", "table", "position"), "hint"]
    verbose_name, verbose_name_plural = "question", "fact sheet questions"
    classes = ["collapse"]


class TaskAdmin(TaskPartAdmin[Task]):
    summary_template = "admin/parts/task.html"
    task_path = "pk"
    list_display = ["title", "slug", "listed", "archived"]
    list_filter = ["listed", "archived"]
    search_fields = ["title", "slug"]
    when_empty = "You manage no task yet."

    def task_of(self, row: Task) -> Task:
        return row

    def effects(self, stored: Task, edited: Task) -> Iterable[str]:
        return effects.of_task(stored, edited)

    def crumbs(self, row: Task) -> list[Link]:
        return [Link(row.title, page_of(row))]

    def links(self, row: Task) -> list[Link]:
        return [Link("Public page", row.get_absolute_url()), *super().links(row)]

    def next_step(self, row: Task) -> Link | None:
        if own := self.admin_site.advised(row):
            return own
        for phase in row.phases.all():
            if step := self.admin_site.advised(phase):
                return Link(step.label, step.url, step.advice, on_page=phase.name)
        return None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def get_fieldsets(self, request: HttpRequest, obj: Task | None = None) -> Any:
        fields = [
            ("title", "slug"),
            "description",
            "terms",
            "citation",
            ("primary", "approval", "max_systems"),
        ]
        if obj is None:
            note = "It starts with an LLM and an Unconstrained track. Only you see it until you list it."
            return [(None, {"fields": fields, "description": note})]
        return [("Settings", {"fields": [*fields, "archived"]})]

    def get_inlines(self, request: HttpRequest, obj: Task | None) -> Any:
        return [Tracks, Pages, FactFields, Groups, Editions] if obj else []

    def get_prepopulated_fields(self, request: HttpRequest, obj: Task | None = None) -> Any:
        return {} if obj else {"slug": ["title"]}

    def get_readonly_fields(self, request: HttpRequest, obj: Task | None = None) -> list[str]:
        # Published tables are cited by their address.
        return ["slug", "primary"] if obj and has_published(obj) else []

    def save_model(self, request: HttpRequest, obj: Task, form: Any, change: bool) -> None:
        if change:
            super().save_model(request, obj, form, change)
            if "terms" in form.changed_data:
                offers.for_terms(obj)
        else:
            tasks.create_task(obj, actor=actor_of(request))

    def response_add(self, request: HttpRequest, obj: Task, post_url_continue: Any = None) -> HttpResponse:
        self.message_user(request, "The task was created.", "success")
        return redirect(page_of(obj))


class AddOrganizer(AdmittingStep[Task]):
    slug, label = "add-organizer", "Add an organizer"
    intro = "They will see gold and every score of this task, and can do all that you can."

    def perform(self) -> HttpResponseBase:
        person = tasks.add_organizer(self.subject, **self.cleaned_data, actor=self.actor)
        return self.welcome(person, f"{person.user.email} is now an organizer.")


class RemoveOrganizer(Step[Task]):
    slug, label, group = "remove-organizer", "Remove an organizer", Group.PEOPLE

    @classmethod
    def offered(cls, subject: Task) -> bool:
        return subject.organizers.count() > 1

    def set_up(self) -> None:
        self.fields["user"] = one_of(self.subject.organizers.all(), "Organizer", text=lambda user: user.email)

    def perform(self) -> HttpResponseBase:
        user = self.cleaned_data["user"]
        tasks.remove_organizer(self.subject, user, actor=self.actor)
        return self.done(
            f"{user.email} is no longer an organizer.", "admin:index" if user == self.actor else None
        )


class Clone(Step[Task]):
    slug, label = "clone", "Clone for next year"
    intro = (
        "The copy is unlisted. It has the same organizers, pages, tracks, questions, groups, editions and "
        "phases, with every date 52 weeks later. Teams and results are not copied."
    )

    def set_up(self) -> None:
        self.fields |= forms.fields_for_model(Task, ["title", "slug"])
        self.fields["with_data"] = forms.BooleanField(label="Copy the gold and the downloads", required=False)

    def perform(self) -> HttpResponseBase:
        clone = tasks.clone_task(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done("This is the copy. Check its dates and its pages.", clone)


class Export(Step[Task]):
    slug, label = "export", "Export as a zip"
    gives_file = True
    intro = (
        "The zip holds a task.toml folder that another site can import. It has all gold, so keep it private. "
        "It has no teams or results."
    )

    def perform(self) -> HttpResponseBase:
        file = exporting.export_zip(self.subject, actor=self.actor)
        return attachment(file, f"{self.subject.slug}.zip", "application/zip")
