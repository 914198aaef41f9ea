"""Rewriting the counted answers that the first scorer stored as they were sent, for `outputs.zip`."""

from leaderboard.access import ORGANIZER
from leaderboard.exports import outputs
from leaderboard.models import Phase
from leaderboard.results import recording
from leaderboard.storage import corpora
from leaderboard.tables.board import Board
from submissions.queue import processes
from submissions.queue.leases import Lease


def run(lease: Lease) -> None:
    """Each file is noted when it is done, so a job that runs out of time leaves less for the next."""
    if not (phase := Phase.objects.filter(pk=lease.job.arguments["phase"]).first()):
        return
    track = phase.task.tracks.filter(pk=lease.job.arguments["track"]).first()
    for result, dataset in outputs.kept_as_sent(Board(phase, ORGANIZER, phase.task.primary, track)):
        child = processes.child(sorted(result.signed["gold"]).index(dataset))
        stored = recording.stored_answers(result)[dataset]
        [digest] = lease.wait([child.later(child.call, corpora.store_normal_form, stored)])
        with lease.held():
            result.datasets.filter(dataset=dataset).update(normal_answer=digest)
