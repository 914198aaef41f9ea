"""The admin site. Rights follow from `access.managed_tasks`, not from stored permissions."""

from typing import Any, NamedTuple, cast

from allauth.account.decorators import secure_admin_login
from django.conf import settings
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, path

from leaderboard import access
from leaderboard.admin import markdown, task_imports
from leaderboard.admin.links import Link, list_of, page_of
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Task
from leaderboard.views.responses import SignedInRequest

# `view_on_site` redirects to any object's address, another task's too. Accounts are allauth's job.
UNWANTED = ("view_on_site", "autocomplete", "password_change", "password_change_done")


class Contents(NamedTuple):
    """What one package puts in the admin, by model."""

    admins: dict[type[Model], type[admin.ModelAdmin[Any]]]
    # The buttons on a row's page. Within a group, they stand in this order.
    steps: dict[type[Model], list[type[Step[Any]]]]
    # The lists that a row's page links to, each narrowed to that row.
    lists: dict[type[Model], list[type[Model]]]


class OrganizerSite(admin.AdminSite):
    site_header = site_title = settings.SITE_NAME
    index_title = "Your tasks"
    index_template = app_index_template = "admin/home.html"
    enable_nav_sidebar = False
    empty_value_display = "–"

    def __init__(self, *packages: Contents) -> None:
        super().__init__(name="admin")
        self.packages = packages
        for package in packages:
            for model, model_admin in package.admins.items():
                self.register(model, model_admin)

    def steps(self, model: type[Model]) -> list[type[Step[Any]]]:
        return [step for package in self.packages for step in package.steps.get(model, [])]

    def buttons(self, row: Model) -> list[tuple[str, list[Link]]]:
        """The steps that are offered for the row, under the names of their groups."""
        groups: dict[Group, list[Link]] = {group: [] for group in Group}
        for step in self.steps(type(row)):
            if step.offered(row):
                groups[step.group].append(Link(step.label, page_of(row, step.slug), step.advice(row)))
        return [(group.value, buttons) for group, buttons in groups.items() if buttons]

    def advised(self, row: Model) -> Link | None:
        return next((button for _, buttons in self.buttons(row) for button in buttons if button.advice), None)

    def lists(self, model: type[Model], **filters: int) -> list[Link]:
        listed = [each for package in self.packages for each in package.lists.get(model, [])]
        return [
            Link(str(each._meta.verbose_name_plural).title(), list_of(each, **filters)) for each in listed
        ]

    def get_urls(self) -> list[URLResolver | URLPattern]:
        kept = [url for url in super().get_urls() if getattr(url, "name", "") not in UNWANTED]
        return [
            path("markdown/", self.admin_view(markdown.preview), name="markdown"),
            path("import-task/", self.admin_view(self.import_view), name="import_task"),
            *kept,
        ]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        return task_imports.page(cast(SignedInRequest, request), self.each_context(request))

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        # The admin's own form would bypass allauth's limits.
        response: HttpResponse = secure_admin_login(lambda _: redirect("admin:index"))(request)
        return response

    def logout(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return redirect("account_logout")

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        tasks = access.managed_tasks(request.user).prefetch_related("phases")
        return super().each_context(request) | {"managed_tasks": tasks, "task_lists": self.lists(Task)}
