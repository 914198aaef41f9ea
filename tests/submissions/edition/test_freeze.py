"""Publication holds against requests that began before it, and so read the phase as unpublished."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from leaderboard.errors import Conflict
from leaderboard.models import Phase
from leaderboard.organizing.gold import changes
from leaderboard.results import runs
from submissions import intake
from submissions.edition import deleting, publishing, rescoring
from submissions.models import Submission
from submissions.queue import worker
from tests.callers import add_row
from tests.cast import answers, upload_of, zipped
from tests.racing import error_of_waiting


def publish_behind_its_back(phase):
    Phase.objects.filter(pk=phase.pk).update(published_at=timezone.now())


@pytest.mark.parametrize("act", ["submit", "retry", "choose", "switch", "delete figures"])
def test_an_act_that_publication_overtook_is_refused(cast, act):
    phase = cast.blind
    phase.counted = "chosen"
    phase.save()
    failed = intake.submit(phase, cast.alice, upload_of(phase, b"zip"))
    Submission.objects.update(status="failed")
    add_row(phase, None, "Famous", 70.0, citation="A paper")
    run, started = phase.runs.get(), phase.rescorings.create()
    publish_behind_its_back(phase)
    acts = {
        "submit": lambda: intake.submit(phase, cast.alice, upload_of(phase, b"zip")),
        "retry": lambda: intake.retry(failed, actor=cast.organizer),
        "choose": lambda: runs.choose(run),
        "switch": lambda: rescoring.apply(started, actor=cast.organizer),
        "delete figures": lambda: deleting.delete_system(run.system, actor=cast.organizer),
    }
    with pytest.raises(Conflict, match="frozen"):
        acts[act]()


def test_gold_that_was_being_checked_at_publication_is_not_stored(cast):
    before = list(cast.blind.datasets.values())
    changes.upload_gold(cast.blind, ContentFile(zipped(answers()), "gold.zip"), actor=cast.organizer)
    publish_behind_its_back(cast.blind)
    worker.drain()
    assert "frozen" in cast.blind.data_changes.get().outcome
    assert list(cast.blind.datasets.values()) == before


def test_publication_waits_for_an_upload_that_is_arriving(live_cast):
    phase = live_cast.blind
    phase.closes = timezone.now() - timedelta(seconds=5)
    phase.save()
    error = error_of_waiting(
        lambda: publishing.publish(phase, actor=None),
        behind=lambda: intake.submit(phase, live_cast.alice, upload_of(phase, b"zip"), at=phase.closes),
    )
    assert "still being scored" in str(error)
