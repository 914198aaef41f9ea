"""Steps that publish a phase, and what can follow that."""

from typing import Any

from django import forms
from django.http import HttpResponseBase

from leaderboard import mail
from leaderboard.access import ORGANIZER
from leaderboard.admin.fields import reason_field
from leaderboard.admin.phases import UnpublishedStep
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Phase
from leaderboard.organizing import post_evaluation
from leaderboard.results import ranking
from submissions.edition import publishing


class Publish(UnpublishedStep):
    slug, label, group = "publish", "Publish the results", Group.CLOSE
    page = "submissions/admin/publish.html"
    intro = (
        "Everyone will see every score. The phase takes no more uploads, and its results, rules and data are "
        "frozen, with the names and tracks of its systems. Gold stays as private as it is now."
    )

    @classmethod
    def advice(cls, subject: Phase) -> str:
        if subject.state != "closed" or subject.is_withheld:
            return ""
        return publishing.obstacle(subject) or "The phase has closed. Review its runs, then publish."

    def shown(self) -> dict[str, object]:
        return publishing.shown(self.subject)

    def details(self) -> dict[str, Any]:
        return {
            "standings": ranking.standings(self.subject, ORGANIZER),
            "failed": publishing.failed(self.subject),
            "obstacle": publishing.obstacle(self.subject),
        }

    def effects(self) -> list[str]:
        return [] if publishing.obstacle(self.subject) else publishing.effects(self.subject)

    def perform(self) -> HttpResponseBase:
        publishing.publish(self.subject, actor=self.actor)
        return self.done(f"The results are published. {mail.who_is_told(self.subject.task)}")


class _PublishedStep(Step[Phase]):
    group = Group.CLOSE

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return subject.is_published

    @classmethod
    def why_not(cls, subject: Phase) -> str:
        return f"The results of {subject.name} are not published."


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


class TakeData(Step[Phase]):
    slug, label, group = "take-data", "Take the source's data", Group.RUN
    intro = "This phase gets the datasets of the phase that it follows, and the downloads made from them."

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and bool(post_evaluation.differences(subject))

    def effects(self) -> list[str]:
        names = ", ".join(post_evaluation.differences(self.subject))
        return [f"These datasets of {self.subject.name} are replaced, added or removed: {names}."]

    def perform(self) -> HttpResponseBase:
        post_evaluation.take_data(self.subject, actor=self.actor)
        return self.done(f"It has the data of {self.subject.source and self.subject.source.name}.")


class Unpublish(_PublishedStep):
    slug, label = "unpublish", "Unpublish"
    page = "submissions/admin/unpublish.html"
    intro = (
        "Do this only to correct an error: people may have cited these results. The phase's own visibility "
        "holds again until you publish anew."
    )
    reason = reason_field()

    def shown(self) -> dict[str, object]:
        return publishing.shown(self.subject)

    def perform(self) -> HttpResponseBase:
        publishing.unpublish(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done(f"The results are no longer published. {mail.who_is_told(self.subject.task)}")
