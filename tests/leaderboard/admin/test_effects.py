"""A dangerous edit shows its effect first."""

from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard.models import Phase, Task
from tests.cast import answers, scored
from tests.desk import Desk

PAST, FUTURE = "2001-01-01T00:00:00", "2098-01-01T00:00:00"
DAY = timedelta(days=1)


@pytest.fixture
def desk(cast):
    return Desk(cast.organizer)


def stored(task):
    parts = (task.phases, task.tracks, task.pages, task.fact_fields, task.audit_entries)
    return [list(rows.values()) for rows in (Task.objects.filter(pk=task.pk), *parts)]


def asks(desk, task, row, **changes):
    """The effects that saving lists. Nothing is stored until they are confirmed."""
    before, tab = stored(task), desk.open(row)
    assert tab.send(**changes).status_code == 200
    effects = tab.guard.effects
    assert stored(task) == before and all(effect in tab.text for effect in effects)
    assert tab.go_ahead().status_code == 302 and stored(task) != before
    return "\n".join(effects)


@pytest.mark.parametrize(
    ("state", "changes", "effect"),
    [
        ({}, {"gold_public": "on"}, "download the gold of Eval at once, while the phase still takes uploads"),
        ({}, {"visibility": "public"}, "Everyone sees every score and rank of Eval"),
        ({}, {"visibility": "own"}, "Each team sees its own scores"),
        ({}, {"slug": "test"}, "Links, scripts and commands with “eval” fail"),
        ({}, {"opens_0": PAST, "closes_0": "2002-01-01T00:00:00"}, "Eval closes at once"),
        ({}, {"opens_0": FUTURE, "closes_0": ""}, "takes no uploads and hides its downloads until 2098"),
        ({}, {"max_total": 0}, "Attempts in total fall from no limit to 0"),
        ({"closes": None}, {"closes_0": FUTURE}, "Teams have less time"),
        ({"opens": DAY, "gold_public": True}, {"opens_0": PAST}, "download the gold of Eval at once"),
        ({"opens": DAY}, {"opens_0": PAST}, "anyone can download its input"),
        ({"opens": DAY}, {"gold_public": "on"}, "the gold of Eval when it opens"),
        (
            {"closes": -DAY, "gold_public": True},
            {"closes_0": FUTURE},
            "although anyone can download its gold",
        ),
    ],
)
def test_a_phase_asks_first(cast, desk, state, changes, effect):
    now = timezone.now()
    state = {name: now + value if isinstance(value, timedelta) else value for name, value in state.items()}
    Phase.objects.filter(pk=cast.blind.pk).update(**state)
    assert effect in asks(desk, cast.task, cast.blind, **changes)


@pytest.mark.parametrize(
    ("changes", "effect"),
    [
        ({"slug": "new"}, "commands with “demo” fail"),
        ({"archived": "on"}, "Eval is open, and takes no more uploads"),
        ({"tracks__0__slug": "big"}, "commands with “llm” fail"),
        ({"tracks__0__formats": ["conllu", "text"]}, "rejects uploads in JSON"),
        ({"tracks__1__DELETE": "on"}, "The track “Unconstrained” is deleted"),
        ({"pages__0__DELETE": "on"}, "The page “Rules” is deleted"),
        ({"fact_fields__1__slug": "lm"}, "Changing the slug of the question “Model” hides 1 answer,"),
        ({"fact_fields__1__DELETE": "on"}, "Deleting the question “Model” hides 1 answer,"),
    ],
)
def test_a_task_asks_first(cast, desk, changes, effect):
    cast.task.systems.create(team=cast.ours, track=cast.task.tracks.first(), name="S", facts={"model": "mT5"})
    cast.task.pages.create(slug="rules", title="Rules", body="Be fair.")
    assert effect in asks(desk, cast.task, cast.task, **changes)


def test_another_rule_or_setting_shows_whose_rank_changes(cast, desk):
    scored(cast.blind, cast.alice, answers(1.0), system="Up")
    scored(cast.blind, cast.alice, answers(0.3), system="Up")
    scored(cast.blind, cast.bob, answers(0.8), system="Steady")
    effects = asks(desk, cast.task, cast.blind, counted="latest")
    assert "“Up” of Ours goes from rank 1 (100.00) to rank 2" in effects
    assert "“Steady” of Theirs goes from rank 2" in effects
    assert "Eval: “Steady” of Theirs goes from rank 1" in asks(desk, cast.task, cast.task, primary="exact")


def test_consent_holds_only_for_the_effects_that_were_shown(cast, desk):
    tab = desk.open(cast.blind)
    tab.send(slug="test")
    assert tab.go_ahead(gold_public="on").status_code == 200 and len(tab.guard.effects) == 2
    assert not Phase.objects.get(pk=cast.blind.pk).gold_public


def test_harmless_edits_ask_nothing(cast, desk):
    for row, changes in [
        (cast.blind, {"name": "Test", "closes_0": FUTURE, "max_total": 3, "counted": "latest"}),
        (cast.dev, {"visibility": "blind", "gold_public": None}),
        (cast.task, {"title": "New", "fact_fields__1__slug": "unanswered", "primary": "exact"}),
    ]:
        assert desk.open(row).send(**changes).status_code == 302
