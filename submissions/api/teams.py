"""Leaving a team."""

from rest_framework.response import Response

from leaderboard.api.base import SignedInRequest, View
from leaderboard.api.schema import operation
from leaderboard.api.teams import own_team
from submissions.edition import deleting


class Leave(View):
    @operation("team_leave", "Leave your team", None, status=204)
    def post(self, request: SignedInRequest, task: str) -> Response:
        """Possible until the team has submitted. The team goes with its last member."""
        deleting.leave_team(own_team(request, task), request.user)
        return Response(status=204)
