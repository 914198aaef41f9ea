from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from leaderboard import access
from leaderboard.admin.links import page_of
from leaderboard.models import Dataset, Phase, Result, Run, System, Task, Team, Track
from submissions.models import Submission
from tests.cast import GOLD, answers, scored
from tests.desk import last_act, zip_of


def figures():
    return SimpleUploadedFile("main.csv", b"system,head\nFamous,75.84\n")


def close(phase):
    Phase.objects.filter(pk=phase.pk).update(closes=timezone.now() - timedelta(seconds=5))


@pytest.fixture
def published(cast, desk):
    submission = scored(cast.blind, cast.alice)
    close(cast.blind)
    desk.do(cast.blind, "publish")
    return submission


def test_a_post_evaluation_phase_follows_publication_only(cast, desk):
    scored(cast.blind, cast.alice)
    assert "takes uploads until" in desk.refused(cast.blind, "publish")
    close(cast.blind)
    assert "Next:</strong> The phase has closed" in desk.read(cast.blind)
    assert "Publish Eval first" in desk.refused(cast.blind, "post-evaluation", name="Post", slug="post")
    desk.do(cast.blind, "publish")
    desk.do(cast.blind, "post-evaluation", name="Post", slug="post")
    post = cast.task.phases.get(slug="post")
    assert access.sight(cast.stranger, post) == access.Sight(all_scores=True, data=True, gold=False)
    assert scored(post, cast.bob, GOLD).run.result.scores["head"]["conll"] == pytest.approx(100)
    assert cast.blind.runs.count() == 1
    desk.do(cast.task, "clone", title="Next", slug="next", with_data="on")
    assert {phase.slug for phase in Phase.objects.filter(task__slug="next")} == {"dev", "eval"}


def test_nothing_in_the_admin_changes_published_results(cast, operator, published):
    def state():
        models = (Phase, Dataset, Run, Result, System, Team, Track, Submission)
        return [list(m.objects.values()) for m in models], list(Task.objects.values("slug", "primary"))

    before, phase, system, llm = state(), cast.blind, published.system, cast.task.tracks.first()
    assert operator.edit(phase, name="X", datasets__0__label="X").status_code == 302
    assert operator.edit(published, note="X").status_code == 403
    assert operator.edit(cast.ours, name="X").status_code == 302
    assert operator.edit(system, name="X", track=llm.pk, kind="baseline").status_code == 302
    assert operator.edit(cast.task, tracks__1__DELETE="on").status_code == 200
    changes = {"tracks__1__name": "X", "tracks__1__slug": "x", "tracks__1__dashed": "on"}
    assert operator.edit(cast.task, slug="x", primary="exact", **changes).status_code == 302
    for row, step, data in (
        (phase, "gold", {"file": zip_of(answers())}),
        (phase, "prepare", {}),
        (phase, "import-published", {"file": figures(), "citation": "A paper"}),
        (phase, "remove-dataset", {"dataset": phase.datasets.first().pk}),
        (phase, "run-baseline", {}),
        (phase, "upload-baseline", {"file": zip_of(GOLD), "system": "X", "track": llm.pk}),
        (phase, "extend", {"closes_0": "2098-01-01T00:00"}),
        (phase, "rescore", {"start": ""}),
        (phase, "discard", {}),
        (published, "disqualify", {}),
        (system, "move", {"track": llm.pk}),
        (cast.task, "discard", {"confirmation": "demo"}),
    ):
        assert "published" in operator.refused(row, step, reason="x", **data), step
    for row in (system, cast.ours):
        assert "stays" in operator.refused(row, "discard", reason="x")
    for row in (cast.task, phase, system, cast.ours, published, last_act(cast.task)):
        assert operator.client.post(page_of(row, "delete"), {"post": "yes"}).status_code == 403
    assert operator.edit(last_act(cast.task), summary="X").status_code == 403
    assert state() == before


def test_an_operator_deletes_a_trial_task_whole_and_an_organizer_only_an_empty_one(
    cast, desk, operator, published
):
    assert "only the site's operator" in desk.refused(cast.task, "discard", confirmation="demo")
    desk.do(cast.blind, "unpublish", reason="A trial")
    assert "so it stays" in desk.refused(cast.blind, "discard")
    assert "confirmation: " in operator.refused(cast.task, "discard", confirmation="yes")
    desk.do(cast.task, "clone", title="Trial", slug="trial")
    desk.do(Task.objects.get(slug="trial"), "discard", confirmation="trial")
    operator.do(cast.task, "discard", confirmation="demo")
    assert list(Task.objects.all()) == [cast.other_task]
    assert not any(model.objects.exists() for model in (Phase, Submission, Result, Team, System))


def test_an_unused_phase_or_team_can_be_deleted(cast, desk):
    desk.do(cast.dev, "run-baseline")
    desk.do(cast.dev, "discard")
    desk.do(cast.theirs, "discard", reason="Spam")
    assert (cast.task.phases.get(), cast.task.teams.get()) == (cast.blind, cast.ours)


def test_published_figures_are_imported_and_can_be_taken_out_again(cast, desk):
    assert "of 1 system." in desk.do(cast.dev, "import-published", file=figures(), citation="A paper")
    assert cast.dev.runs.get().result.scores["head"]["conll"] == 75.84
    desk.do(System.objects.get(name="Famous"), "discard")
    assert not Run.objects.exists()


def test_publishing_is_not_advised_while_a_team_has_more_time(cast, desk):
    close(cast.blind)
    desk.do(cast.blind, "extend", team=cast.ours.pk, closes_0="2098-01-01T00:00", reason="Outage")
    obstacle = "Eval takes uploads until 2098-01-01 00:00:00 UTC from “Ours”"
    assert f"Next:</strong> {obstacle}" in desk.read(cast.blind)
    assert f"Not yet: {obstacle}" in desk.read(cast.blind, "publish")


def test_a_published_phase_states_its_rules_in_words(cast, desk, published):
    page = desk.read(cast.blind)
    assert "<dt>Gold</dt><dd>For organizers only</dd>" in page and "Empty: no limit" not in page
