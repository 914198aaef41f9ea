"""What binds a member, and what follows when one goes."""

import json

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.contrib.auth.models import User

from leaderboard.errors import Conflict, Invalid, NotAllowed
from leaderboard.models import FormerMember, Mail, Team
from leaderboard.organizing import entrants
from leaderboard.participants import accounts, former, invitations, systems, teams
from submissions import intake, joining
from submissions.edition import deleting, members
from submissions.models import Submission
from tests.cast import client_of, make_user, upload_of
from tests.desk import Desk, text_of
from tests.racing import error_of_waiting

API = "/api/v1/tasks/demo/team/"


def charge(cast, user=None):
    return intake.submit(cast.blind, user or cast.alice, upload_of(cast.blind, b"zip"))


def suspend(cast, team=None):
    teams.set_approved(team or cast.ours, False, actor=cast.organizer, reason="Terms")


def found(cast, user, name="New"):
    return joining.create_team(cast.task, user, name=name)


def log(cast):
    return [entry.action for entry in cast.task.audit_entries.order_by("pk")]


@pytest.mark.parametrize(
    ("status", "binds"),
    [("queued", True), ("running", True), ("scored", True), ("rejected", False), ("failed", False)],
)
def test_only_a_charged_attempt_binds_and_the_pages_say_so(cast, status, binds):
    charge(cast)
    Submission.objects.update(status=status)
    invited = client_of(cast.stranger).get(f"/join/{joining.invite(cast.ours).code}/").text
    assert ("Once you join, you cannot leave" in invited, "You can leave until" in invited) == (
        binds,
        not binds,
    )
    client = client_of(cast.ann)
    assert ("Leave the team" in client.get("/tasks/demo/team/").text) is not binds
    assert client.get(API).json()["can_leave"] is not binds
    assert client.post(API + "leave/").status_code == (409 if binds else 204)
    assert cast.ann.memberships.exists() is binds


def test_a_script_can_name_the_team_that_it_means_to_leave(cast):
    client = client_of(cast.bob)
    assert client.post(API + "leave/?team=Ours").json()["code"] == "changed"
    assert client.post(API + "leave/?team=Theirs").status_code == 204


WAYS_TO_GO = {
    "leaves": lambda cast, user: joining.leave_team(cast.ours, user),
    "is removed": lambda cast, user: members.remove(user.memberships.get(), actor=None, reason=""),
    "is moved": lambda cast, user: members.move(user.memberships.get(), cast.theirs, actor=None, reason=""),
    "deletes the account": lambda cast, user: members.delete_account(user),
}


@pytest.mark.parametrize("way", [*WAYS_TO_GO, "is removed by a teammate"])
def test_the_invitation_ends_when_a_member_goes(cast, way):
    code = joining.invite(cast.ours).code
    WAYS_TO_GO.get(way, lambda cast, user: joining.remove_member(cast.ours, user, by=cast.alice))(
        cast, cast.ann
    )
    with pytest.raises(Invalid, match="expired"):
        joining.join(code, cast.stranger)


@pytest.mark.parametrize("way", WAYS_TO_GO)
def test_an_unused_team_goes_with_its_last_member_and_frees_its_name(cast, way):
    charge(cast)
    Submission.objects.update(status="rejected")
    for user in (cast.ann, cast.alice):
        WAYS_TO_GO[way](cast, user)
    assert found(cast, cast.stranger, "Ours").pk != cast.ours.pk
    assert log(cast)[-2:] == ["delete-team", "found-team"]


@pytest.mark.parametrize("bind", [charge, suspend])
def test_an_emptied_team_with_attempts_or_a_suspension_stays_without_a_link(cast, bind):
    bind(cast)
    members.delete_account(cast.ann)
    code = joining.invite(cast.ours).code
    members.delete_account(cast.alice)
    assert Team.objects.filter(name="Ours").exists()
    assert client_of(cast.stranger).get(f"/join/{code}/").status_code == 400


def test_the_invitation_ends_when_the_operator_shuts_an_accounts_holder_out(cast):
    joining.invite(cast.ours)
    EmailAddress.objects.filter(user=cast.ann).update(verified=False)
    for _ in range(2):
        accounts.appoint_organizer(cast.ann.email, cast.task)
    assert (invitations.current(cast.ours), log(cast)) == (None, ["add-organizer"])


def test_an_older_sites_link_to_an_emptied_team_lets_nobody_in(cast):
    joining.invite(cast.theirs)
    cast.bob.delete()
    assert invitations.current(cast.theirs) is None
    entrants.add_member(cast.theirs, cast.stranger.email, recognized=True, actor=None)
    assert invitations.current(cast.theirs) is None


@pytest.mark.parametrize("bind", [charge, suspend])
def test_being_removed_is_no_way_into_another_team(cast, bind):
    bind(cast)
    joining.remove_member(cast.ours, cast.ann, by=cast.alice)
    code = joining.invite(cast.theirs).code
    for enter in (lambda: found(cast, cast.ann), lambda: joining.join(code, cast.ann)):
        with pytest.raises(Conflict, match="You were a member of “Ours”"):
            enter()
    for page in ("/tasks/demo/team/create/", f"/join/{code}/"):
        main = client_of(cast.ann).get(page).text.partition("<main")[2]
        assert "You were a member" in main and "<button" not in main
    assert (cast.task.teams.count(), cast.ann.memberships.count()) == (2, 0)
    assert joining.create_team(cast.other_task, cast.ann, name="Elsewhere")


def test_a_removed_member_comes_back_by_invitation_or_goes_on_through_the_organizers(cast):
    charge(cast)
    joining.remove_member(cast.ours, cast.ann, by=cast.alice)
    joining.join(joining.invite(cast.ours).code, cast.ann)
    assert not FormerMember.objects.exists()
    assert "deleted the account" not in Desk(cast.organizer).read(cast.task, "overview")
    joining.remove_member(cast.ours, cast.ann, by=cast.alice)
    entrants.add_member(cast.theirs, cast.ann.email, recognized=False, actor=cast.organizer)
    assert (cast.ann.memberships.get().team, FormerMember.objects.count()) == (cast.theirs, 0)


def test_someone_removed_before_any_attempt_is_free(cast):
    joining.remove_member(cast.ours, cast.ann, by=cast.alice)
    charge(cast)
    assert found(cast, cast.ann).approved
    assert log(cast) == ["remove-member", "found-team"]


def test_a_teammate_is_removed_on_the_page_or_through_the_api_and_by_nobody_else(cast):
    upload = charge(cast, cast.ann)
    page = f"/tasks/demo/team/members/{cast.ann.memberships.get().pk}/remove/"
    assert page in client_of(cast.alice).get("/tasks/demo/team/").text
    for outsider in (cast.bob, cast.stranger, cast.ann):
        client_of(outsider).post(page)
        assert client_of(outsider).post(
            API + "remove/", {"email": cast.ann.email}, "application/json"
        ).status_code in (400, 403)
    assert cast.ours.memberships.count() == 2
    assert "was removed" in client_of(cast.alice).post(page, follow=True).text
    assert "not in your team" in client_of(cast.alice).post(page, follow=True).text
    assert client_of(cast.ann).get(f"/submissions/{upload.pk}/upload.zip").status_code == 404
    teams.add_member(cast.ours, cast.stranger)
    answer = client_of(cast.alice).post(
        API + "remove/", {"email": cast.stranger.email.upper()}, "application/json"
    )
    assert answer.json()["members"] == [cast.alice.email]


@pytest.mark.parametrize("address", ["ann", "Ann+again"])
@pytest.mark.parametrize("removed_first", [False, True])
@pytest.mark.parametrize("enters", ["founding", "joining"])
def test_organizers_learn_of_a_new_account_under_a_deleted_ones_address(
    cast, settings, address, removed_first, enters
):
    settings.MAIL_ENABLED = True
    charge(cast)
    if removed_first:
        joining.remove_member(cast.ours, cast.ann, by=cast.alice)
    members.delete_account(cast.ann)
    stored = json.dumps([list(model.objects.values()) for model in apps.get_models()], default=str)
    assert "ann@example.org" not in stored
    assert "A member deleted the account" in Desk(cast.organizer).read(cast.task, "overview")
    # As after a restore: backups leave the secret out.
    settings.SECRET_KEY = "another " * 8
    found(cast, cast.stranger, "Unrelated")
    again = make_user(address)
    team = (
        found(cast, again) if enters == "founding" else joining.join(joining.invite(cast.theirs).code, again)
    )
    assert [trace.returned_as.team for trace in former.returned(cast.task)] == [team]
    assert Mail.objects.filter(address=cast.organizer.email, subject__contains="is back").count() == 1
    desk = Desk(cast.organizer)
    assert "Back with a new account" in desk.read(cast.task, "overview")
    assert "had an account in" in desk.read(team)


def test_an_account_that_nothing_bound_leaves_no_trace(cast):
    members.delete_account(cast.ann)
    assert not FormerMember.objects.exists()
    assert "deleted the account" not in Desk(cast.organizer).read(cast.task, "overview")


def test_a_suspension_is_named_as_such_to_both_sides(cast):
    suspend(cast)
    client, desk = client_of(cast.alice), Desk(cast.organizer)
    for page in ("/tasks/demo/team/", "/account/"):
        assert "suspended" in client.get(page).text and "approval" not in client.get(page).text
    for answer in (client.get(API).json(), client.get("/api/v1/me/").json()["teams"][0]):
        assert (answer["approved"], answer["suspended"]) == (False, True)
    with pytest.raises(NotAllowed, match="suspended"):
        teams.check_can_upload(cast.ours)
    overview = desk.client.get(f"/admin/leaderboard/task/{cast.task.pk}/overview/").context["overview"]
    assert (overview.awaiting_approval, overview.suspended) == ([], [cast.ours])
    assert "until approved" not in desk.read(cast.task)
    listed = desk.client.get("/admin/leaderboard/team/?status=suspended").context["cl"].result_list
    assert list(listed) == [cast.ours]


def test_a_suspension_is_escaped_neither_by_leaving_nor_by_a_new_account_nor_in_bulk(cast):
    suspend(cast)
    with pytest.raises(Conflict, match="is suspended"):
        joining.leave_team(cast.ours, cast.ann)
    members.delete_account(cast.ann)
    again = found(cast, make_user("ann"))
    Team.objects.filter(pk=cast.theirs.pk).update(approved=False)
    selection = {"action": "approve", "_selected_action": [cast.ours.pk, cast.theirs.pk, again.pk]}
    said = text_of(Desk(cast.organizer).client.post("/admin/leaderboard/team/", selection, follow=True))
    assert "1 team approved" in said and "Left as they were: “New”, “Ours”" in said
    assert Team.objects.get(approved=True) == cast.theirs


def test_suspending_twice_and_lifting_it_leaves_the_team_as_it_was(cast):
    before = list(Team.objects.values())
    for approved in (False, False, True, True):
        teams.set_approved(cast.ours, approved, actor=None)
    assert (list(Team.objects.values()), log(cast)) == (before, ["suspended", "approved"])


def test_a_team_is_told_of_a_track_move_and_of_its_deletion(cast, settings):
    settings.MAIL_ENABLED = True
    llm, unconstrained = cast.task.tracks.all()
    system = systems.get_or_create_system(cast.theirs, name="S", track=llm)
    entrants.move_system(system, unconstrained, actor=cast.organizer, reason="No LLM")
    deleting.delete_team(cast.theirs, actor=cast.organizer, reason="Trial")
    moved, deleted = Mail.objects.filter(address=cast.bob.email).order_by("pk")
    assert "from LLM to Unconstrained" in moved.body and "deleted “Theirs”" in deleted.body


def test_two_members_cannot_remove_each_other_at_once(live_cast):
    team, alice, ann = live_cast.ours, live_cast.alice, live_cast.ann
    error = error_of_waiting(
        lambda: joining.remove_member(team, alice, by=ann),
        behind=lambda: joining.remove_member(team, ann, by=alice),
    )
    assert (type(error), User.objects.get(memberships__team=team)) == (NotAllowed, alice)


def test_joining_while_a_member_leaves_finds_the_link_ended(live_cast):
    code = joining.invite(live_cast.ours).code
    error = error_of_waiting(
        lambda: joining.join(code, live_cast.stranger),
        behind=lambda: joining.leave_team(live_cast.ours, live_cast.ann),
    )
    assert error.code == "expired"
