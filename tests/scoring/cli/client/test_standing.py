import io
import os
import sys

import pytest

from leaderboard.models import Team


@pytest.mark.parametrize("suspended", [True, False])
def test_a_suspended_team_is_not_told_to_wait(run, relay, monkeypatch, suspended):
    Team.objects.update(approved=False, suspended=suspended)
    assert ("suspended" in run("status").out) is suspended
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(os.environ["COREFBOARD_TOKEN"].encode())))
    said = run("login", relay.url).out
    assert ("suspended by" in said, "waiting for approval" in said) == (suspended, not suspended)
