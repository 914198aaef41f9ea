from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard import preconditions
from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Mail
from leaderboard.organizing import phase_rules
from leaderboard.times import exact
from submissions.rules import deadlines
from tests.cast import client_of
from tests.desk import Desk, last_act, text_of

DAY = timedelta(days=1)


@pytest.fixture
def now():
    return timezone.now().replace(microsecond=0)


@pytest.fixture
def phase(cast, now, settings):
    """It closes tomorrow, and for our team in three days."""
    settings.MAIL_ENABLED = True
    close(cast.blind, now + DAY)
    deadlines.extend(cast.blind, now + 3 * DAY, team=cast.ours, actor=cast.organizer, reason="Ill")
    Mail.objects.all().delete()
    return cast.blind


@pytest.fixture
def travel(monkeypatch):
    return lambda instant: monkeypatch.setattr(timezone, "now", lambda: instant)


def close(phase, at):
    notes = phase_rules.change(phase, {"closes": at}, actor=None)
    phase.refresh_from_db()
    return notes


def test_closing_early_ends_an_extension_and_says_so_to_all(cast, phase, now):
    assert "“Ours” loses its extension" in phase_rules.effects(phase, {"closes": now - DAY})[0]
    assert phase_rules.effects(phase, {"closes": now + 2 * DAY, "max_total": 1}) == []
    ended, told = close(phase, now - DAY)
    assert "“Ours”" in ended and "3 people" in told
    assert "closed at" in deadlines.why_closed(phase, cast.ours)
    mail = Mail.objects.get(address="alice@example.org")
    assert "An earlier deadline" in mail.subject and exact(now + 3 * DAY) in mail.body
    assert last_act(cast.task).team == cast.ours


@pytest.mark.parametrize("days", [-1, 3, 5, None])
def test_an_extension_does_not_return_when_closes_moves_back(cast, phase, now, days):
    close(phase, days and now + days * DAY)
    close(phase, now + DAY)
    assert deadlines.deadline(phase, cast.ours) == now + DAY


def test_an_extension_outlasts_a_smaller_one_for_all_and_other_edits(cast, phase, now):
    assert phase_rules.change(phase, {"max_total": 4}, actor=None) == []
    assert not Mail.objects.exists()
    deadlines.extend(phase, now + 2 * DAY, actor=None, reason="For all")
    phase.refresh_from_db()
    assert [deadlines.deadline(phase, t) for t in (cast.ours, cast.theirs)] == [now + 3 * DAY, now + 2 * DAY]
    assert exact(now + 3 * DAY) in Mail.objects.get(address="ann@example.org").body


def test_a_time_in_the_past_or_the_same_time_again_is_refused_and_not_mailed(cast, phase, now, travel):
    with pytest.raises(Conflict, match="already has"):
        deadlines.extend(phase, now + 3 * DAY, team=cast.ours, actor=None, reason="Again")
    travel(now + 10 * DAY)
    for team in (None, cast.theirs):
        with pytest.raises(Invalid, match="already passed"):
            deadlines.extend(phase, now + 9 * DAY, team=team, actor=None, reason="Late")
    assert not Mail.objects.exists()


def test_an_older_view_does_not_undo_a_colleagues_extension(cast, phase, now):
    seen = preconditions.snapshot(deadlines.shown(phase))
    deadlines.extend(phase, now + 9 * DAY, team=cast.ours, actor=None, reason="Worse")
    with pytest.raises(preconditions.Changed, match="Extension of “Ours”"):
        deadlines.extend(phase, now + 4 * DAY, team=cast.ours, actor=None, reason="Ill", seen=seen)
    with pytest.raises(preconditions.Changed):
        deadlines.revoke(phase, cast.ours, actor=None, reason="Well", seen=seen)


def test_an_organizer_sees_shortens_and_revokes_an_extension(cast, phase, now):
    desk = Desk(cast.organizer)
    assert f"revoke-extension/?team={cast.ours.pk}" in desk.read(phase)
    shorter = (now + 2 * DAY).strftime("%Y-%m-%dT%H:%M:%S")
    desk.do(phase, "extend", team=cast.ours.pk, closes_0=shorter, reason="Better")
    assert deadlines.deadline(phase, cast.ours) == now + 2 * DAY
    assert "Mail to 2 people" in desk.do(phase, "revoke-extension", team=cast.ours.pk, reason="Well")
    assert deadlines.deadline(phase, cast.ours) == phase.closes
    assert "has no extension" in desk.refused(phase, "revoke-extension", team=cast.theirs.pk, reason="x")


def test_the_extended_team_alone_finds_the_phase_open_everywhere_until_its_deadline(cast, phase, now, travel):
    cast.dev.delete()

    def finds_it_open(user):
        client = client_of(user)
        paths = ["/", "/tasks/demo/", "/tasks/demo/team/", "/tasks/demo/eval/", "/tasks/demo/eval/tables/"]
        pages = {path: text_of(client.get(path)) for path in paths}
        api = client.get("/api/v1/tasks/demo/phases/eval/").json()
        signs = [api["state"] == "open", api["takes_uploads"]]
        signs += ['badge open">open<' in page for page in pages.values()]
        for path in ("/tasks/demo/", "/tasks/demo/eval/"):
            signs += [">Submit</a>" in pages[path]]
        signs += [">Upload to Eval<" in pages["/tasks/demo/team/"]]
        assert len(set(signs)) == 1, signs
        if signs[0]:
            assert all(exact(now + 3 * DAY) in page for page in list(pages.values())[1:])
        return signs[0]

    travel(now + 3 * DAY + timedelta(seconds=0.5))
    assert (finds_it_open(cast.alice), finds_it_open(cast.bob)) == (True, False)
    # The leaderboard's page is cached, and nothing but the clock changes.
    travel(now + 3 * DAY + timedelta(seconds=1))
    assert not finds_it_open(cast.alice)
