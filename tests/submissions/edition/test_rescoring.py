from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard import access
from leaderboard.access import ORGANIZER
from leaderboard.errors import Conflict, NotAllowed
from leaderboard.models import Run
from leaderboard.results import ranking, recording, runs
from leaderboard.storage import datasets
from submissions import intake
from submissions.edition import publishing, rescoring
from submissions.queue import worker
from submissions.rules import deadlines
from tests.cast import GOLD, answers, converted, scored, upload_of
from tests.desk import Desk


def correct_gold(phase, members):
    for name, gold in members.items():
        datasets.store_dataset(phase, name, gold=gold, public_input=converted(GOLD[name], blind=True))


def order(phase, sight=ORGANIZER):
    return [row.system.name for row in ranking.standings(phase, sight)]


def close(phase):
    phase.closes = timezone.now() - timedelta(seconds=2)
    phase.save()


@pytest.fixture
def phase(cast):
    scored(cast.blind, cast.alice, GOLD, system="old gold")
    scored(cast.blind, cast.bob, answers(0.6), system="new gold")
    return cast.blind


def test_rescoring_previews_then_switches_at_once_and_keeps_old_results(phase):
    with pytest.raises(Conflict, match="No result"):
        rescoring.start(phase, actor=None)
    correct_gold(phase, answers(0.6))
    assert recording.stale_runs(phase).count() == 2
    started = rescoring.start(phase, actor=None)
    worker.work_once()
    with pytest.raises(Conflict, match="1 of 2 runs"):
        rescoring.apply(started, actor=None)
    worker.drain()
    changes = [(c.after.system.name, c.before.rank, c.after.rank) for c in rescoring.preview(started)]
    assert changes == [("new gold", 2, 1), ("old gold", 1, 2)]
    assert order(phase) == ["old gold", "new gold"]
    rescoring.apply(started, actor=None)
    assert order(phase) == ["new gold", "old gold"]
    assert not recording.stale_runs(phase).exists()
    assert [run.results.count() for run in phase.runs.all()] == [2, 2]


def test_the_preview_names_the_datasets_that_changed(cast, phase):
    correct_gold(phase, {name: gold for name, gold in answers(0.6).items() if name.startswith("en_")})
    phase.datasets.filter(name="cs_demo").delete()
    changed = [(each.name, each.how, each.results) for each in rescoring.changed_datasets(phase)]
    assert changed == [("cs_demo", "removed", 2), ("en_demo", "other gold", 2)]
    rescoring.start(phase, actor=None)
    worker.drain()
    page = Desk(cast.organizer).read(phase, "rescore")
    assert "<strong>en_demo</strong>: other gold" in page and "en_demo: 100.00 → " in page
    assert "es_demo" not in page


def test_a_new_scorer_version_makes_results_stale(phase, monkeypatch):
    monkeypatch.setattr(recording, "SCORER_VERSION", "next")
    assert recording.stale_runs(phase).count() == 2


def test_a_rescoring_overtaken_by_another_correction_switches_nothing(phase):
    correct_gold(phase, answers(0.6))
    started = rescoring.start(phase, actor=None)
    worker.drain()
    correct_gold(phase, answers(0.7))
    with pytest.raises(Conflict, match="changed during"):
        rescoring.apply(started, actor=None)
    assert order(phase) == ["old gold", "new gold"]


def test_publication_waits_for_deadlines_the_queue_and_fresh_results(cast, phase):
    intake.submit(phase, cast.alice, upload_of(phase))
    with pytest.raises(Conflict, match="takes uploads until"):
        publishing.publish(phase, actor=None)
    close(phase)
    deadlines.extend(phase, timezone.now() + timedelta(hours=1), team=cast.ours, actor=None, reason="Late")
    with pytest.raises(Conflict, match=r"takes uploads until .* from “Ours”"):
        publishing.publish(phase, actor=None)
    deadlines.revoke(phase, cast.ours, actor=None, reason="Done")
    with pytest.raises(Conflict, match="still being scored"):
        publishing.publish(phase, actor=None)
    worker.drain()
    correct_gold(phase, answers(0.6))
    with pytest.raises(Conflict, match="stale"):
        publishing.publish(phase, actor=None)


def test_published_results_are_public_and_frozen_until_unpublished(cast, phase):
    close(phase)
    publishing.publish(phase, actor=cast.organizer)
    phase.refresh_from_db()
    assert order(phase, access.sight(cast.stranger, phase)) == ["old gold", "new gold"]
    with pytest.raises(NotAllowed, match="final"):
        intake.submit(phase, cast.alice, upload_of(phase), at=phase.opens)
    with pytest.raises(Conflict, match="frozen"):
        runs.set_standing(phase.runs.first(), Run.Standing.DISQUALIFIED)
    with pytest.raises(Conflict, match="frozen"):
        rescoring.start(phase, actor=cast.organizer)
    publishing.unpublish(phase, actor=cast.organizer, reason="A gold error")
    assert order(phase, access.sight(cast.stranger, phase)) == []
    assert list(cast.task.audit_entries.values_list("action", flat=True)) == ["unpublish", "publish"]
