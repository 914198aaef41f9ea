"""Teams and their members."""

from collections.abc import Iterator

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase

from leaderboard import mail
from leaderboard.admin.base import actor_of
from leaderboard.admin.csv_lists import BATCH, CsvListAdmin
from leaderboard.admin.fields import RowForm, one_of, reason_field
from leaderboard.admin.filters import TaskFilter
from leaderboard.admin.steps import AdmittingStep, Group, Step
from leaderboard.errors import Invalid
from leaderboard.models import Membership, Task, Team
from leaderboard.organizing import entrants
from leaderboard.organizing.wording import counted
from leaderboard.participants import accounts, systems, teams
from leaderboard.times import exact
from scoring.names import tidy


class TeamRowForm(RowForm):
    def clean_name(self) -> str:
        typed: str = self.cleaned_data["name"]
        name = typed if typed == self.instance.name else tidy(typed)
        try:
            teams.check_name_is_free(self.instance, name)
        except Invalid as refusal:
            raise forms.ValidationError(refusal.message) from None
        return name


class StatusFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [(status.value, status.label) for status in Team.Status]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Team]) -> QuerySet[Team]:
        if (status := self.value()) is None:
            return queryset
        return queryset.filter(
            approved=status == Team.Status.APPROVED, suspended=status == Team.Status.SUSPENDED
        )


def _accepted(member: Membership) -> str:
    """Which versions of the task's terms, and when."""
    own = [each for each in member.user.acceptances.all() if each.version.task_id == member.task_id]
    if not own and member.accepted_terms_at:
        return f"joined on {exact(member.accepted_terms_at)}, no version recorded"
    return ", ".join(f"version {each.version.number} on {exact(each.at)}" for each in own) or "none"


class TeamAdmin(CsvListAdmin[Team]):
    form = TeamRowForm
    summary_template = "admin/parts/team.html"
    fieldsets = [("Details", {"fields": [("name", "affiliation")]})]
    list_display = ["name", "affiliation", "members", "status", "task"]
    list_filter = [TaskFilter, StatusFilter]
    search_fields = ["name", "affiliation", "memberships__user__email"]
    actions = ["approve"]
    when_empty = "No team here. Participants create theirs on the task's public page."
    csv_name = "teams"
    csv_headings = (
        "task",
        "team",
        "affiliation",
        "status",
        "members",
        "accepted_terms",
        "systems",
        "created",
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Team]:
        return super().get_queryset(request).select_related("task").prefetch_related("memberships__user")

    def get_readonly_fields(self, request: HttpRequest, obj: Team | None = None) -> list[str]:
        return ["name"] if obj and any(map(systems.is_frozen, obj.systems.all())) else []

    def csv_rows(self, rows: QuerySet[Team]) -> Iterator[list[object]]:
        rows = rows.prefetch_related("systems__track", "memberships__user__acceptances__version")
        for team in rows.iterator(BATCH):
            accepted = "\n".join(f"{each.user.email}: {_accepted(each)}" for each in team.memberships.all())
            entered = "\n".join(f"{system.name} ({system.track.name})" for system in team.systems.all())
            about = [team.task.slug, team.name, team.affiliation, team.status.label]
            yield [*about, self.members(team), accepted, entered, team.created_at]

    def members(self, team: Team) -> str:
        return ", ".join(membership.user.email for membership in team.memberships.all())

    def status(self, team: Team) -> str:
        return team.status.label

    @admin.action(description="Approve the selected teams")
    def approve(self, request: HttpRequest, queryset: QuerySet[Team]) -> None:
        selected = list(queryset.filter(approved=False))
        held = [team for team in selected if not teams.approve_if_waiting(team, actor=actor_of(request))]
        self.message_user(request, f"{counted(len(selected) - len(held), 'team')} approved.", "success")
        if held:
            names = ", ".join(f"“{team.name}”" for team in held)
            message = f"Left as they were: {names}. A suspension is lifted only on the team's own page."
            self.message_user(request, message, "warning")


class TeamStep(Step[Team]):
    def shown(self) -> dict[str, object]:
        return teams.shown_to_organizers(self.subject)


class Approve(TeamStep):
    slug, label, group = "approve", "Approve the team", Group.RUN
    intro = "Its members can then upload."
    page = "admin/steps/approve.html"

    @classmethod
    def offered(cls, subject: Team) -> bool:
        return not subject.approved

    @classmethod
    def why_not(cls, subject: Team) -> str:
        return "The team is approved already."

    @classmethod
    def advice(cls, subject: Team) -> str:
        return "" if subject.suspended else "This team cannot upload until you approve it."

    def perform(self) -> HttpResponseBase:
        teams.set_approved(self.subject, True, actor=self.actor)
        return self.done(f"The team is approved. {mail.who_is_told(self.subject)}")


class Suspend(TeamStep):
    slug, label, group = "suspend", "Suspend the team", Group.RUN
    intro = (
        "It cannot upload until you approve it again, and its members cannot leave it for another team. "
        "Its runs keep counting unless you disqualify them."
    )
    reason = reason_field()

    @classmethod
    def offered(cls, subject: Team) -> bool:
        return subject.approved

    @classmethod
    def why_not(cls, subject: Team) -> str:
        return f"The team is {subject.status.label}, so it cannot upload anyway."

    def perform(self) -> HttpResponseBase:
        teams.set_approved(self.subject, False, actor=self.actor, **self.cleaned_data)
        return self.done(f"The team is suspended. {mail.who_is_told(self.subject)}")


class AddMember(AdmittingStep[Team]):
    slug, label = "add-member", "Add a member"
    intro = "If the address has no account, one is made, and you get a link to pass on."

    def perform(self) -> HttpResponseBase:
        member = entrants.add_member(self.subject, **self.cleaned_data, actor=self.actor)
        return self.welcome(member, f"{member.user.email} is now a member.")


class MemberStep(TeamStep):
    group = Group.PEOPLE

    @classmethod
    def offered(cls, subject: Team) -> bool:
        return subject.memberships.exists()

    def set_up(self) -> None:
        members = self.subject.memberships.select_related("user")
        self.fields["membership"] = one_of(members, "Member", text=lambda member: member.user.email)
        self.order_fields(["membership"])


class MemberPasswordLink(MemberStep):
    slug, label = "password-link", "Make a password link"
    intro = "For a member who has lost their password, on a site that sends no mail."

    def perform(self) -> HttpResponseBase:
        membership = self.cleaned_data["membership"]
        path = accounts.password_path_for_member(membership, actor=self.actor)
        return self.show_password_link(membership.user, path)


class AddTeam(AdmittingStep[Task]):
    slug, label = "add-team", "Add a team"
    intro = "Participants usually create their own teams. Add one here where sign-up is closed."
    name = forms.CharField(label="Team name", max_length=80)
    email = forms.EmailField(label="Email address of its first member", max_length=254)
    field_order = ["name"]

    def perform(self) -> HttpResponseBase:
        team, member = entrants.add_team(self.subject, **self.cleaned_data, actor=self.actor)
        return self.welcome(member, f"The team “{team.name}” was added.")
