"""What each kind of job does. Each writes its outcome and ends its job in one leased transaction."""

import logging

from django.db import transaction
from django.utils import timezone

from leaderboard import audit, mail
from leaderboard.models import Analysis, Result, Run
from leaderboard.results import recording
from leaderboard.storage import corpora
from submissions.jobs import pipeline
from submissions.jobs.traits import traits_of
from submissions.models import Job, Submission
from submissions.queue import processes
from submissions.queue.leases import Hopeless, Lease
from submissions.verdicts import Report, State, storable

logger = logging.getLogger(__name__)
Status = Submission.Status


def run(lease: Lease) -> None:
    {Job.Kind.UPLOAD: _upload, Job.Kind.RESCORE: _rescore, Job.Kind.ANALYSE: _analyse}[
        Job.Kind(lease.job.kind)
    ](lease)


def put_back(job: Job) -> None:
    if job.kind == Job.Kind.UPLOAD:
        Submission.objects.filter(pk=job.submission_id).update(status=Status.QUEUED, report_data={})


def fail(job: Job, cause: str) -> None:
    # Read afresh: the job's own copy may point to a run that was rolled back.
    submission = Submission.objects.get(pk=job.submission_id)
    if job.kind == Job.Kind.UPLOAD:
        reason = (
            f"{cause}. That is our fault: the upload is kept, no attempt was used, and the organizers know."
        )
        _finish(submission, Status.FAILED, Report(), reason)
    elif job.kind == Job.Kind.ANALYSE:
        _finish_analysis(job, Analysis.Status.FAILED, {})
    summary = f"The {job.kind} job of {str(submission).lower()} failed. {cause}."
    audit.record(submission.phase.task, None, "failure", summary)
    mail.to_organizers(submission.phase.task, "A job failed", summary, path=submission.get_absolute_url())


def rejection(report: Report, *, partial: bool) -> str:
    """Why an upload cannot be scored, or "" if it can."""
    if report.problems:
        return report.problems[0].message
    if not report.verdicts:
        return "The phase has no datasets."
    if all(verdict.blind for verdict in report.verdicts) and not partial:
        return "These files are the blind input, with no annotation. Upload your system's output."
    failing = [verdict for verdict in report.verdicts if verdict.state is not State.ACCEPTED]
    if not failing or (partial and len(failing) < len(report.verdicts)):
        return ""
    names = ", ".join(f"{verdict.dataset} ({verdict.state})" for verdict in failing)
    return f"{len(failing)} of {len(report.verdicts)} datasets cannot be scored: {names}."


def _upload(lease: Lease) -> None:
    submission = lease.job.submission

    def show(report: Report) -> None:
        with lease.held():
            Submission.objects.filter(pk=submission.pk).update(
                status=Status.RUNNING, report_data=report.to_json()
            )

    show(Report())
    outcome = pipeline.process(submission, lease, progress=show)
    reason = rejection(outcome.report, partial=submission.partial)
    with lease.held(status=Job.Status.DONE):
        if reason:
            _finish(submission, Status.REJECTED, outcome.report, reason)
        elif submission.system is None:
            _finish(submission, Status.CHECKED, outcome.report)
        else:
            submission.run = Run.objects.create(
                phase=submission.phase, system=submission.system, submitted_at=submission.received_at
            )
            recording.make_current(_add_result(submission.run, submission, outcome))
            _finish(submission, Status.SCORED, outcome.report)


def _finish(submission: Submission, status: Submission.Status, report: Report, reason: str = "") -> None:
    submission.status, submission.reason = status, storable(reason)
    submission.report_data, submission.finished_at = report.to_json(), timezone.now()
    submission.save(update_fields=["status", "reason", "report_data", "finished_at", "run"])
    transaction.on_commit(lambda: logger.info("submission=%s %s", submission.pk, status))
    if submission.team and not submission.is_check:
        body = (
            f"{submission.file_name} for “{submission.system}” in {submission.phase.name}: {status}. {reason}"
        )
        mail.to_team(submission.team, f"{submission}: {status}", body, path=submission.get_absolute_url())


def _add_result(run: Run, submission: Submission, outcome: pipeline.Outcome) -> Result:
    unscored = {
        name: outcome.report.unscored.get(name, State.REFUSED.value)
        for name in outcome.signature.gold
        if name not in outcome.scored
    }
    return recording.add_result(
        run,
        outcome.signature,
        outcome.scored,
        unscored=unscored,
        heads_moved=submission.move_heads,
        traits=traits_of(outcome.report),
    )


def _rescore(lease: Lease) -> None:
    submission = lease.job.submission
    assert submission.run
    outcome = pipeline.process(submission, lease)
    if outcome.report.problems:
        # It was read once, so a limit has been lowered since. That must not turn its scores to zeros.
        raise Hopeless(f"The upload is now refused: {outcome.report.problems[0].message.rstrip('.')}")
    with lease.held(status=Job.Status.DONE, report_data=outcome.report.to_json()):
        Job.objects.filter(pk=lease.job.pk).update(result=_add_result(submission.run, submission, outcome))


def _analyse(lease: Lease) -> None:
    result = lease.job.result
    assert result
    answers = recording.stored_answers(result)
    pending = {}
    for number, name in enumerate(sorted(result.signed["gold"])):
        if name in answers:
            child = processes.child(number)
            pending[name] = child.later(child.call, corpora.analyse_answer, answers[name])
    list(lease.wait(pending.values()))
    with lease.held(status=Job.Status.DONE):
        _finish_analysis(
            lease.job, Analysis.Status.READY, {n: future.result() for n, future in pending.items()}
        )


def _finish_analysis(job: Job, status: Analysis.Status, datasets: dict[str, object]) -> None:
    Analysis.objects.update_or_create(result=job.result, defaults={"status": status, "datasets": datasets})
