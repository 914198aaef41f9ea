"""A run's kinds of error."""

from django.http import HttpResponse, JsonResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request

from leaderboard import access
from leaderboard.api.base import PublicView
from leaderboard.api.schema import operation
from leaderboard.organizing import disclosures
from leaderboard.results import caching
from leaderboard.tables import errors, picking
from leaderboard.tables.analysed import Pending
from leaderboard.tables.board import SETTING_LABELS, Board
from leaderboard.views.results.common import not_ready
from scoring.analysis.errors.kinds import Kind


class LossSerializer(serializers.Serializer[object]):
    gain = serializers.FloatField(help_text="The CoNLL F1 points regained by mending this kind alone.")
    count = serializers.IntegerField(allow_null=True, help_text="Null while gold's statistics are hidden.")
    upos = serializers.DictField(
        child=serializers.IntegerField(), allow_null=True, help_text="`count` by head UPOS, with zeros apart."
    )
    examples = serializers.ListField(
        child=serializers.DictField(), allow_null=True, help_text="Null while gold is secret."
    )


class ExplanationSerializer(serializers.Serializer[object]):
    conll = serializers.FloatField()
    mended = serializers.FloatField(help_text="The CoNLL F1 with every kind mended.")
    errors = serializers.DictField(  # type: ignore[assignment]
        child=LossSerializer(), help_text=f"By kind: {', '.join(Kind)}."
    )
    notes = serializers.ListField(child=serializers.CharField())


class RunExplanationSerializer(ExplanationSerializer):
    run = serializers.IntegerField()
    system = serializers.CharField()
    setting = serializers.CharField()
    signature = serializers.CharField(allow_null=True)
    datasets = serializers.DictField(child=ExplanationSerializer())
    unscored = serializers.DictField(
        child=serializers.CharField(), help_text="The datasets that count 0, each `missing` or `refused`."
    )


class RunErrors(PublicView):
    @operation(
        "leaderboard_errors",
        "A run's errors by kind",
        RunExplanationSerializer,
        waits=True,
        parameters=[
            OpenApiParameter("setting", enum=[*SETTING_LABELS], description="By default the primary one."),
            OpenApiParameter("group", description="One group of datasets alone."),
            OpenApiParameter("dataset", description="One dataset alone."),
        ],
    )
    def get(self, request: Request, task: str, phase: str, run: int) -> HttpResponse:
        """The first request queues the analysis, and the answer is 202 until a worker has made it."""
        found, asked = access.get_phase(request.user, task, phase), request.query_params
        options = {name: asked.get(name, "") for name in ("setting", "group")}
        board = Board.of(found, access.sight(request.user, found), options)
        standing, signed_in = picking.get_run(board, str(run)), request.user.is_authenticated
        try:
            explained = errors.of_run(board, standing, asked.get("dataset", ""), signed_in=signed_in)
        except Pending as pending:
            return not_ready(JsonResponse({"detail": str(pending), "code": "pending"}, status=202))
        disclosures.quoted(request.user, found, explained.quoted)
        return caching.conditional(request._request, JsonResponse(explained.as_dict()))
