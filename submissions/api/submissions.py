"""Reading submissions, fetching their files, and choosing the one that counts."""

from django.http import FileResponse
from rest_framework import serializers
from rest_framework.response import Response

from leaderboard.api.base import SignedInRequest, View, parsed
from leaderboard.api.schema import FILE, operation
from leaderboard.storage import files
from leaderboard.views.responses import attachment
from submissions import visibility
from submissions.api.shapes import SubmissionSerializer, SubmissionSummarySerializer
from submissions.models import Submission
from submissions.rules import counted_run


class FilterSerializer(serializers.Serializer[object]):
    task = serializers.CharField(source="phase__task__slug", required=False)
    phase = serializers.CharField(source="phase__slug", required=False)
    status = serializers.ChoiceField(Submission.Status.values, required=False)


class Listing(View):
    def listed(self, **wanted: object) -> Response:
        submissions = visibility.submissions_of(self.request.user).filter(**wanted)
        seen = visibility.seen_by(self.request.user, self.page(submissions))
        return self.paginated(SubmissionSummarySerializer(seen, many=True))


class AllSubmissions(Listing):
    @operation(
        "submissions_list",
        "Your teams' submissions, newest first",
        SubmissionSummarySerializer(many=True),
        parameters=[FilterSerializer],
    )
    def get(self, request: SignedInRequest) -> Response:
        """An organizer gets every team's. Checks are listed by phase."""
        return self.listed(is_check=False, **parsed(FilterSerializer, request.query_params))


class OneSubmission(View):
    @operation("submissions_read", "A submission or a check, with verdicts and scores", SubmissionSerializer)
    def get(self, request: SignedInRequest, id: int) -> Response:
        return Response(shown(request, visibility.get_submission(request.user, id)))


class Original(View):
    @operation("submissions_download", "The upload as it was received", FILE)
    def get(self, request: SignedInRequest, id: int) -> FileResponse:
        submission = visibility.get_with_text(request.user, id, as_sent=True)
        return attachment(files.open_blob(submission.blob), submission.file_name)


class Restored(View):
    @operation("submissions_download_restored", "The CoNLL-U restored from plaintext or JSON", FILE)
    def get(self, request: SignedInRequest, id: int, dataset: str) -> FileResponse:
        submission = visibility.get_with_text(request.user, id)
        return attachment(visibility.restored_conllu(submission, dataset), f"{dataset}.conllu")


class Choose(View):
    @operation("submissions_choose", "Make this run count for its system", SubmissionSerializer)
    def post(self, request: SignedInRequest, id: int) -> Response:
        """Only in a phase whose `counted` is `chosen`, and until your deadline."""
        submission = visibility.get_submission(request.user, id)
        counted_run.choose(submission, actor=request.user)
        return Response(shown(request, submission))


def shown(request: SignedInRequest, submission: Submission) -> object:
    (seen,) = visibility.seen_by(request.user, [submission])
    return SubmissionSerializer(seen).data
