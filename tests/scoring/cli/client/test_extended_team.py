from datetime import timedelta

from django.utils import timezone

from leaderboard.models import Phase
from submissions.rules import deadlines


def test_a_closed_phase_is_open_to_a_team_with_an_extension(run, live_cast):
    Phase.objects.update(closes=timezone.now() - timedelta(days=1))
    assert "is open" not in run("status").out
    until = timezone.now().replace(year=2096)
    deadlines.extend(live_cast.blind, until, team=live_cast.ours, actor=None, reason="Ill")
    assert "demo/eval is open until 2096" in run("status").out
