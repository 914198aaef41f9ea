"""A team's pages from an older tab, after a reload and in another browser."""

import re

import pytest
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.test import Client

from leaderboard.admin.links import page_of
from leaderboard.models import ApiToken, Invitation, Team
from leaderboard.participants import systems, teams
from submissions import intake, joining
from submissions.edition import members
from tests.cast import PASSWORD, client_of, upload_of
from tests.desk import text_of

LEAVE = "/tasks/demo/team/leave/"
SIGNUP = {"email": "new@example.org", "password1": PASSWORD, "password2": PASSWORD}
CHANGED = "has changed since"


def tab(user, address, to=None):
    """Open the page now. The result sends its form later, and gives the text that follows."""
    client = client_of(user)
    seen = re.search(r'name="seen"[^>]* value="([^"]+)"', client.get(address).text)[1]
    return lambda **data: text_of(client.post(to or address, data | {"seen": seen}, follow=True))


def add_system(cast, team):
    system = systems.get_or_create_system(team, name="Sys", track=cast.task.tracks.first())
    systems.describe(system, facts={"model": "mT5"})


def test_the_last_member_is_told_what_goes(cast):
    add_system(cast, cast.theirs)
    intake.check(cast.dev, cast.bob, upload_of(cast.dev, b"zip", track="llm"))
    for user, page in [
        (cast.bob, LEAVE),
        (cast.bob, "/account/delete/"),
        (cast.organizer, page_of(cast.theirs, "remove-member")),
        (cast.organizer, page_of(cast.theirs, "move-member")),
        (cast.organizer, page_of(cast.theirs, "discard")),
    ]:
        assert "the system “Sys” and its fact sheet; 1 check." in text_of(client_of(user).get(page)), page
    assert "will be deleted" not in client_of(cast.ann).get(LEAVE).text
    assert "You have left “Theirs”, and it is deleted" in tab(cast.bob, LEAVE)()


@pytest.mark.parametrize("name", ["Theirs", "Other"])
def test_leave_never_deletes_another_team_than_its_page_named(cast, name):
    send = tab(cast.bob, LEAVE)
    joining.leave_team(cast.theirs, cast.bob)
    assert "You have no team" in send()
    newer = joining.create_team(cast.task, cast.bob, name=name)
    assert CHANGED in send()
    assert cast.bob.memberships.get().team == newer


@pytest.mark.parametrize("page", [LEAVE, "/account/delete/"])
def test_someone_who_has_become_the_last_member_is_told_first(cast, page):
    send = tab(cast.alice, page)
    joining.leave_team(cast.ours, cast.ann)
    assert CHANGED in send(email=cast.alice.email)
    assert cast.alice.memberships.exists()


def test_an_older_tab_replaces_no_link_that_it_did_not_show(cast):
    send = tab(cast.alice, "/tasks/demo/team/", to="/tasks/demo/team/invite/")
    send()
    code = Invitation.objects.get().code
    assert CHANGED in send()
    assert Invitation.objects.get().code == code


@pytest.mark.parametrize("entering", ["join", "create"])
def test_changed_terms_must_be_accepted_again(cast, entering):
    cast.task.terms = "Old terms."
    cast.task.save()
    page = f"/join/{joining.invite(cast.ours).code}/" if entering == "join" else "/tasks/demo/team/create/"
    send = tab(cast.stranger, page)
    cast.task.terms = "New terms."
    cast.task.save()
    answer = send(accepts_terms="on", name="Typed")
    assert CHANGED in answer and " checked" not in answer and not cast.stranger.memberships.exists()
    assert ('value="Typed"' in answer) is (entering == "create")
    tab(cast.stranger, page)(accepts_terms="on", name="Typed")
    assert cast.stranger.memberships.exists()


def test_nobody_is_bound_by_a_page_that_said_they_could_leave(cast):
    send = tab(cast.stranger, f"/join/{joining.invite(cast.ours).code}/")
    intake.submit(cast.blind, cast.alice, upload_of(cast.blind, b"zip"))
    assert "Members can leave: was “yes”, is now “no”" in send()
    assert not cast.stranger.memberships.exists()


@pytest.mark.parametrize("shown", ["waiting", "suspended"])
def test_approve_from_an_older_tab_lifts_no_later_suspension(cast, shown):
    Team.objects.update(approved=False)
    if shown == "suspended":
        teams.set_approved(cast.ours, False, actor=None)
    send = tab(cast.organizer, page_of(cast.ours, "approve"))
    for approved in (True, False):
        teams.set_approved(cast.ours, approved, actor=None)
    assert CHANGED in send()
    assert Team.objects.get(pk=cast.ours.pk).suspended


@pytest.mark.parametrize("step", ["suspend", "move-member", "remove-member", "discard"])
def test_a_step_on_a_team_whose_members_have_changed_does_nothing(cast, step):
    send = tab(cast.organizer, page_of(cast.ours, step))
    joining.leave_team(cast.ours, cast.ann)
    assert CHANGED in send(reason="Why", membership=cast.alice.memberships.get().pk, team=cast.theirs.pk)
    assert Team.objects.get(memberships__user=cast.alice, approved=True) == cast.ours


def test_an_organizer_who_removes_the_last_member_is_led_on(cast):
    send = tab(cast.organizer, page_of(cast.theirs, "remove-member"))
    assert "emptied team was deleted" in send(reason="Why", membership=cast.bob.memberships.get().pk)


def test_no_button_is_offered_that_cannot_work(cast):
    link = f"/join/{joining.invite(cast.ours).code}/"
    assert "Join team" in client_of(cast.stranger).get(link).text
    assert "Join team" not in client_of(cast.bob).get(link).text
    assert client_of(cast.ann).get(link).url == "/tasks/demo/team/"
    assert "Delete my account" not in client_of(cast.organizer).get("/account/delete/").text
    cast.task.archived = True
    cast.task.save()
    for user, page, button in [
        (cast.stranger, link, "Join team"),
        (None, link, "Create an account"),
        (cast.stranger, "/tasks/demo/team/create/", "Create team"),
        (cast.ann, "/tasks/demo/team/", "Replace the link"),
    ]:
        assert button not in client_of(user).get(page).text


@pytest.mark.parametrize("same_browser", [True, False])
def test_an_invitation_outlasts_the_confirmation_of_an_address(cast, settings, same_browser):
    settings.MAIL_ENABLED, settings.ACCOUNT_EMAIL_VERIFICATION = True, "mandatory"
    link, browser = f"/join/{joining.invite(cast.ours).code}/", Client()
    browser.get(link)
    assert browser.post(f"/accounts/signup/?next={link}", SIGNUP).url == "/accounts/confirm-email/"
    browser = browser if same_browser else Client()
    key = EmailConfirmationHMAC(EmailAddress.objects.get(email=SIGNUP["email"])).key
    browser.post(f"/accounts/confirm-email/{key}/")
    credentials = {"login": SIGNUP["email"], "password": PASSWORD}
    assert browser.post("/accounts/login/", credentials, follow=True).redirect_chain[-1][0] == link
    # Having seen it, they are not led there again.
    assert Client().post("/accounts/login/", credentials).url == "/"


def test_an_ended_invitation_opens_sign_up_no_more(cast, client, settings):
    settings.SIGNUP = "invitation"
    client.get(f"/join/{joining.invite(cast.ours).code}/")
    members.delete_account(cast.ann)
    assert "Sign up by invitation" in client.post("/accounts/signup/", SIGNUP).text


def test_reloading_makes_no_second_token(cast):
    client = client_of(cast.alice)
    first, second = (client.post("/account/", {"label": "cluster"}).text for _ in range(2))
    assert "cfb_" in first and "cfb_" not in second and "no second one was made" in second


def test_revoking_a_token_twice_says_so(cast):
    client = client_of(cast.alice)
    client.post("/account/", {"label": "cluster"})
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert "no longer works" in client.post(revoke, follow=True).text
    assert "revoked already" in client.post(revoke, follow=True).text
