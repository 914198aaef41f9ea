"""Submissions as a given reader may see them, for the pages and the API alike."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from leaderboard import access
from leaderboard.access import Bar, Reader, Sight
from leaderboard.models import Result
from leaderboard.results import ranking
from leaderboard.results.signatures import signature_of
from leaderboard.storage import files
from submissions.models import Submission
from submissions.queue.turns import place_in_queue
from submissions.verdicts import Report


@dataclass(frozen=True, slots=True)
class VisibleSubmission:
    submission: Submission
    # None until it is scored, and wherever the phase hides its scores.
    result: Result | None
    score: float | None
    # False also where saying so would give hidden scores away.
    counts: bool
    place_in_queue: int | None
    bar: Bar | None

    @property
    def report(self) -> Report:
        report = self.submission.report
        return (
            report.without_text(f"The message may quote the data. {self.bar.advice}") if self.bar else report
        )

    @property
    def scores_hidden(self) -> bool:
        return self.submission.run_id is not None and self.result is None

    @property
    def signature(self) -> str | None:
        """To cite with `score`."""
        return signature_of(self.result, self.submission.phase.task.primary) if self.result else None


def submissions_of(user: Reader) -> QuerySet[Submission]:
    related = ("phase__task", "team", "track", "system__track", "run__result")
    return Submission.objects.filter(access.uploads_open_to(user)).select_related(*related)


def get_submission(user: Reader, pk: int) -> Submission:
    return get_object_or_404(submissions_of(user), pk=pk)


def seen_by(user: Reader, submissions: Iterable[Submission]) -> list[VisibleSubmission]:
    sights: dict[int, Sight] = {}
    counted: dict[tuple[int, int | None], set[int]] = {}
    seen = []
    for submission in submissions:
        phase, team_id, run = submission.phase, submission.team_id, submission.run
        if phase.pk not in sights:
            sights[phase.pk] = access.sight(user, phase)
        if run and team_id and (phase.pk, team_id) not in counted:
            counted[phase.pk, team_id] = ranking.counted_for_team(phase, sights[phase.pk], team_id)
        result = run.result if run and sights[phase.pk].scores_of(team_id) else None
        seen.append(
            VisibleSubmission(
                submission=submission,
                result=result,
                score=ranking.conll(result, phase.task.primary) if result else None,
                counts=submission.run_id in counted.get((phase.pk, team_id), ()),
                place_in_queue=place_in_queue(submission),
                bar=sights[phase.pk].bar,
            )
        )
    return seen


def get_with_text(user: Reader, pk: int, *, as_sent: bool = False) -> Submission:
    """For serving its files, which hold the corpus's text. People always get back what they sent."""
    submission = get_submission(user, pk)
    if not (as_sent and submission.user_id == user.pk):
        access.check_not_barred(access.sight(user, submission.phase), submission.phase)
    return submission


def restored_conllu(submission: Submission, dataset: str) -> bytes:
    for verdict in submission.report.verdicts:
        if verdict.dataset == dataset and verdict.restored:
            return files.read_text(verdict.restored)
    raise Http404
