"""The page of a change of data: its progress, its errors, or its effect with Apply and Discard."""

from typing import Any

from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from leaderboard.admin.links import page_of
from leaderboard.admin.steps import Group, Step
from leaderboard.errors import Conflict
from leaderboard.models import DataChange, Phase
from leaderboard.models.ids import is_id
from leaderboard.organizing.gold import changes, contents, effects
from leaderboard.results import recording

REFRESH_SECONDS = 2
RECENT = 10


def page_of_change(change: DataChange) -> str:
    return f"{page_of(change.phase, ReviewChange.slug)}?change={change.pk}"


class ChangingStep(Step[Phase]):
    """It asks for a change, which a job then prepares."""

    def follow(self, change: DataChange) -> HttpResponseBase:
        return redirect(page_of_change(change))


class ReviewChange(Step[Phase]):
    slug, label, group = "data-change", "Changes of data", Group.PREPARE
    page = "admin/steps/data_change.html"

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return subject.data_changes.exists()

    @classmethod
    def advice(cls, subject: Phase) -> str:
        change = _foremost(subject)
        if change is None:
            return ""
        return {
            DataChange.Status.PREPARING.value: f"“{change}” is being prepared. It is not in force yet.",
            DataChange.Status.HELD.value: f"“{change}” is ready. See its effect, then apply or discard it.",
            DataChange.Status.FAILED.value: f"“{change}” failed. See why, then try again or discard it.",
        }.get(change.status, "")

    def change(self) -> DataChange | None:
        """The one that the form or the address names, or else the one that matters most."""
        named = self.data.get("change") or self.request.GET.get("change")
        if named is None:
            return _foremost(self.subject)
        if not is_id(named) or not (change := self.subject.data_changes.filter(pk=named).first()):
            raise Http404
        return change

    def shown(self) -> dict[str, str]:
        # Kept for `details`: the job may finish between two readings.
        self.current = self.change()
        return effects.shown(self.current) if self.current else {}

    def check_page(self) -> None:
        """`changes.apply` checks, since discarding is right whatever has changed."""

    def details(self) -> dict[str, Any]:
        change = self.current
        if change is None:
            return {"change": None}
        others = self.subject.data_changes.exclude(pk=change.pk).defer("contents", "findings")[:RECENT]
        details = {"change": change, "others": [(other, page_of_change(other)) for other in others]}
        if change.status == DataChange.Status.HELD:
            details["dangers"] = effects.dangers(change)
            if change.contents:
                present = contents.contents_of(self.subject)["datasets"]
                details["differences"] = effects.differences(present, change.contents["datasets"])
        if change.status == DataChange.Status.APPLIED and change.kind != DataChange.Kind.DOWNLOAD:
            details["stale"] = recording.stale_runs(self.subject).count()
        return details

    def show(self, template: str, **context: Any) -> TemplateResponse:
        response = super().show(template, **context)
        change = context["change"]
        # Not over a refusal, which must stay to be read.
        if change and change.status == DataChange.Status.PREPARING and not self.errors:
            response["Refresh"] = f"{REFRESH_SECONDS}; url={page_of_change(change)}"
        return response

    def perform(self) -> HttpResponseBase:
        change = self.change() if "change" in self.data else None
        if change is None:
            raise Conflict("The form names no change. Reload the page.")
        if "apply" in self.data:
            changes.apply(change, seen=self.seen, actor=self.actor)
        else:
            changes.discard(change, actor=self.actor)
        return redirect(page_of_change(change))


def _foremost(phase: Phase) -> DataChange | None:
    recent = phase.data_changes.defer("contents", "findings")
    return recent.filter(status__in=DataChange.OPEN).first() or recent.first()
