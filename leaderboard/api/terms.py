"""Reading and accepting a task's terms."""

from rest_framework import serializers
from rest_framework.response import Response

from leaderboard import access
from leaderboard.api.base import SignedInRequest, View, parsed
from leaderboard.api.schema import operation
from leaderboard.models import Task
from leaderboard.participants import terms


class TermsSerializer(serializers.Serializer[object]):
    version = serializers.IntegerField(allow_null=True, help_text="Null if the task has no terms.")
    text = serializers.CharField(help_text="Markdown.")
    accepted_at = serializers.DateTimeField(allow_null=True, help_text="When you accepted this version.")


class AcceptanceSerializer(serializers.Serializer[object]):
    version = serializers.IntegerField(help_text="The version that you have read.")


class Terms(View):
    @operation("team_read_terms", "A task's terms, and whether you accepted them", TermsSerializer)
    def get(self, request: SignedInRequest, task: str) -> Response:
        return _shown(request, access.get_task(request.user, task))

    @operation("team_accept_terms", "Accept a task's terms", TermsSerializer, body=AcceptanceSerializer)
    def post(self, request: SignedInRequest, task: str) -> Response:
        """For yourself, as a member of a team. The answer is 409 if another version is in force."""
        found = access.get_task(request.user, task)
        terms.accept(found, request.user, **parsed(AcceptanceSerializer, request.data))
        return _shown(request, found)


def _shown(request: SignedInRequest, task: Task) -> Response:
    version, accepted = terms.current(task), access.acceptance(request.user, task)
    shown = {
        "version": version and version.number,
        "text": task.terms_text,
        "accepted_at": accepted and accepted.at,
    }
    return Response(TermsSerializer(shown).data)
