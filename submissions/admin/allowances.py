"""Steps that give teams more time or more attempts."""

from django import forms
from django.conf import settings
from django.http import HttpResponseBase

from leaderboard.admin.fields import INSTANT_HELP, InstantField, one_of, reason_field
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Phase
from leaderboard.organizing.wording import counted
from leaderboard.times import in_both_zones
from submissions.rules import deadlines, quotas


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


class Grant(Step[Phase]):
    slug, label, group = "grant", "Grant attempts", Group.RUN
    intro = "The team uses them, with any of its systems, once its ordinary attempts have run out."
    attempts = forms.IntegerField(min_value=1, max_value=1000, initial=1)
    reason = reason_field()

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and (subject.max_daily, subject.max_total) != (None, None)

    def set_up(self) -> None:
        self.fields = {"team": one_of(self.subject.task.teams.all(), "Team"), **self.fields}

    def perform(self) -> HttpResponseBase:
        granted = quotas.grant(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done(f"{granted.team} has {counted(granted.attempts, 'more attempt')}.")
