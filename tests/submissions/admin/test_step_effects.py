"""A step that gives a secret away or loses work says so first, as the same edit in a form does."""

from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard.models import Phase
from leaderboard.organizing import post_evaluation, tasks
from submissions import intake
from submissions.edition import publishing
from submissions.models import Submission
from submissions.rules import deadlines
from tests.cast import upload_of
from tests.desk import text_of

LATER = {"closes_0": "2098-01-01T00:00:00", "reason": "An outage"}


def closed(phase, **rules):
    Phase.objects.filter(pk=phase.pk).update(closes=timezone.now() - timedelta(days=1), **rules)
    phase.refresh_from_db()
    return phase


def unpublished_after_post_evaluation(phase):
    publishing.publish(closed(phase, gold_public=True), actor=None)
    post_evaluation.open_after(phase, slug="post", name="Post", actor=None)
    publishing.unpublish(phase, actor=None, reason="An error")
    return closed(phase, gold_public=False)


@pytest.mark.parametrize("for_one", [True, False])
@pytest.mark.parametrize(
    ("prepare", "effect"),
    [
        (lambda phase: closed(phase, gold_public=True), "anyone can download its gold"),
        (lambda phase: closed(phase, visibility="public", max_total=3), "everyone can see its scores"),
        (unpublished_after_post_evaluation, "Post has shown its gold and scores"),
    ],
)
def test_extending_a_closed_phase_names_what_has_been_shown(cast, desk, prepare, effect, for_one):
    phase = prepare(cast.blind)
    tab = desk.open(phase, "extend")
    tab.send(team=cast.ours.pk if for_one else "", **LATER)
    assert effect in tab.guard.effects[0] and deadlines.why_closed(Phase.objects.get(pk=phase.pk), cast.ours)
    assert tab.go_ahead().status_code == 302
    assert not deadlines.why_closed(Phase.objects.get(pk=phase.pk), cast.ours)


def test_extending_asks_nothing_where_nothing_secret_was_shown(cast, desk):
    for phase in (closed(cast.blind), closed(cast.dev)):
        assert desk.open(phase, "extend").send(**LATER).status_code == 302


def test_making_gold_public_minds_a_team_that_has_more_time(cast, desk):
    phase = closed(cast.blind)
    deadlines.extend(phase, timezone.now() + timedelta(days=1), team=cast.ours, actor=None, reason="Ill")
    tab = desk.open(phase)
    tab.send(gold_public="on")
    assert "while the phase still takes uploads" in tab.guard.effects[0]


def test_publishing_again_names_the_gold_that_post_evaluation_would_offer(cast, desk):
    tab = desk.open(unpublished_after_post_evaluation(cast.blind), "publish")
    tab.send()
    assert tab.guard.effects == ["Anyone can download the gold of Eval from Post, where it is public."]
    assert not Phase.objects.get(slug="eval").is_published


def test_publishing_names_an_unanswered_upload_but_no_repeat_of_a_scored_one(cast, desk):
    for content in (b"same", b"same", b"other"):
        last = intake.submit(cast.blind, cast.alice, upload_of(cast.blind, content), asks_about_twin=True)
    Submission.objects.filter(pk=last.pk).update(status="rejected", held=True)
    Submission.objects.filter(status="queued").update(status="scored")
    assert "not submitted yet" in desk.read(last)
    tab = desk.open(closed(cast.blind), "publish")
    tab.send()
    assert [effect.partition(" waits")[0] for effect in tab.guard.effects] == [f"{last} of “Ours”"]
    assert tab.go_ahead().status_code == 302


def test_gold_that_was_released_after_a_blind_phase_is_private_in_next_years_clone(cast):
    closed(cast.blind, gold_public=True)
    clone = tasks.clone_task(cast.task, slug="next", title="Next", with_data=True, actor=cast.organizer)
    assert dict(clone.phases.values_list("slug", "gold_public")) == {"dev": True, "eval": False}


def test_a_phase_whose_data_has_changed_is_not_deleted_unseen(cast, desk):
    tab = desk.open(cast.blind, "discard")
    cast.blind.datasets.filter(name="en_demo").update(gold="a" * 64)
    tab.send()
    assert "Gold of en_demo" in tab.guard.changes[0] and Phase.objects.filter(slug="eval").exists()


def test_a_track_that_only_a_check_has_used_is_kept_with_plain_words(cast, desk):
    intake.check(cast.dev, cast.alice, upload_of(cast.dev, b"zip", track="llm"))
    page = text_of(desk.edit(cast.task, tracks__0__DELETE="on"))
    assert "protected" not in page and "The track “LLM” cannot be deleted" in page
