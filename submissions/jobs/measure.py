"""Measuring the range of the datasets that lack it."""

from leaderboard.storage import corpora, ranges
from submissions.queue import processes
from submissions.queue.leases import Lease


def is_needed() -> bool:
    return ranges.unmeasured().exists()


def run(lease: Lease) -> None:
    for gold in ranges.golds(ranges.unmeasured()):
        child = processes.child(0)
        pending = child.later(child.call, corpora.measure, gold)
        list(lease.wait([pending]))
        statistics = pending.result()
        with lease.held():
            ranges.note(gold, statistics)
