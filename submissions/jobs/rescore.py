"""Scoring an upload again. The new result stays on the job until an organizer switches to it."""

from submissions.examining import pipeline
from submissions.models import Job
from submissions.queue.leases import Hopeless, Lease


def run(lease: Lease) -> None:
    submission = lease.job.submission
    assert submission
    outcome = pipeline.process(submission, lease)
    if outcome.report.problems:
        # It was read once, so a limit has been lowered since. That must not turn its scores to zeros.
        raise Hopeless(f"The upload is now refused: {outcome.report.problems[0].message.rstrip('.')}")
    with lease.held(status=Job.Status.DONE, report_data=outcome.report.to_json()):
        Job.objects.filter(pk=lease.job.pk).update(result=pipeline.add_result(submission, outcome))
