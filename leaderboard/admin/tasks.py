"""A task's page: its settings, tracks, pages and fact sheet."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.admin.base import Link, PartInline, TaskPartAdmin, actor_of, advised, list_of
from leaderboard.admin.fields import RowForm
from leaderboard.admin.site import site
from leaderboard.admin.steps import page_of
from leaderboard.models import FactField, Page, Task, Track
from leaderboard.organizing import tasks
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


class Tracks(PartInline, admin.StackedInline[Track, Task]):
    model = Track
    form = TrackForm
    fields = [("name", "slug", "position"), "description", "formats", "dashed"]
    classes = ["collapse"]

    def has_change_permission(self, request: HttpRequest, obj: Task | None = None) -> bool:
        return obj is None or not has_published(obj)


class Pages(PartInline, admin.StackedInline[Page, Task]):
    model = Page
    fields = [("title", "slug", "position"), "body"]
    prepopulated_fields = {"slug": ["title"]}
    classes = ["collapse"]


class FactFields(PartInline, admin.StackedInline[FactField, Task]):
    model = FactField
    fields = [("label", "slug", "table", "position"), "hint"]
    verbose_name, verbose_name_plural = "question", "fact sheet questions"
    classes = ["collapse"]


@admin.register(Task, site=site)
class TaskAdmin(TaskPartAdmin[Task]):
    summary_template = "admin/parts/task.html"
    task_path = "pk"
    list_display = ["title", "slug", "listed", "archived"]
    list_filter = ["listed", "archived"]
    search_fields = ["title", "slug"]
    when_empty = "You manage no task yet."

    def task_of(self, row: Task) -> Task:
        return row

    def crumbs(self, row: Task) -> list[Link]:
        return [Link(row.title, page_of(row))]

    def links(self, row: Task) -> list[Link]:
        return [
            Link("Public page", row.get_absolute_url()),
            Link("Teams", list_of("leaderboard_team", task=row.pk)),
            Link("Systems", list_of("leaderboard_system", task=row.pk)),
            Link("Submissions", list_of("submissions_submission", task=row.pk)),
            Link("Audit log", list_of("leaderboard_auditentry", task=row.pk)),
        ]

    def next_step(self, row: Task) -> Link | None:
        if own := advised(row):
            return own
        for phase in row.phases.all():
            if step := advised(phase):
                return Link(step.label, step.url, step.advice, on_page=phase.name)
        return None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def get_fieldsets(self, request: HttpRequest, obj: Task | None = None) -> Any:
        fields = [("title", "slug"), "description", "terms", ("primary", "approval", "max_systems")]
        if obj is None:
            note = "It starts with an LLM and an Unconstrained track. Only you see it until you list it."
            return [(None, {"fields": fields, "description": note})]
        return [("Settings", {"fields": [*fields, "archived"]})]

    def get_inlines(self, request: HttpRequest, obj: Task | None) -> Any:
        return [Tracks, Pages, FactFields] if obj else []

    def get_prepopulated_fields(self, request: HttpRequest, obj: Task | None = None) -> Any:
        return {} if obj else {"slug": ["title"]}

    def get_readonly_fields(self, request: HttpRequest, obj: Task | None = None) -> list[str]:
        # Published tables are cited by their address.
        return ["slug", "primary"] if obj and has_published(obj) else []

    def save_model(self, request: HttpRequest, obj: Task, form: Any, change: bool) -> None:
        if change:
            super().save_model(request, obj, form, change)
        else:
            tasks.create_task(obj, actor=actor_of(request))

    def response_add(self, request: HttpRequest, obj: Task, post_url_continue: Any = None) -> HttpResponse:
        self.message_user(request, "The task was created.", "success")
        return redirect(page_of(obj))
