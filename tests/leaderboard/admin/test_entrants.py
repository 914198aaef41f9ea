from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from leaderboard.admin.links import page_of
from leaderboard.models import System, Team
from leaderboard.participants import invitations
from submissions import joining
from tests.cast import PASSWORD, client_of, make_team
from tests.desk import Desk, last_act, text_of

LINK = "/accounts/password/reset/key/"


@pytest.fixture
def desk(cast):
    return Desk(cast.organizer)


def test_teams_are_suspended_and_approved_singly_or_together(cast, desk):
    for team in (cast.ours, cast.theirs):
        assert "This team is suspended" in desk.do(team, "suspend", reason="Terms")
    assert (last_act(cast.task).reason, Team.objects.filter(approved=True).count()) == ("Terms", 0)
    desk.do(cast.ours, "approve")
    assert Team.objects.get(approved=True) == cast.ours
    Team.objects.update(suspended=False)
    selection = {"action": "approve", "_selected_action": [cast.theirs.pk]}
    desk.client.post(reverse("admin:leaderboard_team_changelist"), selection)
    assert not Team.objects.filter(approved=False).exists()


@pytest.mark.parametrize("row", ["x", "9" * 30, "\0"])
def test_a_damaged_selection_is_refused(cast, desk, row):
    selection = {"action": "approve", "_selected_action": [row]}
    assert desk.client.post(reverse("admin:leaderboard_team_changelist"), selection).status_code == 400


def test_a_team_and_its_members_can_be_made_without_mail_or_sign_up(cast, desk):
    assert "already in the team" in desk.refused(cast.task, "add-team", name="New", email=cast.bob.email)
    assert LINK in desk.do(cast.task, "add-team", name="New", email="carl@example.org")
    team = Team.objects.get(name="New", approved=True)
    assert LINK in desk.do(team, "add-member", email="dora@example.org")
    assert LINK in desk.do(team, "password-link", membership=team.memberships.last().pk)
    assert last_act(cast.task).action == "password-link"


def test_adding_someone_to_a_team_does_not_hand_their_account_over(cast, desk):
    User.objects.update(date_joined=timezone.now() - timedelta(days=1))
    for user in (cast.stranger, cast.other_organizer):
        assert LINK not in desk.do(cast.ours, "add-member", email=user.email)
        assert "operator" in desk.refused(cast.ours, "password-link", membership=user.memberships.get().pk)
    cast.ours.memberships.update(accepted_terms_at=timezone.now())
    assert LINK in desk.do(cast.ours, "password-link", membership=cast.ann.memberships.get().pk)
    make_team(cast.other_task, "Elsewhere", cast.ann)
    membership = cast.ours.memberships.get(user=cast.ann)
    assert "other tasks" in desk.refused(cast.ours, "password-link", membership=membership.pk)


@pytest.mark.parametrize("made_by", ["sign-up", "another organizer"])
@pytest.mark.parametrize("step", ["add-organizer", "add-team", "add-member"])
def test_an_unverified_address_is_added_only_once_its_owner_knows_the_account(cast, desk, step, made_by):
    email, row = "chair@example.org", cast.ours if step == "add-member" else cast.task
    if made_by == "sign-up":
        form = {"email": email, "password1": PASSWORD, "password2": PASSWORD}
        client_of(None).post("/accounts/signup/", form)
    else:
        assert LINK in Desk(cast.other_organizer).do(cast.other_task, "add-team", name="Bait", email=email)
    assert "recognized: An account for chair@" in desk.refused(row, step, name="New", email=email)
    assert not cast.task.audit_entries.exists()
    assert LINK not in desk.do(row, step, name="New", email=email, recognized="on")
    assert email in last_act(cast.task).summary


def test_a_member_is_moved_or_removed_for_good(cast, desk):
    membership = cast.ann.memberships.get()
    joining.invite(cast.ours)
    desk.do(cast.ours, "move-member", membership=membership.pk, team=cast.theirs.pk, reason="Asked")
    assert cast.ann.memberships.get().team == cast.theirs
    assert "from “Ours” to “Theirs”" in last_act(cast.task).summary
    assert invitations.current(cast.ours) is None
    joining.invite(cast.theirs)
    desk.do(cast.theirs, "remove-member", membership=membership.pk, reason="Left")
    assert not cast.ann.memberships.exists()
    assert invitations.current(cast.theirs) is None


def test_a_team_cannot_be_renamed_to_anothers_name(cast, desk):
    assert "Another team in this task has that name" in text_of(desk.edit(cast.ours, name="THEIRS"))
    desk.edit(cast.ours, name="<b>Us</b>")
    assert cast.ours.name == "<b>Us</b>"
    assert b"<b>Us" not in desk.client.get(reverse("admin:leaderboard_team_changelist")).content


def test_a_system_cannot_be_renamed_so_that_uploads_would_confuse_it_with_another(cast, desk):
    for name in ("My system", "Other"):
        system = cast.ours.systems.create(task=cast.task, track=cast.task.tracks.first(), name=name)
    assert "another system named" in text_of(desk.edit(system, name="my  SYSTEM"))
    desk.edit(system, name="Our  system")
    assert system.name == "Our system"


def test_a_system_is_moved_described_and_deleted(cast, desk):
    llm, unconstrained = cast.task.tracks.all()
    system = cast.ours.systems.create(task=cast.task, track=llm, name="Sys")
    desk.do(system, "move", track=unconstrained.pk, reason="No LLM in it")
    desk.do(system, "facts", model="mT5")
    system.refresh_from_db()
    assert (system.track, system.facts) == (unconstrained, {"model": "mT5"})
    desk.do(system, "discard")
    assert not System.objects.exists()
    assert [entry.action for entry in cast.task.audit_entries.all()] == [
        "delete-system",
        "edit",
        "move-system",
    ]


def test_a_questions_hint_stays_text_on_the_fact_sheet(cast, desk):
    cast.task.fact_fields.create(slug="label", label="<i>Q</i>", hint="<i>H</i>", table="models")
    system = cast.ours.systems.create(task=cast.task, track=cast.task.tracks.first(), name="Sys")
    content = desk.client.get(page_of(system, "facts")).content
    assert b"&lt;i&gt;H" in content and b"<i>" not in content
