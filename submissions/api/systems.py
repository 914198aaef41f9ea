"""A team's systems and their fact sheets."""

from rest_framework import serializers
from rest_framework.response import Response

from leaderboard import access
from leaderboard.api.base import SignedInRequest, View, parsed
from leaderboard.api.schema import operation
from leaderboard.models import System
from leaderboard.participants import fact_sheets, systems
from submissions.api.teams import own_team
from submissions.edition import deleting
from submissions.rules import placing


class SystemSerializer(serializers.Serializer[System | list[System]]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    track = serializers.SlugField(source="track.slug")
    url = serializers.CharField(help_text="Its paper or code.")
    facts = serializers.DictField(child=serializers.CharField(), help_text="By the task's `fact_fields`.")


class NewSystemSerializer(serializers.Serializer[object]):
    name = serializers.CharField(max_length=80)
    track = serializers.CharField(max_length=50)


class DescriptionSerializer(serializers.Serializer[object]):
    name = serializers.CharField(max_length=80, required=False)
    url = serializers.CharField(max_length=500, allow_blank=True, required=False)
    facts = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="The answers to change. An empty one is removed.",
    )


class EditSerializer(DescriptionSerializer):
    seen = DescriptionSerializer(
        required=False, help_text="Values that must still hold. If one does not, the answer is 409 `changed`."
    )


class Systems(View):
    @operation("systems_list", "Your team's systems", SystemSerializer(many=True))
    def get(self, request: SignedInRequest, task: str) -> Response:
        own = own_team(request, task).systems.select_related("track")
        return self.paginated(SystemSerializer(self.page(own), many=True))

    @operation("systems_create", "Add a system", SystemSerializer, status=201, body=NewSystemSerializer)
    def post(self, request: SignedInRequest, task: str) -> Response:
        """If the team has a system of that name in that track, the answer is that system."""
        team, data = own_team(request, task), parsed(NewSystemSerializer, request.data)
        track = systems.get_track(team.task, data["track"])
        system = placing.add_system(team, name=data["name"], track=track)
        return Response(SystemSerializer(system).data, status=201)


class OneSystem(View):
    @operation("systems_read", "A system and its fact sheet", SystemSerializer)
    def get(self, request: SignedInRequest, task: str, id: int) -> Response:
        return Response(SystemSerializer(access.get_own_system(request.user, task, id)).data)

    @operation("systems_describe", "Rename or describe a system", SystemSerializer, body=EditSerializer)
    def patch(self, request: SignedInRequest, task: str, id: int) -> Response:
        system = access.get_own_system(request.user, task, id)
        changes = parsed(EditSerializer, request.data)
        seen = fact_sheets.flat(**changes.pop("seen", {}))
        fact_sheets.edit(system, **changes, seen=seen)
        return Response(SystemSerializer(system).data)

    @operation("systems_delete", "Delete a system that has no runs", None, status=204)
    def delete(self, request: SignedInRequest, task: str, id: int) -> Response:
        deleting.delete_system(access.get_own_system(request.user, task, id), actor=request.user)
        return Response(status=204)
