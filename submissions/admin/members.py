"""Steps that take a person out of a team. The team may go with its last member."""

from django.contrib.auth.models import User
from django.http import HttpResponseBase

from leaderboard.admin.fields import one_of, reason_field
from leaderboard.admin.links import list_of
from leaderboard.admin.steps import Step
from leaderboard.admin.teams import MemberStep
from leaderboard.errors import Conflict
from leaderboard.models import Team
from submissions.edition import members


class _PartingStep(MemberStep):
    page = "submissions/admin/parting.html"
    reason = reason_field()

    def details(self) -> dict[str, object]:
        return {"losses": [members.lost_with_a_member(self.subject)]}

    def shown(self) -> dict[str, object]:
        return super().shown() | {"What is deleted": members.lost_with_a_member(self.subject)}

    def parted(self, message: str) -> HttpResponseBase:
        if Team.objects.filter(pk=self.subject.pk).exists():
            return self.done(message)
        return self.done(f"{message} The emptied team was deleted.", list_of(Team, task=self.subject.task_id))


class MoveMember(_PartingStep):
    slug, label = "move-member", "Move a member"
    intro = "Their uploads stay with this team, and its invitation link stops working."

    @classmethod
    def offered(cls, subject: Team) -> bool:
        return super().offered(subject) and subject.task.teams.count() > 1

    def set_up(self) -> None:
        super().set_up()
        self.fields["team"] = one_of(self.subject.task.teams.exclude(pk=self.subject.pk), "To the team")
        self.order_fields(["membership", "team"])

    def perform(self) -> HttpResponseBase:
        members.move(**self.cleaned_data, actor=self.actor)
        return self.parted("The member was moved.")


class RemoveMember(_PartingStep):
    slug, label = "remove-member", "Remove a member"
    intro = (
        "Their account stays, and they can found or join another team, with that team's attempts. "
        "Their uploads stay with this team, and its invitation link stops working."
    )

    def perform(self) -> HttpResponseBase:
        members.remove(**self.cleaned_data, actor=self.actor)
        return self.parted("The member was removed.")


class DeleteAccount(Step[User]):
    slug, label = "discard", "Delete the account"
    intro = "The person's tokens and memberships go too, and their teams' invitation links. Results stay."
    page = "submissions/admin/parting.html"

    def details(self) -> dict[str, object]:
        return {"losses": [members.lost_with_a_member(each.team) for each in self.subject.memberships.all()]}

    def shown(self) -> dict[str, object]:
        return {**super().shown(), **members.shown_on_deleting(self.subject)}

    def perform(self) -> HttpResponseBase:
        if self.subject == self.actor:
            raise Conflict("Delete your own account on your account page.")
        members.delete_account(self.subject, actor=self.actor)
        return self.done("The account was deleted.", "admin:auth_user_changelist")
