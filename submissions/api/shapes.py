"""A submission as JSON. All is read from a `VisibleSubmission`, so it holds only what the reader may see."""

from dataclasses import asdict

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from leaderboard.models import Run
from leaderboard.results.signatures import signatures_of
from scoring.metrics import METRICS
from scoring.problems import Problem, Repair, Severity
from submissions.models import Submission
from submissions.verdicts import State
from submissions.visibility import VisibleSubmission

_METRIC = {
    "type": "object",
    "properties": {name: {"type": "number"} for name in ("recall", "precision", "f1")},
}


@extend_schema_field(
    {
        "type": "object",
        "additionalProperties": {
            "type": "object",
            "properties": {"conll": {"type": "number"}, **dict.fromkeys(METRICS, _METRIC)},
        },
    }
)
class ScoresField(serializers.JSONField):
    """Unrounded percentages by setting, as `corefboard score --json` prints them."""


class ProblemSerializer(serializers.Serializer[Problem]):
    severity = serializers.ChoiceField([severity.value for severity in Severity])
    code = serializers.CharField()
    file = serializers.CharField()
    line = serializers.IntegerField(allow_null=True)
    message = serializers.CharField()


class RepairSerializer(serializers.Serializer[Repair]):
    kind = serializers.CharField()
    description = serializers.CharField()
    count = serializers.IntegerField()
    examples = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()), help_text="Pairs: before and after."
    )


class VerdictSerializer(serializers.Serializer[object]):
    state = serializers.ChoiceField([state.value for state in State])
    file = serializers.CharField()
    carried_from = serializers.IntegerField(
        allow_null=True,
        help_text="The earlier submission whose zip has the file. Null for this upload's own.",
    )
    format = serializers.CharField()
    problems = ProblemSerializer(many=True)
    repairs = RepairSerializer(many=True)
    touched = serializers.FloatField(help_text="The share of the words that the cleaner touched, 0 to 1.")
    restored_url = serializers.CharField(allow_null=True, help_text="For plaintext and JSON answers.")
    scores = ScoresField(help_text="Empty unless the dataset is scored and you may see its scores.")


class SubmissionSummarySerializer(serializers.Serializer[VisibleSubmission | list[VisibleSubmission]]):
    id = serializers.IntegerField(source="submission.pk")
    status = serializers.ChoiceField(Submission.Status.values, source="submission.status")
    reason = serializers.CharField(source="submission.reason", help_text="Why it was rejected or failed.")
    place_in_queue = serializers.IntegerField(allow_null=True, help_text="1 is next. Null unless queued.")
    is_check = serializers.BooleanField(source="submission.is_check")
    task = serializers.SlugField(source="submission.phase.task.slug")
    phase = serializers.SlugField(source="submission.phase.slug")
    track = serializers.SerializerMethodField()
    team = serializers.CharField(source="submission.team.name", allow_null=True)
    system = serializers.CharField(source="submission.system.name", allow_null=True)
    file_name = serializers.CharField(source="submission.file_name")
    size = serializers.IntegerField(source="submission.size")
    sha256 = serializers.CharField(source="submission.blob")
    note = serializers.CharField(source="submission.note")
    partial = serializers.BooleanField(source="submission.partial")  # type: ignore[assignment]
    move_heads = serializers.BooleanField(source="submission.move_heads")
    base = serializers.IntegerField(
        source="submission.base", allow_null=True, help_text="The submission that this one builds on."
    )
    received_at = serializers.DateTimeField(source="submission.received_at")
    finished_at = serializers.DateTimeField(source="submission.finished_at", allow_null=True)
    run = serializers.IntegerField(source="submission.run_id", allow_null=True, help_text="Once scored.")
    standing = serializers.ChoiceField(Run.Standing.values, source="submission.run.standing", allow_null=True)
    counts = serializers.BooleanField(
        help_text="Whether it is the system's counted run. False too where that would give a score away."
    )
    scores_hidden = serializers.BooleanField(help_text="It is scored, but the phase hides the scores.")
    score = serializers.FloatField(allow_null=True, help_text="The primary macro-averaged CoNLL F1.")
    signature = serializers.SerializerMethodField(help_text="To cite with `score`.")
    page_url = serializers.CharField(source="submission.get_absolute_url", help_text="Its web page.")

    def get_signature(self, seen: VisibleSubmission) -> str | None:
        return seen.signature

    def get_track(self, seen: VisibleSubmission) -> str:
        # Organizers may have moved the system since the upload.
        return (seen.submission.system or seen.submission).track.slug


class SubmissionSerializer(SubmissionSummarySerializer):
    scores = serializers.SerializerMethodField(help_text="The macro-average. Empty unless you may see it.")
    signatures = serializers.SerializerMethodField(help_text="To cite with `scores`, by setting.")
    without_zero_anaphors = serializers.SerializerMethodField(
        help_text="The datasets whose gold has none. Their `zero` scores mean nothing, and are not averaged."
    )
    datasets = serializers.SerializerMethodField()
    problems = ProblemSerializer(
        source="submission.report.problems", many=True, help_text="About the archive as a whole."
    )
    same_as_base = serializers.BooleanField(
        source="submission.report.same_as_base", help_text="It has a base, and changes none of its files."
    )
    ignored = serializers.ListField(source="submission.report.ignored", child=serializers.CharField())

    @extend_schema_field(ScoresField)
    def get_scores(self, seen: VisibleSubmission) -> object:
        return seen.result.averages if seen.result else {}

    def get_signatures(self, seen: VisibleSubmission) -> dict[str, str]:
        return signatures_of(seen.result) if seen.result else {}

    def get_without_zero_anaphors(self, seen: VisibleSubmission) -> list[str]:
        return list(seen.result.without_zeros) if seen.result else []

    @extend_schema_field(serializers.DictField(child=VerdictSerializer()))
    def get_datasets(self, seen: VisibleSubmission) -> dict[str, object]:
        scores = dict(seen.result.datasets.values_list("dataset", "scores")) if seen.result else {}
        shown: dict[str, object] = {}
        for verdict in seen.report.verdicts:
            name = verdict.dataset
            restored = reverse("api-restored", args=[seen.submission.pk, name]) if verdict.restored else None
            extra = {"restored_url": restored, "scores": scores.get(name, {})}
            shown[name] = VerdictSerializer(asdict(verdict) | extra).data
        return shown
