"""Steps while an edition runs: baselines, allowances, rescoring and the overview."""

from typing import Any

from django import forms
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.template.response import TemplateResponse

from leaderboard.admin.data_steps import GoldStep, UnpublishedStep
from leaderboard.admin.fields import INSTANT_HELP, InstantField, file_field, one_of, reason_field
from leaderboard.admin.steps import Group, Step, page_of, step_of
from leaderboard.errors import Conflict
from leaderboard.models import Phase, Task
from leaderboard.organizing.wording import counted
from leaderboard.results import recording
from leaderboard.times import in_both_zones
from submissions import intake
from submissions.edition import baselines, overview, rescoring
from submissions.models import Job, Rescoring
from submissions.rules import deadlines, quotas

REFRESH_SECONDS = 3


@step_of(Task)
class Overview(Step[Task]):
    slug, label, group = "overview", "Overview", Group.RUN
    page, shows_only = "admin/steps/overview.html", True

    @classmethod
    def advice(cls, subject: Task) -> str:
        waiting = subject.teams.filter(approved=False).count()
        advice = f"{counted(waiting, 'team')} cannot upload until approved. See the overview."
        return advice if waiting else ""

    def details(self) -> dict[str, Any]:
        return {"overview": overview.overview(self.subject), "states": overview.STATES}


@step_of(Phase)
class RunBaseline(GoldStep):
    slug, label, group = "run-baseline", "Run the baseline", Group.PREPARE
    intro = (
        "The rule-based baseline becomes a first submission, outside ranks and quotas. It works from the "
        "input's trees alone, and is far weaker than the neural baseline of CRAC."
    )

    def perform(self) -> HttpResponseBase:
        submission = baselines.submit_rule_based(self.subject, actor=self.actor)
        return self.done("The baseline is queued for scoring.", submission.get_absolute_url())


@step_of(Phase)
class UploadBaseline(GoldStep):
    slug, label, group = "upload-baseline", "Upload a baseline", Group.PREPARE
    intro = "Any system's output, scored like a team's upload and shown outside ranks and quotas."
    file = file_field("Zip of answers", "One file a dataset.")
    system = forms.CharField(label="Name", max_length=80, help_text="Reuse a name to give it another run.")
    move_heads = forms.BooleanField(label="Derive heads from the input trees", required=False)

    def set_up(self) -> None:
        self.fields["track"] = one_of(self.subject.task.tracks.all(), "Track")
        self.order_fields(["file", "system", "track"])

    def perform(self) -> HttpResponseBase:
        submission = intake.submit_baseline(self.subject, self.actor, intake.Upload(**self.cleaned_data))
        return self.done("The baseline is queued for scoring.", submission.get_absolute_url())


@step_of(Phase)
class Extend(Step[Phase]):
    slug, label, group = "extend", "Extend the deadline", Group.RUN
    intro = "A team's new deadline replaces any that you gave it before."
    closes = InstantField(label="New deadline", help_text=INSTANT_HELP)
    reason = reason_field()

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and subject.closes is not None

    def set_up(self) -> None:
        self.initial["closes"] = self.subject.closes
        self.fields["team"] = one_of(self.subject.task.teams.all(), "For", empty="All teams")
        self.order_fields(["closes", "team"])

    def perform(self) -> HttpResponseBase:
        deadlines.extend(self.subject, **self.cleaned_data, actor=self.actor)
        closes, whom = self.cleaned_data["closes"], self.cleaned_data["team"] or "all teams"
        told = "They are told by mail." if settings.MAIL_ENABLED else "This site sends no mail, so tell them."
        return self.done(f"The deadline for {whom} is now {in_both_zones(closes)}. {told}")


@step_of(Phase)
class Grant(Step[Phase]):
    slug, label, group = "grant", "Grant attempts", Group.RUN
    intro = "The team uses them, with any of its systems, once its ordinary attempts have run out."
    attempts = forms.IntegerField(min_value=1, max_value=1000, initial=1)
    reason = reason_field()

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and (subject.max_daily, subject.max_total) != (None, None)

    def set_up(self) -> None:
        self.fields["team"] = one_of(self.subject.task.teams.all(), "Team")
        self.order_fields(["team"])

    def perform(self) -> HttpResponseBase:
        granted = quotas.grant(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done(f"{granted.team} has {counted(granted.attempts, 'more attempt')}.")


@step_of(Phase)
class Rescore(UnpublishedStep):
    slug, label, group = "rescore", "Rescore", Group.RUN
    page = "admin/steps/rescore.html"

    @classmethod
    def advice(cls, subject: Phase) -> str:
        stale = recording.stale_runs(subject).count()
        advice = f"Rescore {counted(stale, 'stale result')}: the data or the scorer has changed."
        return advice if stale else ""

    def details(self) -> dict[str, Any]:
        details: dict[str, Any] = {"stale": recording.stale_runs(self.subject).count(), "waiting": False}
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
                "changes": [change for change in changes if not change.after.result.citation],
            }
        return details

    def show(self, template: str, **context: Any) -> TemplateResponse:
        response = super().show(template, **context)
        # Not over a refusal, which must stay to be read.
        if context["waiting"] and not self.errors:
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
            return self.done("The leaderboard now shows the new results.")
        rescoring.discard(shown, actor=self.actor)
        return self.done("The rescoring was discarded. Nothing changed.")

    def _open(self) -> QuerySet[Rescoring]:
        return self.subject.rescorings.filter(status=Rescoring.Status.OPEN)
