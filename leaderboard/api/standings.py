"""A phase's leaderboard."""

from django.http import HttpResponse, JsonResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request

from leaderboard import access
from leaderboard.api.base import PublicView
from leaderboard.api.schema import operation
from leaderboard.errors import Invalid
from leaderboard.models import System
from leaderboard.participants import systems
from leaderboard.published import stored
from leaderboard.results import groups, ranking
from leaderboard.results.caching import cached
from leaderboard.results.measurable import check_setting
from leaderboard.results.signatures import signature_of
from scoring.settings import SETTINGS, Setting


class RowSerializer(serializers.Serializer[object]):
    rank = serializers.IntegerField(
        allow_null=True,
        help_text="Ties share a rank. Null for baselines, and while others' scores are hidden.",
    )
    system = serializers.CharField()
    team = serializers.CharField(allow_null=True, help_text="Null for baselines and published figures.")
    track = serializers.SlugField()
    kind = serializers.ChoiceField(System.Kind.values)
    score = serializers.FloatField(allow_null=True, help_text="The macro-averaged CoNLL F1, unrounded.")
    datasets = serializers.DictField(
        child=serializers.FloatField(allow_null=True),
        help_text="Null where published figures have a gap. A dataset in `unscored` has no result: 0.",
    )
    unscored = serializers.DictField(
        child=serializers.CharField(), help_text="The datasets that count 0, each `missing` or `refused`."
    )
    citation = serializers.CharField(allow_null=True, help_text="The source of published figures.")
    other_data = serializers.CharField(
        allow_null=True, help_text="What published figures were scored on, if not on this phase's data."
    )
    derived = serializers.BooleanField(
        help_text="Whether `score` is a mean of published figures, taken here."
    )
    heads_moved = serializers.BooleanField()
    signature = serializers.CharField(
        allow_null=True, help_text="To cite with the scores. Null for published figures."
    )
    submitted_at = serializers.DateTimeField()
    run = serializers.IntegerField(help_text="The id of the run that counts.")


class GroupSerializer(serializers.Serializer[object]):
    slug = serializers.SlugField()
    name = serializers.CharField()
    datasets = serializers.ListField(child=serializers.CharField())


class LeaderboardSerializer(serializers.Serializer[object]):
    rows = RowSerializer(many=True, help_text="Best first. Only the rows whose scores you may see.")
    groups = GroupSerializer(many=True, help_text="The groups of datasets that `group` can name.")


class Leaderboard(PublicView):
    @operation(
        "leaderboard_read",
        "The leaderboard of a phase",
        LeaderboardSerializer,
        parameters=[
            OpenApiParameter("track", description="Rank one track alone."),
            OpenApiParameter(
                "setting", enum=[s.name for s in SETTINGS], description="By default the task's primary one."
            ),
            OpenApiParameter("group", description="Average and rank one of the `groups` of datasets alone."),
        ],
    )
    def get(self, request: Request, task: str, phase: str) -> HttpResponse:
        """Send the `ETag` back as `If-None-Match` to get a 304 while nothing has changed."""
        found = access.get_phase(request.user, task, phase)
        sight = access.sight(request.user, found)
        slug = request.query_params.get("track")
        track = systems.get_track(found.task, slug) if slug else None
        setting = _setting(request.query_params.get("setting") or found.task.primary)
        named = request.query_params.get("group")
        group = groups.get(found, sight, named) if named else None
        check_setting(found, setting)

        def build() -> HttpResponse:
            standings = ranking.standings(found, sight, track=track, setting=setting, group=group)
            rows = [_row(s, setting, primary=setting == found.task.primary) for s in standings]
            known = groups.of_phase(found, sight, list(found.datasets.all())).values()
            return JsonResponse(LeaderboardSerializer({"rows": rows, "groups": known}).data)

        return cached(request._request, found, sight, ("api", slug, setting, named), build)


def _setting(name: str) -> str:
    try:
        # A plus typed into an address arrives as a space.
        return Setting.parse(name.replace(" ", "+")).name
    except ValueError as error:
        raise Invalid(str(error), field="setting") from error


def _row(standing: ranking.Standing, setting: str, *, primary: bool) -> dict[str, object]:
    system, result = standing.system, standing.result
    return {
        "rank": standing.rank,
        "system": system.name,
        "team": system.team.name if system.team else None,
        "track": system.track.slug,
        "kind": system.kind,
        "score": standing.score,
        "datasets": {name: scores.get(setting) for name, scores in sorted(result.conll_by_dataset.items())},
        "unscored": result.unscored,
        "citation": result.citation or None,
        "other_data": result.other_data or None,
        "derived": bool(result.signed.get(stored.AVERAGED)) and primary,
        "heads_moved": result.heads_moved,
        "signature": signature_of(result, setting),
        "submitted_at": standing.run.submitted_at,
        "run": standing.run.pk,
    }
