"""What every admin page has: only the reader's own tasks, steps as buttons, and edits in the audit log."""

from functools import reduce
from typing import Any, ClassVar, TypeVar, cast

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.auth.models import User
from django.db import models
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.text import capfirst

from leaderboard import access, audit
from leaderboard.admin import edits
from leaderboard.admin.changing import ChangingAdmin
from leaderboard.admin.fields import FORM_FIELDS, RowForm
from leaderboard.admin.links import Link, page_of, sent_on
from leaderboard.admin.site import OrganizerSite
from leaderboard.admin.steps import Step
from leaderboard.errors import Invalid
from leaderboard.models import Task, Team
from leaderboard.models.ids import is_id
from leaderboard.views.responses import SignedInRequest

M = TypeVar("M", bound=models.Model)


def actor_of(request: HttpRequest) -> User:
    return cast(User, request.user)


class SteppedAdmin(ChangingAdmin[M]):
    """Rows are added and deleted by steps, which call the one function for that change."""

    admin_site: OrganizerSite
    form = RowForm
    formfield_overrides = FORM_FIELDS
    change_form_template = "admin/object.html"
    change_list_template = "admin/list.html"
    view_on_site = False
    show_facets = admin.ShowFacets.NEVER
    # The template of what a row's page shows above its form.
    summary_template: ClassVar[str] = ""
    editable: ClassVar[bool] = True
    # What an empty list says.
    when_empty: ClassVar[str] = "Nothing here yet."

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return self.has_module_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return self.has_module_permission(request) and (obj is None or self.is_editable(obj))

    def is_editable(self, row: M) -> bool:
        return self.editable and not self.frozen(row)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Only the filters on the page: any other lookup could probe a related row."""
        names = [getattr(each, "parameter_name", None) or f"{each}__exact" for each in self.list_filter]
        return lookup in names

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}"
        view = self.admin_site.admin_view(self.step_view)
        own = [
            path(f"<int:pk>/{step.slug}/", view, {"step": step}, name=f"{name}_{step.slug}")
            for step in self.admin_site.steps(self.model)
        ]
        return own + super().get_urls()

    def step_view(self, request: HttpRequest, pk: int, step: type[Step[M]]) -> HttpResponseBase:
        subject = self.get_object(request, str(pk))
        if request.method == "POST" and step.shows_only:
            return HttpResponseNotAllowed(["GET", "HEAD"])
        frame = {"title": step.label, "crumbs": self.crumbs(subject), "back": page_of(subject)}
        form = step(cast(SignedInRequest, request), subject, self.admin_site.each_context(request) | frame)
        if form.is_bound:
            if response := form.attempt():
                return sent_on(request, response)
            # A refused step may have left its changes on the row in memory.
            form.subject = subject = self.get_object(request, str(pk))
        context = {
            "guard": form.guard.shows(form.shown()),
            "why_not": "" if step.offered(subject) else step.why_not(subject),
        }
        return form.show(step.page, form=form, intro=step.intro, subject=subject, **context | form.details())

    def crumbs(self, row: M) -> list[Link]:
        """The way to the row's page, itself included."""
        return [Link(str(row), page_of(row))]

    def links(self, row: M) -> list[Link]:
        """Pages to look at."""
        return []

    def next_step(self, row: M) -> Link | None:
        return self.admin_site.advised(row)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if row := context["original"]:
            if request.method == "POST":
                # The form has put unsaved values on it.
                context["original"] = row = self.get_object(request, str(row.pk))
            *above, own = self.crumbs(row)
            context |= {
                "title": own.label,
                "crumbs": above,
                "groups": self.admin_site.buttons(row),
                "next_step": self.next_step(row),
                "links": self.links(row),
                "summary": self.summary_template,
            }
        else:
            context["title"] = f"Create a {self.opts.verbose_name}"
        return super().render_change_form(request, context, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        # Django passes these to the database as they come.
        if not all(map(is_id, request.POST.getlist(ACTION_CHECKBOX_NAME))):
            raise Invalid("The selection is damaged. Reload the list and select the rows again.")
        context = {"title": capfirst(self.opts.verbose_name_plural), "when_empty": self.when_empty}
        return super().changelist_view(request, context | (extra_context or {}))


class TaskPartAdmin(SteppedAdmin[M]):
    """For rows that belong to a task. Any staff user may look; the queryset decides at what."""

    # From the model to its task, as a lookup.
    task_path: ClassVar[str] = "task"

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[M]:
        tasks = access.managed_tasks(request.user)
        return super().get_queryset(request).filter(**{f"{self.task_path}__in": tasks})

    def task_of(self, row: M) -> Task:
        return cast(Task, reduce(getattr, self.task_path.split("__"), row))

    def links(self, row: M) -> list[Link]:
        filters = {"task": self.task_of(row).pk, str(self.opts.model_name): row.pk}
        return [*self.admin_site.lists(self.model, **filters), Link("Audit log", self.log_of(row))]

    def log_of(self, row: M) -> str:
        own = isinstance(row, Task | Team)
        query = {str(self.opts.model_name): row.pk} if own else {"object": audit.key_of(row)}
        return reverse("admin:leaderboard_auditentry_changelist", query=query)

    def crumbs(self, row: M) -> list[Link]:
        task = self.task_of(row)
        return [Link(task.title, page_of(task)), Link(getattr(row, "name", None) or str(row), page_of(row))]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """A list of one task's rows leads back to that task."""
        chosen = request.GET.get("task", "")
        tasks = access.managed_tasks(request.user).filter(pk=chosen) if is_id(chosen) else []
        crumbs = [Link(task.title, page_of(task)) for task in tasks]
        return super().changelist_view(request, {"crumbs": crumbs} | (extra_context or {}))

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        return redirect(self.log_of(self.get_object(request, object_id)))

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        # Before saving, while the deleted rows still have their names.
        changes = edits.of(form, formsets) if change else []
        super().save_related(request, form, formsets, change)
        edits.record(self.task_of(form.instance), actor_of(request), form.instance, changes)


class PartInline(admin.options.InlineModelAdmin[Any, Any]):
    """Whoever may open the parent's page may edit these."""

    form = RowForm
    formfield_overrides = FORM_FIELDS
    extra = 0
    view_on_site = False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_add_permission(request, obj)
