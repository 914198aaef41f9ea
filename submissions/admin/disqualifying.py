"""The steps on all of a team's runs."""

from django import forms
from django.http import HttpResponseBase

from leaderboard import mail
from leaderboard.admin.steps import Group
from leaderboard.admin.teams import TeamStep
from leaderboard.models import Team
from leaderboard.organizing.wording import counted
from submissions.rules import disqualifying


class _AllRunsStep(TeamStep):
    group = Group.RUN
    reason = forms.CharField(max_length=500, help_text="The team sees it, and it is kept in the audit log.")


class DisqualifyAll(_AllRunsStep):
    slug, label = "disqualify-runs", "Disqualify all runs"
    intro = (
        "For a breach of the rules. The team's runs leave the leaderboards of all unpublished phases, "
        "and their attempts stay used. You see the effect first, and can undo it."
    )

    @classmethod
    def offered(cls, subject: Team) -> bool:
        return disqualifying.valid(subject).exists()

    @classmethod
    def why_not(cls, subject: Team) -> str:
        return "The team has no valid run in an unpublished phase."

    def effects(self) -> list[str]:
        return disqualifying.effects_of_disqualifying(self.subject) if self.offered(self.subject) else []

    def perform(self) -> HttpResponseBase:
        count = disqualifying.disqualify(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done(f"{counted(count, 'run')} disqualified. {mail.who_is_told(self.subject)}")


class ReinstateAll(_AllRunsStep):
    slug, label = "reinstate-runs", "Reinstate the runs"
    intro = "It undoes “Disqualify all runs”. A run that the team had chosen counts again."

    @classmethod
    def offered(cls, subject: Team) -> bool:
        return disqualifying.disqualified_together(subject).exists()

    @classmethod
    def why_not(cls, subject: Team) -> str:
        return "No run in an unpublished phase is off the leaderboard through “Disqualify all runs”."

    def effects(self) -> list[str]:
        return disqualifying.effects_of_reinstating(self.subject) if self.offered(self.subject) else []

    def perform(self) -> HttpResponseBase:
        count = disqualifying.reinstate(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done(f"{counted(count, 'run')} reinstated. {mail.who_is_told(self.subject)}")
