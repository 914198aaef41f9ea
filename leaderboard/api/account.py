"""Who is signed in, and their tokens."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.response import Response

from leaderboard import access
from leaderboard.api.base import SignedInRequest, View
from leaderboard.api.schema import operation
from leaderboard.models import ApiToken, Membership
from leaderboard.participants import tokens


class MembershipSerializer(serializers.Serializer[Membership]):
    task = serializers.SlugField(source="task.slug")
    name = serializers.CharField(source="team.name")
    approved = serializers.BooleanField(source="team.approved")
    suspended = serializers.BooleanField(source="team.suspended")


class MeSerializer(serializers.Serializer[object]):
    email = serializers.CharField()
    teams = MembershipSerializer(many=True)


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "label", "created_at", "last_used_at"]
        read_only_fields = fields


class Me(View):
    @operation("account_read", "Who you are, and your teams", MeSerializer)
    def get(self, request: SignedInRequest) -> Response:
        user = request.user
        teams = user.memberships.filter(task__in=access.visible_tasks(user)).select_related("task", "team")
        return Response(MeSerializer({"email": user.email, "teams": teams}).data)


class Tokens(View):
    @operation("account_list_tokens", "Your tokens", TokenSerializer(many=True))
    def get(self, request: SignedInRequest) -> Response:
        """Tokens are made on the account page only, so that a leaked one cannot make itself an heir."""
        return self.paginated(TokenSerializer(self.page(request.user.api_tokens.all()), many=True))


class Token(View):
    @operation("account_revoke_token", "Revoke a token", None, status=204)
    def delete(self, request: SignedInRequest, id: int) -> Response:
        tokens.revoke(get_object_or_404(request.user.api_tokens, pk=id))
        return Response(status=204)
