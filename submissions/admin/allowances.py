"""Steps that give teams more time or more attempts, and that take them back."""

from django import forms
from django.http import HttpResponseBase

from leaderboard import access, mail
from leaderboard.admin.fields import INSTANT_HELP, InstantField, one_of, reason_field
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Phase, Team
from leaderboard.models.ids import is_id
from leaderboard.organizing import effects
from leaderboard.organizing.wording import counted
from leaderboard.times import exact, in_both_zones
from submissions import models
from submissions.rules import deadlines, quotas

MOST_ATTEMPTS = 1000


class _AllowanceStep(Step[Phase]):
    group = Group.RUN
    reason = reason_field()

    def linked(self, name: str) -> int | None:
        """The id in the address, where a link on the phase's page has named a row."""
        given = self.request.GET.get(name, "")
        return int(given) if is_id(given) else None


class _DeadlineStep(_AllowanceStep):
    def shown(self) -> dict[str, object]:
        return deadlines.shown(self.subject)


class Extend(_DeadlineStep):
    slug, label = "extend", "Extend the deadline"
    intro = (
        "A team's new deadline replaces any that you gave it before. "
        "A new deadline for all teams ends the extensions that it overtakes."
    )
    closes = InstantField(label="New deadline", help_text=INSTANT_HELP)

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and not subject.task.archived and subject.closes is not None

    def set_up(self) -> None:
        teams = self.subject.task.teams.all()
        team = teams.filter(pk=self.linked("team") or 0).first()
        self.initial.update(team=team, closes=deadlines.deadline(self.subject, team))
        self.fields["team"] = one_of(teams, "For", empty="All teams")
        self.order_fields(["closes", "team"])

    def effects(self) -> list[str]:
        reopens = access.timing(self.cleaned_data["team"], self.subject).state == "closed"
        return list(effects.of_reopening(self.subject)) if reopens else []

    def perform(self) -> HttpResponseBase:
        deadlines.extend(self.subject, **self.cleaned_data, actor=self.actor)
        closes, team = self.cleaned_data["closes"], self.cleaned_data["team"]
        told = mail.who_is_told(team or self.subject.task)
        return self.done(f"The deadline for {team or 'all teams'} is now {in_both_zones(closes)}. {told}")


class RevokeExtension(_DeadlineStep):
    slug, label = "revoke-extension", "Revoke an extension"
    intro = "The phase's own deadline holds for the team again. What it has uploaded meanwhile stays."

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and deadlines.extensions(subject).exists()

    def set_up(self) -> None:
        until = {each.team_id: each.closes for each in deadlines.extensions(self.subject)}
        teams = self.subject.task.teams.all()
        # A page can name a team whose extension has just ended: that gets a refusal in words.
        self.fields["team"] = one_of(
            teams if self.is_bound else teams.filter(pk__in=until),
            "Team",
            text=lambda team: f"{team}, until {exact(until[team.pk])}" if team.pk in until else str(team),
        )
        self.initial["team"] = self.linked("team")
        self.order_fields(["team"])

    def perform(self) -> HttpResponseBase:
        team = self.cleaned_data["team"]
        deadlines.revoke(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done(f"The extension of {team} is revoked. {mail.who_is_told(team)}")


class _GrantStep(_AllowanceStep):
    def shown(self) -> dict[str, object]:
        return quotas.shown(self.subject)

    def told(self, team: Team) -> HttpResponseBase:
        left = counted(quotas.granted_left(self.subject, team), "granted attempt")
        closed = deadlines.why_closed(self.subject, team)
        but = f" It cannot upload now: {closed}" if closed else ""
        return self.done(f"{team} has {left} left.{but} {mail.who_is_told(team)}")


class Grant(_GrantStep):
    slug, label = "grant", "Grant attempts"
    intro = "The team uses them, with any of its systems, once its ordinary attempts have run out."
    attempts = forms.IntegerField(min_value=1, max_value=MOST_ATTEMPTS, initial=1)

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and (subject.max_daily, subject.max_total) != (None, None)

    def set_up(self) -> None:
        self.fields["team"] = one_of(self.subject.task.teams.all(), "Team")
        self.order_fields(["team", "attempts"])

    def perform(self) -> HttpResponseBase:
        return self.told(quotas.grant(self.subject, **self.cleaned_data, actor=self.actor).team)


class RevokeGrant(_GrantStep):
    slug, label = "revoke-grant", "Revoke a grant"
    intro = "The team loses what is left of the grant. Attempts that it has used stay used."

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and any(each.used < each.attempts for each in subject.grants.all())

    def set_up(self) -> None:
        grants = self.subject.grants.select_related("team").order_by("pk")
        self.fields["grant"] = one_of(grants, "Grant", text=lambda each: f"{each.team}: {_size(each)}")
        if linked := grants.filter(pk=self.linked("grant") or 0).first():
            self.initial.update(grant=linked, attempts=linked.attempts)
        self.order_fields(["grant", "attempts"])

    def perform(self) -> HttpResponseBase:
        data = self.cleaned_data
        changed = quotas.change_grant(
            data["grant"], data.get("attempts"), actor=self.actor, reason=data["reason"]
        )
        return self.told(changed.team)


class ChangeGrant(RevokeGrant):
    slug, label = "change-grant", "Change a grant"
    intro = "A grant cannot be smaller than what the team has used of it."
    attempts = forms.IntegerField(
        min_value=0, max_value=MOST_ATTEMPTS, help_text="The grant's whole size, with those already used."
    )

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and subject.grants.exists()


def _size(grant: models.Grant) -> str:
    return f"{counted(grant.attempts, 'attempt')}, {grant.used} used ({grant.reason})"
