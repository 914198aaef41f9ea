from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard import access
from leaderboard.access import ORGANIZER
from leaderboard.errors import Conflict
from leaderboard.models import Result, Run, System
from leaderboard.results import ranking, runs


def add_run(phase, team, name, score, *, track="unconstrained", kind="entry", exact=0.0):
    system, _ = System.objects.get_or_create(
        task=phase.task,
        team=team,
        name=name,
        defaults={"track": phase.task.tracks.get(slug=track), "kind": kind},
    )
    run = phase.runs.create(
        system=system, submitted_at=timezone.now() + timedelta(seconds=phase.runs.count())
    )
    run.result = Result.objects.create(run=run, scores={"head": {"conll": score}, "exact": {"conll": exact}})
    run.save()
    return run


def table(phase, sight=ORGANIZER, **options):
    return [(row.rank, row.system.name, row.score) for row in ranking.standings(phase, sight, **options)]


def test_ties_share_a_rank_and_figures_that_only_round_alike_do_not(cast):
    for name, score in (("d", 60.0), ("b", 70.001), ("c", 70.001), ("a", 70.004)):
        add_run(cast.dev, cast.ours, name, score)
    assert table(cast.dev) == [(1, "a", 70.004), (2, "b", 70.001), (2, "c", 70.001), (4, "d", 60.0)]


def test_a_baseline_is_listed_in_order_but_takes_no_rank(cast):
    add_run(cast.dev, None, "base", 65.0, kind="baseline")
    add_run(cast.dev, cast.ours, "low", 50.0)
    assert table(cast.dev) == [(None, "base", 65.0), (1, "low", 50.0)]


def test_a_track_has_ranks_of_its_own(cast):
    add_run(cast.dev, cast.ours, "classic", 80.0)
    add_run(cast.dev, cast.theirs, "llm", 60.0, track="llm")
    assert table(cast.dev, track=cast.task.tracks.get(slug="llm")) == [(1, "llm", 60.0)]


@pytest.mark.parametrize(("rule", "expected"), [("best", 70.0), ("latest", 60.0), ("chosen", 60.0)])
def test_the_phase_says_which_run_counts(cast, rule, expected):
    cast.dev.counted = rule
    for score in (50.0, 70.0, 60.0):
        add_run(cast.dev, cast.ours, "s", score)
    assert table(cast.dev) == [(1, "s", expected)]


def test_of_equal_scores_the_earlier_run_counts_and_stands_first(cast):
    first, rival, _ = (add_run(cast.dev, cast.ours, name, 70.0) for name in ("z", "a", "z"))
    assert [row.run for row in ranking.standings(cast.dev, ORGANIZER)] == [first, rival]


def test_the_latest_run_is_the_last_received_not_the_last_scored_nor_one_chosen_under_an_old_rule(cast):
    cast.dev.counted = "latest"
    last_received, retried = (add_run(cast.dev, cast.ours, "s", score) for score in (50.0, 70.0))
    retried.submitted_at, retried.chosen = last_received.submitted_at - timedelta(hours=1), True
    retried.save()
    assert table(cast.dev) == [(1, "s", 50.0)]


def test_another_setting_shows_the_same_run(cast):
    add_run(cast.dev, cast.ours, "s", 70.0, exact=10.0)
    add_run(cast.dev, cast.ours, "s", 60.0, exact=55.0)
    assert table(cast.dev, setting="exact") == [(1, "s", 10.0)]


def test_a_chosen_run_counts_until_it_is_withdrawn(cast):
    cast.dev.counted = "chosen"
    cast.dev.save()
    first, second, _ = (add_run(cast.dev, cast.ours, "s", score) for score in (50.0, 70.0, 60.0))
    runs.choose(second)
    runs.choose(first)
    assert table(cast.dev) == [(1, "s", 50.0)]
    runs.set_standing(first, Run.Standing.WITHDRAWN)
    assert table(cast.dev) == [(1, "s", 60.0)]
    with pytest.raises(Conflict, match="withdrawn"):
        runs.choose(first)


def test_a_team_cannot_choose_where_the_best_run_counts(cast):
    with pytest.raises(Conflict, match="do not choose"):
        runs.choose(add_run(cast.dev, cast.ours, "s", 50.0))


def test_each_visibility_shows_its_rows_and_only_a_whole_table_has_ranks(cast):
    phase = cast.blind
    add_run(phase, cast.ours, "ours", 50.0)
    add_run(phase, cast.theirs, "theirs", 60.0)
    add_run(phase, None, "base", 40.0, kind="baseline")
    whole = [(1, "theirs", 60.0), (2, "ours", 50.0), (None, "base", 40.0)]

    def seen(user):
        return table(phase, access.sight(user, phase))

    assert seen(cast.organizer) == whole
    assert seen(cast.alice) == seen(cast.stranger) == seen(cast.other_organizer) == []
    phase.visibility = "own"
    assert seen(cast.ann) == [(None, "ours", 50.0)]
    assert seen(cast.stranger) == []
    # A baseline has no team, and neither has a stranger.
    assert not access.sight(cast.stranger, phase).scores_of(None)
    phase.published_at = timezone.now()
    assert seen(cast.stranger) == whole


@pytest.mark.parametrize(("rule", "told"), [("best", False), ("latest", True)])
def test_a_blind_phase_does_not_tell_a_team_which_of_its_runs_is_best(cast, rule, told):
    cast.blind.counted = rule
    run = add_run(cast.blind, cast.ours, "s", 50.0)
    counted = ranking.counted_for_team(cast.blind, access.sight(cast.alice, cast.blind), cast.ours.pk)
    assert counted == ({run.pk} if told else set())
