"""Creating, joining and leaving a team, and removing a member."""

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.response import Response

from leaderboard import access, preconditions
from leaderboard.api.base import SignedInRequest, View, parsed
from leaderboard.api.schema import operation
from leaderboard.errors import Invalid
from leaderboard.models import Invitation, Team
from leaderboard.participants import invitations, teams
from submissions import joining
from submissions.rules import binding


class InvitationSerializer(serializers.Serializer[Invitation]):
    code = serializers.CharField()
    url = serializers.SerializerMethodField(help_text="The page where a colleague joins.")
    expires_at = serializers.DateTimeField()

    def get_url(self, invitation: Invitation) -> str:
        return str(self.context["request"].build_absolute_uri(reverse("join", args=[invitation.code])))


class TeamSerializer(serializers.Serializer[Team]):
    task = serializers.SlugField(source="task.slug")
    name = serializers.CharField()
    affiliation = serializers.CharField()
    approved = serializers.BooleanField(help_text="Only an approved team can upload.")
    members = serializers.SerializerMethodField(help_text="Their email addresses.")
    invitation = serializers.SerializerMethodField()
    suspended = serializers.BooleanField(help_text="The organizers stopped it. It is then not approved.")
    can_leave = serializers.SerializerMethodField(help_text="No attempt is used, and it is not suspended.")

    def get_members(self, team: Team) -> list[str]:
        return list(team.memberships.values_list("user__email", flat=True))

    def get_can_leave(self, team: Team) -> bool:
        return not binding.why_bound(team)

    @extend_schema_field(InvitationSerializer(allow_null=True))
    def get_invitation(self, team: Team) -> object:
        current = invitations.current(team)
        return InvitationSerializer(current, context=self.context).data if current else None


class EntrySerializer(serializers.Serializer[object]):
    accepts_terms = serializers.BooleanField(default=False, help_text="Required if the task has terms.")
    terms_version = serializers.IntegerField(
        default=None,
        allow_null=True,
        help_text="The version that you have read. If another is in force: 409.",
    )


class NewTeamSerializer(EntrySerializer):
    name = serializers.CharField(max_length=80)
    affiliation = serializers.CharField(max_length=200, allow_blank=True, default="")


class JoinSerializer(EntrySerializer):
    code = serializers.CharField(max_length=500, help_text="An invitation's code, or its whole link.")


class MemberSerializer(serializers.Serializer[object]):
    email = serializers.CharField(max_length=254, help_text="As in the team's `members`.")


class LeaveSerializer(serializers.Serializer[object]):
    team = serializers.CharField(required=False, help_text="Leave only if your team has this name.")


def own_team(request: SignedInRequest, task: str) -> Team:
    return teams.require_team(request.user, access.get_task(request.user, task))


class OwnTeam(View):
    @operation("team_read", "Your team in a task", TeamSerializer)
    def get(self, request: SignedInRequest, task: str) -> Response:
        return Response(TeamSerializer(own_team(request, task), context={"request": request}).data)

    @operation("team_create", "Create a team", TeamSerializer, status=201, body=NewTeamSerializer)
    def post(self, request: SignedInRequest, task: str) -> Response:
        found = access.get_task(request.user, task)
        team = joining.create_team(found, request.user, **parsed(NewTeamSerializer, request.data))
        return Response(TeamSerializer(team, context={"request": request}).data, status=201)


class Invite(View):
    @operation("team_invite", "Make an invitation to your team", InvitationSerializer, status=201)
    def post(self, request: SignedInRequest, task: str) -> Response:
        """The previous invitation stops working."""
        invitation = joining.invite(own_team(request, task), by=request.user)
        return Response(InvitationSerializer(invitation, context={"request": request}).data, status=201)


class Join(View):
    @operation("team_join", "Join a team by its invitation", TeamSerializer, body=JoinSerializer)
    def post(self, request: SignedInRequest) -> Response:
        data = parsed(JoinSerializer, request.data)
        code = data.pop("code").rstrip("/").rpartition("/")[2]
        team = joining.join(code, request.user, **data)
        return Response(TeamSerializer(team, context={"request": request}).data)


class Leave(View):
    @operation("team_leave", "Leave your team", None, status=204, parameters=[LeaveSerializer])
    def post(self, request: SignedInRequest, task: str) -> Response:
        """Possible until the team uses an attempt or is suspended. The team goes with its last member."""
        team, meant = own_team(request, task), parsed(LeaveSerializer, request.query_params)
        if "team" in meant:
            preconditions.check({"Team": meant["team"]}, {"Team": team.name})
        joining.leave_team(team, request.user)
        return Response(status=204)


class Remove(View):
    @operation("team_remove_member", "Remove a teammate", TeamSerializer, body=MemberSerializer)
    def post(self, request: SignedInRequest, task: str) -> Response:
        """This ends the invitation. Where they could not have left, they can enter no other team."""
        team, email = own_team(request, task), parsed(MemberSerializer, request.data)["email"]
        membership = team.memberships.filter(user__email__iexact=email).first()
        if membership is None:
            raise Invalid(f"{email} is not a member of “{team.name}”.", field="email")
        joining.remove_member(team, membership.user, by=request.user)
        return Response(TeamSerializer(team, context={"request": request}).data)
