"""The step that starts, previews and applies a rescoring."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.template.response import TemplateResponse

from leaderboard import mail
from leaderboard.admin.links import page_of
from leaderboard.admin.phases import UnpublishedStep
from leaderboard.admin.steps import Group
from leaderboard.errors import Conflict
from leaderboard.models import Phase
from leaderboard.organizing.wording import counted
from leaderboard.results import recording
from submissions.edition import rescoring
from submissions.models import Job, Rescoring

REFRESH_SECONDS = 3


class Rescore(UnpublishedStep):
    slug, label, group = "rescore", "Rescore", Group.RUN
    page = "submissions/admin/rescore.html"

    @classmethod
    def advice(cls, subject: Phase) -> str:
        stale = recording.stale_runs(subject).count()
        advice = f"Rescore {counted(stale, 'stale result')}: the data or the scorer has changed."
        return advice if stale else ""

    def shown(self) -> dict[str, object]:
        return rescoring.shown(self.subject)

    def details(self) -> dict[str, Any]:
        details: dict[str, Any] = {"stale": recording.stale_runs(self.subject).count(), "waiting": False}
        details["datasets"] = rescoring.changed_datasets(self.subject)
        if current := self._open().first():
            progress = rescoring.progress(current)
            changes = rescoring.preview(current) if progress.is_complete else []
            details |= {
                "rescoring": current,
                "progress": progress,
                "waiting": progress.done + progress.failed < progress.total,
                "outdated": current.signature != recording.Signature.of(self.subject.datasets.all()).digest,
                "failed": current.jobs.filter(status=Job.Status.FAILED).select_related("submission"),
                # Figures from a paper are never rescored.
                "changes": [
                    (change, change.by_dataset(self.subject.task.primary))
                    for change in changes
                    if not change.after.result.citation
                ],
            }
        return details

    def show(self, template: str, **context: Any) -> TemplateResponse:
        response = super().show(template, **context)
        # Not over a refusal, which must stay to be read.
        if context["waiting"] and not self.is_bound:
            response["Refresh"] = REFRESH_SECONDS
        return response

    def perform(self) -> HttpResponseBase:
        if "start" in self.data:
            rescoring.start(self.subject, actor=self.actor)
            return self.done("Rescoring has begun.", page_of(self.subject, self.slug))
        # The form names the rescoring that it previewed, since a colleague may have begun another.
        shown = next((each for each in self._open() if str(each.pk) == self.data.get("rescoring")), None)
        if shown is None:
            raise Conflict("That rescoring is no longer under way.")
        if "apply" in self.data:
            rescoring.apply(shown, actor=self.actor)
            return self.done(
                f"The leaderboard now shows the new results. {mail.who_is_told(self.subject.task)}"
            )
        rescoring.discard(shown, actor=self.actor)
        return self.done("The rescoring was discarded. Nothing changed.")

    def _open(self) -> QuerySet[Rescoring]:
        return self.subject.rescorings.filter(status=Rescoring.Status.OPEN)
