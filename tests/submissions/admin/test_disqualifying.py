"""All of a team's runs at once."""

from django.utils import timezone

from leaderboard.access import ORGANIZER
from leaderboard.models import Mail, Phase, Run
from leaderboard.results import ranking
from submissions.rules import counted_run
from tests.cast import answers, scored


def standings():
    return list(Run.objects.order_by("pk").values_list("standing", flat=True))


def test_a_teams_runs_go_and_come_back_together_with_one_mail_each_time(cast, desk, settings):
    earlier = scored(cast.dev, cast.alice, answers(0.5))
    counted_run.set_standing(earlier, Run.Standing.DISQUALIFIED, actor=None, reason="Its own")
    scored(cast.dev, cast.alice, answers(0.9))
    scored(cast.dev, cast.bob, system="Theirs")
    settings.MAIL_ENABLED = True
    tab, older = desk.open(cast.ours, "disqualify-runs"), desk.open(cast.ours, "disqualify-runs")
    tab.send(reason="Used gold")
    assert "Dev: “Sys”, now at rank 1, leaves the leaderboard." in tab.guard.effects

    # Consent does not reach a run that has come since.
    scored(cast.blind, cast.alice)
    Mail.objects.all().delete()
    before = standings()
    assert tab.go_ahead().status_code == 200 and standings() == before
    assert tab.go_ahead().status_code == 302
    assert standings() == ["disqualified", "disqualified", "valid", "disqualified"]
    assert [row.system.name for row in ranking.standings(cast.dev, ORGANIZER)] == ["Theirs"]
    assert sorted(Mail.objects.values_list("address", flat=True)) == ["alice@example.org", "ann@example.org"]
    older.send(reason="Again")
    assert "has no valid run" in older.text and Mail.objects.count() == 2

    undo = desk.open(cast.ours, "reinstate-runs")
    undo.send(reason="A mistake")
    assert f"Taken off one by one, and left off: {earlier}." in undo.guard.effects
    undo.go_ahead()
    assert standings() == before and Mail.objects.count() == 4
    assert "Reinstate the runs" not in desk.read(cast.ours)

    Phase.objects.filter(pk=cast.blind.pk).update(published_at=timezone.now())
    tab = desk.open(cast.ours, "disqualify-runs")
    tab.send(reason="After all")
    assert "Eval is published, so the team's runs there stay as they are." in tab.guard.effects
    tab.go_ahead()
    assert standings() == ["disqualified", "disqualified", "valid", "valid"]
