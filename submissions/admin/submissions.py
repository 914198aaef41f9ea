"""Submissions. They are never edited: steps change their standing, or queue them again."""

from collections.abc import Iterator
from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.template.loader import render_to_string

from leaderboard import mail
from leaderboard.access import ORGANIZER
from leaderboard.admin.base import actor_of
from leaderboard.admin.csv_lists import BATCH, CsvListAdmin
from leaderboard.admin.filters import PhaseFilter, TaskFilter, TeamFilter
from leaderboard.admin.links import Link
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Phase, Run
from leaderboard.results import caching, ranking
from leaderboard.templatetags.site import score
from leaderboard.times import exact
from leaderboard.views.responses import refusal_as_message
from submissions import intake
from submissions.intake import bases
from submissions.models import Submission
from submissions.rules import counted_run


class StatusFilter(admin.SimpleListFilter):
    """An upload that waits for its team's answer is listed apart from the rejected ones."""

    title, parameter_name = "status", "status__exact"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        stored = [(status.value, status.label) for status in Submission.Status]
        return [*stored, ("held", Submission.NOT_SUBMITTED.capitalize())]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Submission]) -> QuerySet[Submission]:
        if (status := self.value()) is None:
            return queryset
        if status == "held":
            return queryset.filter(Submission.AWAITING_ANSWER)
        return queryset.filter(status=status).exclude(Submission.AWAITING_ANSWER)


class SubmissionAdmin(CsvListAdmin[Submission]):
    task_path = "phase__task"
    fields = [
        ("phase", "team", "system"),
        ("received", "state", "primary_score", "counts"),
        ("file_name", "note", "reason"),
    ]
    readonly_fields = [*(name for row in fields for name in row), "origins"]
    list_display = ["__str__", "team", "system", "state", "primary_score", "counts", "phase", "received"]
    list_filter = [TaskFilter, PhaseFilter, StatusFilter, "run__standing", TeamFilter]
    list_select_related = ["phase__task", "team", "system", "run__result"]
    search_fields = ["team__name", "system__name", "file_name"]
    actions = ["retry"]
    editable = False
    when_empty = "No submission here."
    csv_name = "submissions"
    csv_headings = (
        *("id", "task", "phase", "team", "system", "track", "sender", "received", "is_check", "base"),
        *("state", "reason", "setting", "score", "counts", "file_name", "bytes", "sha256", "note"),
    )

    def csv_rows(self, rows: QuerySet[Submission]) -> Iterator[list[object]]:
        for each in (
            rows.select_related("user", "track", "system__track").defer("report_data").iterator(BATCH)
        ):
            task, run, system = each.phase.task, each.run, each.system
            figure = ranking.conll(run.result, task.primary) if run and run.result else None
            yield [
                *(each.pk, task.slug, each.phase.slug, each.team, system or each.sent_for),
                *(
                    system.track if system else each.track,
                    each.user,
                    each.received_at,
                    each.is_check,
                    each.base,
                ),
                *(self.state(each), each.reason or (run and run.standing_reason)),
                *(("", "") if figure is None else (task.primary, score(figure))),
                *(run and self.counts(each), each.file_name, each.size, each.blob, each.note),
            ]

    def get_fields(self, request: HttpRequest, obj: Submission | None = None) -> Any:
        return [*self.fields, "origins"] if obj and obj.base else self.fields

    @admin.display(description="Datasets came from")
    def origins(self, submission: Submission) -> str:
        return render_to_string("submissions/origins.html", {"report": submission.report})

    def links(self, row: Submission) -> list[Link]:
        return [Link("Verdicts, scores and files", row.get_absolute_url())]

    @admin.display(ordering="status")
    def state(self, submission: Submission) -> str:
        run = submission.run
        return run.standing if run and run.standing != Run.Standing.VALID else submission.status_in_words

    @admin.display(description="Score")
    def primary_score(self, submission: Submission) -> str:
        result = submission.run.result if submission.run else None
        return score(ranking.conll(result, submission.phase.task.primary) if result else None)

    @admin.display(description="Counts")
    def counts(self, submission: Submission) -> str:
        phase, run = submission.phase, submission.run
        if run is None:
            return self.get_empty_value_display()
        counted = caching.remember(
            phase, ORGANIZER, "counted", lambda: {c.run_id for c in ranking.counted_runs(phase, ORGANIZER)}
        )
        chosen = run.chosen and phase.counted == Phase.Counted.CHOSEN
        if run.pk in counted:
            return "yes, as chosen" if chosen else "yes"
        return "no, but chosen" if chosen else "no"

    @admin.display(ordering="received_at")
    def received(self, submission: Submission) -> str:
        return exact(submission.received_at)

    @admin.action(description="Retry the selected failed submissions")
    def retry(self, request: HttpRequest, queryset: QuerySet[Submission]) -> None:
        for submission in queryset.order_by("pk"):
            with refusal_as_message(request):
                intake.retry(submission, actor=actor_of(request))
                self.message_user(request, f"{submission} is queued again.", "success")


class Retry(Step[Submission]):
    slug, label, group = "retry", "Retry", Group.RUN
    intro = "It keeps its time of receipt, so a deadline that has passed since does not matter."

    @classmethod
    def offered(cls, subject: Submission) -> bool:
        return subject.status == Submission.Status.FAILED and not subject.phase.is_published

    @classmethod
    def advice(cls, subject: Submission) -> str:
        return "Scoring failed through no fault of the team's. Retry it."

    def perform(self) -> HttpResponseBase:
        intake.retry(self.subject, actor=self.actor)
        return self.done("It is queued again.")


class _RunStep(Step[Submission]):
    """It can change which of a system's runs counts."""

    group = Group.RUN
    page = "submissions/admin/run.html"

    def shown(self) -> dict[str, object]:
        return counted_run.shown(self.subject)

    def details(self) -> dict[str, Any]:
        return {"counts": counted_run.in_words(self.subject) if self.subject.run else ""}


class Choose(_RunStep):
    slug, label = "choose", "Make this run count"
    intro = "At the team's request. After its deadline a team cannot choose by itself."

    @classmethod
    def offered(cls, subject: Submission) -> bool:
        return counted_run.is_choosable(subject)

    def perform(self) -> HttpResponseBase:
        counted_run.choose(self.subject, actor=self.actor)
        return self.done(f"It now counts for “{self.subject.system}”.")


class _StandingStep(_RunStep):
    standing: ClassVar[Run.Standing]
    reason = forms.CharField(max_length=500, help_text="The team sees it, and it is kept in the audit log.")

    @classmethod
    def offered(cls, subject: Submission) -> bool:
        if subject.run is None or subject.phase.is_published:
            return False
        return (subject.run.standing == Run.Standing.VALID) != (cls.standing == Run.Standing.VALID)

    @classmethod
    def why_not(cls, subject: Submission) -> str:
        if subject.run and not subject.phase.is_published:
            return f"The run is {subject.run.standing}."
        return super().why_not(subject)

    def perform(self) -> HttpResponseBase:
        counted_run.set_standing(
            self.subject, self.standing, reason=self.cleaned_data["reason"], actor=self.actor
        )
        told = mail.who_is_told(self.subject.team) if self.subject.team else ""
        return self.done(f"The run is now {self.standing}. {counted_run.in_words(self.subject)} {told}")


class Withdraw(_StandingStep):
    slug, label, standing = "withdraw", "Withdraw", Run.Standing.WITHDRAWN
    intro = "At the team's request. The run leaves the leaderboard, and its attempt stays used."


class Disqualify(_StandingStep):
    slug, label, standing = "disqualify", "Disqualify", Run.Standing.DISQUALIFIED
    intro = "For a breach of the rules. The run leaves the leaderboard; the system's other runs still count."

    def details(self) -> dict[str, Any]:
        later = bases.borrowers(self.subject)
        valid = [each for each in later if each.run and each.run.standing == Run.Standing.VALID]
        return super().details() | {"borrowers": valid}


class Reinstate(_StandingStep):
    slug, label, standing = "reinstate", "Reinstate", Run.Standing.VALID
    intro = (
        "The run can count again. If the team chose it, it counts, unless the team has chosen another since."
    )
