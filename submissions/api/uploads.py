"""Uploading to a phase, for a score or for a free check."""

from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from leaderboard import access
from leaderboard.api.base import SignedInRequest, parsed
from leaderboard.api.schema import operation
from leaderboard.models import Phase
from leaderboard.models.teams import one_plain_line
from leaderboard.participants import systems
from leaderboard.times import received_at
from submissions import intake
from submissions.api.shapes import SubmissionSerializer, SubmissionSummarySerializer
from submissions.api.submissions import Listing, shown
from submissions.models import Submission

NO_FILE = "Expected a whole file with a name in UTF-8, as `curl -F file=@answers.zip` sends it."
KEY = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description="Up to 100 characters of your choice. A retry with the same key gets the first answer.",
)


class CheckSerializer(serializers.Serializer[object]):
    # The worker, not this parser, turns away what is no zip: so the upload is kept, with its reason.
    file = serializers.FileField(
        allow_empty_file=True,
        help_text="A zip with one answer file a dataset.",
        error_messages={"required": NO_FILE, "invalid": NO_FILE},
    )
    track = serializers.CharField(max_length=50, help_text="The track's slug.")
    partial = serializers.BooleanField(  # type: ignore[assignment]
        default=False, help_text="Score it even if datasets are missing or refused. Those count 0."
    )
    move_heads = serializers.BooleanField(default=False, help_text="Derive heads from the input's trees.")
    note = serializers.CharField(max_length=200, allow_blank=True, default="")
    base = serializers.IntegerField(
        min_value=1,
        allow_null=True,
        default=None,
        help_text="The id of your team's scored submission to this phase and track. "
        "Its files stand in for the datasets that the zip lacks.",
    )


class UploadSerializer(CheckSerializer):
    system = serializers.CharField(max_length=80, help_text="The system's name. It is created on first use.")

    def validate_system(self, name: str) -> str:
        # Among the field's validators it would enter the schema as a pattern, with its sense reversed.
        one_plain_line(name)
        return name


class Submissions(Listing):
    parser_classes = [MultiPartParser]

    @operation(
        "submissions_list_phase", "Your submissions to a phase", SubmissionSummarySerializer(many=True)
    )
    def get(self, request: SignedInRequest, task: str, phase: str) -> Response:
        return self.listed(phase=access.get_phase(request.user, task, phase), is_check=False)

    @operation(
        "submissions_create",
        "Submit a zip of answers",
        SubmissionSerializer,
        status=201,
        body=UploadSerializer,
        parameters=[KEY],
    )
    def post(self, request: SignedInRequest, task: str, phase: str) -> Response:
        """It is scored in the background: read it again until its status is neither queued nor running."""
        found = access.get_phase(request.user, task, phase)
        upload = _upload(request, found, UploadSerializer)
        return _receipt(request, intake.submit(found, request.user, upload, at=received_at(request)))


class Checks(Listing):
    parser_classes = [MultiPartParser]

    @operation("submissions_list_checks", "Your checks in a phase", SubmissionSummarySerializer(many=True))
    def get(self, request: SignedInRequest, task: str, phase: str) -> Response:
        return self.listed(phase=access.get_phase(request.user, task, phase), is_check=True)

    @operation(
        "submissions_check",
        "Check a zip without submitting it",
        SubmissionSerializer,
        status=201,
        body=CheckSerializer,
        parameters=[KEY],
    )
    def post(self, request: SignedInRequest, task: str, phase: str) -> Response:
        """It uses no attempt and has no score. Read it as a submission: it ends `checked` or `rejected`."""
        found = access.get_phase(request.user, task, phase)
        return _receipt(request, intake.check(found, request.user, _upload(request, found, CheckSerializer)))


def _upload(request: SignedInRequest, phase: Phase, shape: type[CheckSerializer]) -> intake.Upload:
    data = parsed(shape, request.data)
    data["track"] = systems.get_track(phase.task, data["track"])
    return intake.Upload(**data, idempotency_key=request.headers.get("Idempotency-Key", ""))


def _receipt(request: SignedInRequest, submission: Submission) -> Response:
    location = reverse("api-submission", args=[submission.pk])
    return Response(shown(request, submission), status=201, headers={"Location": location})
