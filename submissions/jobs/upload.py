"""Examining a new upload, and scoring it unless it is a check."""

import logging

from django.db import transaction
from django.utils import timezone

from leaderboard import mail
from leaderboard.models import Phase, Run
from leaderboard.results import recording
from submissions.examining import pipeline
from submissions.models import Job, Submission
from submissions.queue.leases import Lease
from submissions.rules import gravity, placing
from submissions.verdicts import Report, State, storable

logger = logging.getLogger(__name__)
Status = Submission.Status


def run(lease: Lease) -> None:
    submission = lease.job.submission
    assert submission

    def show(report: Report) -> None:
        with lease.held():
            Submission.objects.filter(pk=submission.pk).update(
                status=Status.RUNNING, report_data=report.to_json()
            )

    show(Report())
    outcome = pipeline.process(submission, lease, progress=show)
    # Read afresh: the limits may have changed while it was examined.
    phase = Phase.objects.get(pk=submission.phase_id)
    reason = _rejection(outcome.report, partial=submission.partial)
    if not reason and submission.team and gravity.has_limited_attempts(phase):
        reason = gravity.why_zero(outcome.report, phase)
    if not reason and submission.asks_first and (grave := gravity.grave_warnings(outcome.report, phase)):
        submission.held, reason = True, " ".join(["This upload has grave warnings.", *grave])
    with lease.held(status=Job.Status.DONE):
        if reason:
            _finish(submission, Status.REJECTED, outcome.report, reason)
            placing.give_back(submission)
        elif submission.system is None:
            _finish(submission, Status.CHECKED, outcome.report)
        else:
            submission.run = Run.objects.create(
                phase=submission.phase, system=submission.system, submitted_at=submission.received_at
            )
            recording.make_current(pipeline.add_result(submission, outcome))
            _finish(submission, Status.SCORED, outcome.report)


def put_back(job: Job) -> None:
    Submission.objects.filter(jobs=job).update(status=Status.QUEUED, report_data={})


def failed(job: Job, cause: str) -> None:
    reason = f"{cause}. That is our fault: the upload is kept, no attempt was used, and the organizers know."
    # Read afresh: the job's own copy may point to a run that was rolled back.
    _finish(Submission.objects.get(jobs=job), Status.FAILED, Report(), reason)


def _rejection(report: Report, *, partial: bool) -> str:
    """Why an upload cannot be scored, or "" if it can."""
    if report.problems:
        return report.problems[0].message
    if not report.verdicts:
        return "The phase has no datasets."
    if report.origins and None not in report.origins:
        return "The zip has no file for any dataset, so it adds nothing to its base. Check the files' names."
    if all(verdict.blind for verdict in report.verdicts) and not partial:
        return "These files are the blind input, with no annotation. Upload your system's output."
    failing = [verdict for verdict in report.verdicts if verdict.state is not State.ACCEPTED]
    if not failing or (partial and len(failing) < len(report.verdicts)):
        return ""
    names = ", ".join(f"{verdict.dataset} ({verdict.state})" for verdict in failing)
    return f"{len(failing)} of {len(report.verdicts)} datasets cannot be scored: {names}."


def _finish(submission: Submission, status: Submission.Status, report: Report, reason: str = "") -> None:
    submission.status, submission.reason = status, storable(reason)
    submission.report_data, submission.finished_at = report.to_json(), timezone.now()
    submission.save(update_fields=["status", "reason", "report_data", "finished_at", "run", "held"])
    transaction.on_commit(lambda: logger.info("submission=%s %s", submission.pk, status))
    if submission.team and not submission.is_check:
        state = "waiting for your answer" if submission.held else str(status)
        body = (
            f"{submission.file_name} for “{submission.system}” in {submission.phase.name}: {state}. {reason}"
        )
        if submission.held:
            body += " It is not scored until you press “Submit it anyway” on its page."
        mail.to_team(submission.team, f"{submission}: {state}", body, path=submission.get_absolute_url())
