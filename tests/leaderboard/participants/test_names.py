from importlib import import_module

import pytest
from django.apps import apps

from leaderboard.errors import Invalid
from leaderboard.models import Team
from leaderboard.organizing import entrants
from leaderboard.participants import systems
from scoring.names import name_key
from submissions import joining
from tests.desk import Desk, text_of
from tests.racing import error_of_waiting

TWINS = [
    ("Gamma 2", "Gamma  2"),
    ("Gamma 2", "gamma\u00a02"),
    ("Ústav", "ústav"),
    ("Ústav", "U\u0301stav"),
    ("Straße", "STRASSE"),
    ("ΟΔΟΣ", "οδος"),
    ("NLP", "\uff2e\uff2c\uff30"),
    ("Gamma", "Gam\u200bma"),
]


@pytest.mark.parametrize(("name", "twin"), TWINS)
def test_a_name_that_reads_like_another_is_that_name(cast, name, twin):
    joining.create_team(cast.task, cast.stranger, name=name)
    with pytest.raises(Invalid, match="Another team"):
        entrants.add_team(cast.task, twin, "x@example.org", recognized=True, actor=None)
    assert "Another team" in text_of(Desk(cast.organizer).edit(cast.ours, name=twin))
    track = cast.task.tracks.first()
    assert (
        len({systems.get_or_create_system(cast.ours, name=each, track=track) for each in (name, twin)}) == 1
    )


def test_accents_and_word_breaks_tell_names_apart():
    assert len({name_key(name) for name in ("Ústav", "Ustav", "Gamma 2", "Gamma2")}) == 4


def test_a_name_must_be_visible(cast):
    with pytest.raises(Invalid, match="visible"):
        joining.create_team(cast.task, cast.stranger, name="\u200b")


def test_twins_that_a_site_already_holds_stay_usable(cast):
    for team, name in ((cast.ours, "Ústav 2"), (cast.theirs, "ústav  2")):
        Team.objects.filter(pk=team.pk).update(name=name)
    Desk(cast.organizer).edit(cast.theirs, affiliation="Brno")
    assert (cast.theirs.name, cast.theirs.affiliation) == ("ústav  2", "Brno")
    track = cast.task.tracks.first()
    for system in [cast.ours.systems.create(task=cast.task, track=track, name=n) for n in ("Ú", "U\u0301")]:
        assert systems.get_or_create_system(cast.ours, name=system.name, track=track) == system
        Desk(cast.organizer).edit(system, url="https://example.org/")
        assert system.url == "https://example.org/"


def test_twins_cannot_be_founded_at_once(live_cast):
    error = error_of_waiting(
        lambda: joining.create_team(live_cast.task, live_cast.organizer, name="ústav"),
        behind=lambda: joining.create_team(live_cast.task, live_cast.stranger, name="Ústav"),
    )
    assert "Another team" in str(error)


def test_release_1s_suspensions_are_followed_through_renamings(cast):
    def note(action, summary):
        cast.task.audit_entries.create(action=action, summary=summary)

    note("suspended", "The team “Reused” was suspended.")
    Team.objects.create(task=cast.task, name="Reused")
    Team.objects.update(approved=False)
    note("suspended", "The team “Theirs” was suspended.")
    note("edit", "Team “A (1)”: name changed from “Theirs” to “A (1)”")
    note("edit", "Team “Theirs”: name changed from “Waiting” to “Theirs”")
    note("edit", "Team “Ours”: name changed from “A (1)” to “Ours”; affiliation changed from nothing to “X”")
    import_module("leaderboard.migrations.0007_suspended_teams").mark_suspended(apps, None)
    assert Team.objects.get(suspended=True) == cast.ours
