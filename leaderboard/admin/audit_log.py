"""The audit log. Nobody can change it, not even a superuser."""

from collections.abc import Iterator
from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from leaderboard.admin import differences
from leaderboard.admin.csv_lists import BATCH, CsvListAdmin
from leaderboard.admin.filters import TaskFilter, TeamFilter
from leaderboard.admin.records import RecordAdmin
from leaderboard.models import AuditEntry, erasing
from leaderboard.models.ids import is_id
from leaderboard.times import exact


class _ByColumn(admin.SimpleListFilter):
    """Its choices are the column's values in the entries that the reader may see."""

    column: ClassVar[str]

    def choices_in(self, entries: QuerySet[AuditEntry]) -> list[tuple[str, str]]:
        values = entries.order_by(self.column).values_list(self.column, flat=True).distinct()
        return [(value, value) for value in values if value]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        entries, task = model_admin.get_queryset(request), request.GET.get("task", "")
        found = self.choices_in(entries.filter(task=task) if is_id(task) else entries)
        # Django ignores a filter that has no choices, and would list every entry.
        return found or ([(chosen, chosen)] if (chosen := self.value()) else [])

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(**{self.column: self.value()}) if self.value() else queryset


class ActorFilter(_ByColumn):
    title, parameter_name, column = "person", "actor", "actor_name"


class ActionFilter(_ByColumn):
    title = parameter_name = column = "action"


class ObjectFilter(_ByColumn):
    """There are too many to list: an object's name in the log, or its own page, links here."""

    title, parameter_name, column = "object", "object", "object_key"

    def choices_in(self, entries: QuerySet[AuditEntry]) -> list[tuple[str, str]]:
        if not self.value():
            return []
        return list(entries.filter(object_key=self.value()).values_list("object_key", "object_name")[:1])


class AuditLogAdmin(CsvListAdmin[AuditEntry], RecordAdmin[AuditEntry]):
    summary_template = "admin/parts/audit_entry.html"
    list_display = ("when", "who", "whose", "about", "what", "task")
    fields = readonly_fields = ("when", "who", "whose", "about", "summary", "reason", "task")
    list_filter = [TaskFilter, TeamFilter, ActorFilter, ActionFilter, ObjectFilter]
    list_select_related = ["task"]
    search_fields = [
        *("actor_name", "team_name", "team__name", "object_name", "summary", "reason", "action"),
        *("changes__label", "changes__old", "changes__new"),
    ]
    when_empty = "Nothing is recorded here."
    csv_name = "audit-log"
    csv_headings = (
        "id",
        "time",
        "task",
        "person",
        "team",
        "object",
        "action",
        "summary",
        "reason",
        "changes",
    )

    def csv_rows(self, rows: QuerySet[AuditEntry]) -> Iterator[list[object]]:
        for entry in rows.iterator(BATCH):
            changes = "\n".join(f"{each.label}: “{each.old}” → “{each.new}”" for each in entry.changes.all())
            about = [entry.task and entry.task.slug, self.who(entry), entry.team_name, entry.object_name]
            yield [entry.pk, entry.at, *about, entry.action, entry.summary, entry.reason, changes]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        return super().get_queryset(request).prefetch_related("changes")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[AuditEntry], search_term: str
    ) -> tuple[QuerySet[AuditEntry], bool]:
        term = search_term.strip()
        # Word by word, "Submission 7" would find Submission 17 too, and every date with a 7.
        if term[-1:].isdigit() and " " in term:
            named = queryset.filter(Q(object_name__iexact=term) | Q(team_name__iexact=term))
            if named.exists():
                return named, False
        found, has_duplicates = super().get_search_results(request, queryset, term)
        if "@" in term:
            erased, _ = super().get_search_results(request, queryset, f'"{erasing.pseudonym(term)}"')
            found = queryset.filter(Q(pk__in=found.values("pk")) | Q(pk__in=erased.values("pk")))
        return found, has_duplicates

    @admin.display(ordering="at")
    def when(self, entry: AuditEntry) -> str:
        return exact(entry.at)

    @admin.display(ordering="actor_name")
    def who(self, entry: AuditEntry) -> str:
        if entry.actor_id is None and "@" in entry.actor_name:
            return f"{entry.actor_name} (account deleted)"
        return entry.actor_name or "the site or a command"

    @admin.display(description="team", ordering="team_name")
    def whose(self, entry: AuditEntry) -> str:
        return entry.team_name or "–"

    @admin.display(description="object")
    def about(self, entry: AuditEntry) -> str:
        if not entry.object_key:
            return entry.object_name or "–"
        address = reverse("admin:leaderboard_auditentry_changelist", query={"object": entry.object_key})
        return format_html('<a href="{}" title="All entries about it">{}</a>', address, entry.object_name)

    def what(self, entry: AuditEntry) -> str:
        lines = [(each.label, differences.marked_up(each.old, each.new)) for each in entry.changes.all()]
        lines += [("Reason", entry.reason)] if entry.reason else []  # type: ignore[list-item]
        return format_html("{}{}", entry.summary, format_html_join("", '<p class="change">{}: {}</p>', lines))
