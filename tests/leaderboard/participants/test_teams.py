from datetime import timedelta

import pytest
from django.utils import timezone

from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Invitation, Team
from leaderboard.organizing import entrants
from leaderboard.participants import systems
from submissions import joining
from tests.callers import add_row
from tests.cast import client_of, make_user


def test_a_team_is_made_only_once_the_terms_are_accepted(cast):
    cast.task.terms = "Be *kind*."
    cast.task.save()
    client = client_of(cast.stranger)
    assert "<em>kind</em>" in client.get("/tasks/demo/team/", follow=True).text
    assert client.post("/tasks/demo/team/create/", {"name": "New"}).status_code == 200
    assert not Team.objects.filter(name="New").exists()
    client.post("/tasks/demo/team/create/", {"name": "New", "accepts_terms": "on"})
    assert cast.stranger.memberships.get().accepted_terms_at


@pytest.mark.parametrize(("approval", "approved"), [("automatic", True), ("manual", False)])
def test_approval_follows_the_task(cast, approval, approved):
    cast.task.approval = approval
    assert joining.create_team(cast.task, cast.stranger, name="New", accepts_terms=True).approved is approved


@pytest.mark.parametrize(
    ("name", "cause"),
    [("OURS", "Another team"), ("a\0b", "control"), ("a\u202eb", "control"), ("x" * 81, "at most 80")],
)
def test_an_unusable_team_name_is_refused_with_its_cause(cast, name, cause):
    with pytest.raises(Invalid, match=cause):
        joining.create_team(cast.task, cast.stranger, name=name, accepts_terms=True)


def test_a_person_has_one_team_in_a_task(cast):
    with pytest.raises(Conflict, match="already in the team “Ours”"):
        joining.join(joining.invite(cast.theirs).code, cast.alice, accepts_terms=True)
    with pytest.raises(Conflict):
        joining.create_team(cast.task, cast.alice, name="Second", accepts_terms=True)
    assert not Team.objects.filter(name="Second").exists()
    assert joining.create_team(cast.other_task, cast.alice, name="Ours", accepts_terms=True)


def test_an_invitation_works_until_it_expires_or_is_replaced(cast):
    replaced, current = joining.invite(cast.ours), joining.invite(cast.ours)
    client = client_of(cast.stranger)
    assert "expired or was replaced" in client.post(f"/join/{replaced.code}/", {"join": ""}).text
    assert client.post(f"/join/{current.code}/", {"join": ""}).url == "/tasks/demo/team/"
    assert cast.stranger.memberships.get().team == cast.ours
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    with pytest.raises(Invalid, match="expired"):
        joining.join(current.code, make_user("late"), accepts_terms=True)


def test_systems_are_found_by_name_keep_their_track_and_have_a_limit(cast):
    cast.task.max_systems = 2
    llm, unconstrained = cast.task.tracks.all()
    first = systems.get_or_create_system(cast.ours, name="My  System", track=llm)
    assert systems.get_or_create_system(cast.ours, name=" my system", track=llm) == first
    with pytest.raises(Invalid, match="is in the LLM track"):
        systems.get_or_create_system(cast.ours, name="My System", track=unconstrained)
    systems.get_or_create_system(cast.ours, name="Second", track=unconstrained)
    with pytest.raises(Invalid, match="limit of 2 systems"):
        systems.get_or_create_system(cast.ours, name="Third", track=llm)


def test_only_its_team_edits_a_fact_sheet_and_links_are_web_links(cast):
    created = client_of(cast.alice).post("/tasks/demo/systems/add/", {"name": "S", "track": "llm"})
    sheet = {"name": "S", "url": "https://example.org/paper", "fact-model": "mT5"}
    assert client_of(cast.bob).post(created.url, sheet).status_code == 404
    assert client_of(cast.ann).post(created.url, sheet).status_code == 302
    system = cast.ours.systems.get()
    assert (system.url, system.facts) == ("https://example.org/paper", {"model": "mT5"})
    with pytest.raises(Invalid, match="valid URL"):
        systems.describe(system, url="javascript://example.org/%0Aalert(1)")


def test_renaming_a_system_to_another_ones_name_is_refused(cast):
    track = cast.task.tracks.first()
    systems.get_or_create_system(cast.ours, name="One", track=track)
    with pytest.raises(Invalid, match="another system"):
        systems.describe(systems.get_or_create_system(cast.ours, name="Two", track=track), name="one")


def test_describing_a_system_does_not_undo_a_move_made_meanwhile(cast):
    llm, unconstrained = cast.task.tracks.all()
    seen_earlier = systems.get_or_create_system(cast.ours, name="S", track=llm)
    entrants.move_system(cast.ours.systems.get(), unconstrained, actor=cast.organizer, reason="No LLM")
    systems.describe(seen_earlier, facts={"model": "mT5"})
    assert cast.ours.systems.get().track == unconstrained


def test_a_team_cannot_rename_a_system_in_published_results_but_can_describe_it(cast):
    add_row(cast.blind, cast.ours, "S", 50.0)
    cast.task.phases.update(published_at=timezone.now())
    with pytest.raises(Conflict, match="frozen"):
        systems.describe(cast.ours.systems.get(), name="Renamed")
    assert systems.describe(cast.ours.systems.get(), name="S", facts={"model": "mT5"}).facts
