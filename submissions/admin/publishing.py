"""Steps that publish a phase, and what can follow that."""

from typing import Any

from django import forms
from django.http import HttpResponseBase

from leaderboard.access import ORGANIZER
from leaderboard.admin.fields import reason_field
from leaderboard.admin.phases import UnpublishedStep
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Phase
from leaderboard.organizing import post_evaluation
from leaderboard.results import ranking
from submissions.edition import publishing
from submissions.models import Submission


class Publish(UnpublishedStep):
    slug, label, group = "publish", "Publish the results", Group.CLOSE
    page = "submissions/admin/publish.html"
    intro = (
        "Everyone will see every score. The phase takes no more uploads, and its results, rules and data are "
        "frozen, with the names and tracks of its systems. Gold stays as private as it is now."
    )

    @classmethod
    def advice(cls, subject: Phase) -> str:
        if subject.state != "closed":
            return ""
        return publishing.obstacle(subject) or "The phase has closed. Review its runs, then publish."

    def details(self) -> dict[str, Any]:
        failed = self.subject.submissions.filter(status=Submission.Status.FAILED, is_check=False)
        return {
            "standings": ranking.standings(self.subject, ORGANIZER),
            "failed": failed.count(),
            "obstacle": publishing.obstacle(self.subject),
        }

    def perform(self) -> HttpResponseBase:
        publishing.publish(self.subject, actor=self.actor)
        return self.done("The results are published.")


class _PublishedStep(Step[Phase]):
    group = Group.CLOSE

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return subject.is_published


class PostEvaluation(_PublishedStep):
    slug, label = "post-evaluation", "Open a post-evaluation phase"
    intro = (
        "A new phase on the same data opens now, with public scores and no deadline. This one stays frozen."
    )

    def set_up(self) -> None:
        self.fields |= forms.fields_for_model(Phase, ["name", "slug"])
        self.initial.update(name="Post-evaluation", slug="post-eval")

    def perform(self) -> HttpResponseBase:
        phase = post_evaluation.open_after(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done("The phase is open.", phase)


class Unpublish(_PublishedStep):
    slug, label = "unpublish", "Unpublish"
    intro = (
        "Do this only to correct an error: people may have cited these results. The phase's own visibility "
        "holds again until you publish anew."
    )
    reason = reason_field()

    def perform(self) -> HttpResponseBase:
        publishing.unpublish(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done("The results are no longer published.")
