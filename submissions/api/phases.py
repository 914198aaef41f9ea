"""A phase as one reader finds it: its rules, data and deadline, and the attempts left."""

from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from leaderboard import access
from leaderboard.api.base import PublicView, SignedInRequest, View
from leaderboard.api.schema import operation
from leaderboard.errors import NotAllowed
from leaderboard.models import Dataset, Download, Phase, Team
from leaderboard.participants import teams
from scoring.settings import ALLOWED_SETTINGS, Rules
from submissions.rules import deadlines, quotas


@dataclass(frozen=True, slots=True)
class SeenPhase:
    phase: Phase
    state: str
    deadline: datetime | None
    takes_uploads: bool
    datasets: list[Dataset]
    downloads: list[Download]
    rules: Rules
    restricted_downloads: list[Download]
    data_refusal: NotAllowed | None

    @property
    def settings(self) -> list[str]:
        return [setting.name for setting in ALLOWED_SETTINGS[self.rules]]


class DatasetSerializer(serializers.ModelSerializer[Dataset]):
    class Meta:
        model = Dataset
        fields = ["name", "label", "language", "licence", "citation"]


class DataRefusalSerializer(serializers.Serializer[NotAllowed]):
    code = serializers.CharField(help_text=f"One of {', '.join(f'`{bar}`' for bar in access.Bar)}.")
    detail = serializers.CharField(source="message")
    page_url = serializers.CharField(source="page")


class ListedDownloadSerializer(serializers.Serializer[Download]):
    slug = serializers.SlugField()
    title = serializers.CharField()
    file_name = serializers.CharField()
    size = serializers.IntegerField()


class DownloadSerializer(ListedDownloadSerializer):
    sha256 = serializers.CharField(source="blob")
    url = serializers.SerializerMethodField()

    def get_url(self, download: Download) -> str:
        return reverse("api-download", args=[download.phase.task.slug, download.phase.slug, download.slug])


class PhaseSerializer(serializers.Serializer[SeenPhase | list[SeenPhase]]):
    slug = serializers.SlugField(source="phase.slug")
    name = serializers.CharField(source="phase.name")
    state = serializers.ChoiceField(["upcoming", "open", "closed", "published"], help_text="For your team.")
    opens = serializers.DateTimeField(source="phase.opens")
    closes = serializers.DateTimeField(source="phase.closes", allow_null=True)
    deadline = serializers.DateTimeField(allow_null=True, help_text="`closes`, or your team's extension.")
    takes_uploads = serializers.BooleanField(help_text="Whether it is open to your team now.")
    visibility = serializers.ChoiceField(Phase.Visibility.values, source="phase.present_visibility")
    counted = serializers.ChoiceField(Phase.Counted.values, source="phase.counted")
    max_daily = serializers.IntegerField(source="phase.max_daily", allow_null=True)
    max_total = serializers.IntegerField(source="phase.max_total", allow_null=True)
    quota_scope = serializers.ChoiceField(Phase.QuotaScope.values, source="phase.quota_scope")
    datasets = DatasetSerializer(many=True, help_text="Empty until the phase opens.")
    downloads = DownloadSerializer(many=True, help_text="Those that you may fetch now.")
    data_access = serializers.ChoiceField(Phase.DataAccess.values, source="phase.present_access")
    data_refusal = DataRefusalSerializer(
        allow_null=True, help_text="Why you do not get the data. Null if you do."
    )
    restricted_downloads = ListedDownloadSerializer(many=True, help_text="Those that it keeps from you.")
    post_evaluation_of = serializers.SlugField(
        source="phase.source.slug", allow_null=True, help_text="The phase whose data it has."
    )
    rules = serializers.CharField(
        help_text="The reference scorer that gold's format selects: `corefud-1.2` or `conll-8.01`."
    )
    settings = serializers.ListField(child=serializers.CharField(), help_text="Those that gold allows.")


class QuotaSerializer(serializers.Serializer[list[quotas.Quota]]):
    track = serializers.SlugField(source="track.slug")
    system = serializers.CharField(source="system.name", allow_null=True, help_text="If counted per system.")
    left = serializers.IntegerField(allow_null=True, help_text="Attempts you can use now. Null: no limit.")
    left_today = serializers.IntegerField(allow_null=True)
    left_in_total = serializers.IntegerField(allow_null=True)
    granted_left = serializers.IntegerField(help_text="Extra attempts, shared by the whole team.")
    next_free_at = serializers.DateTimeField(allow_null=True)


class Phases(PublicView):
    @operation("tasks_list_phases", "A task's phases, in the order of opening", PhaseSerializer(many=True))
    def get(self, request: Request, task: str) -> Response:
        found = access.get_task(request.user, task)
        team = access.team_of(request.user, found)
        phases = self.page(found.phases.prefetch_related("datasets", "downloads"))
        return self.paginated(PhaseSerializer([_seen(request, phase, team) for phase in phases], many=True))


class OnePhase(PublicView):
    @operation("tasks_read_phase", "A phase, its deadline, datasets and downloads", PhaseSerializer)
    def get(self, request: Request, task: str, phase: str) -> Response:
        found = access.get_phase(request.user, task, phase)
        return Response(PhaseSerializer(_seen(request, found, access.team_of(request.user, found.task))).data)


class Quotas(View):
    @operation("submissions_list_quotas", "The attempts your team has left", QuotaSerializer(many=True))
    def get(self, request: SignedInRequest, task: str, phase: str) -> Response:
        """One entry a track, or one a system, as the phase's `quota_scope` says."""
        found = access.get_phase(request.user, task, phase)
        left = quotas.quotas(found, teams.require_team(request.user, found.task))
        return self.paginated(QuotaSerializer(self.page(left), many=True))


def _seen(request: Request, phase: Phase, team: Team | None) -> SeenPhase:
    sight = access.sight(request.user, phase)
    timing = access.timing(team, phase)
    return SeenPhase(
        phase=phase,
        state=timing.state,
        deadline=timing.closes,
        takes_uploads=team is not None and not deadlines.why_closed(phase, team),
        datasets=list(phase.datasets.all()) if sight.data else [],
        downloads=[download for download in phase.downloads.all() if sight.allows(download)],
        rules=phase.rules,
        restricted_downloads=[each for each in phase.downloads.all() if sight.bar and sight.lists(each)],
        data_refusal=sight.bar.refusal(phase.task) if sight.bar else None,
    )
