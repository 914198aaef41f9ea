import re
from io import StringIO
from urllib.parse import unquote

import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User
from django.core import mail
from django.core.management import CommandError, call_command
from django.test import Client

from leaderboard.access import ORGANIZER
from leaderboard.errors import NotAllowed
from leaderboard.mail import sending
from leaderboard.models import ApiToken
from leaderboard.participants import accounts, teams, tokens
from leaderboard.results import ranking
from submissions import joining
from tests.cast import PASSWORD, client_of, make_team, scored
from tests.services.site import Site

SIGNUP = {"email": "new@example.org", "password1": PASSWORD, "password2": PASSWORD}


def test_signing_up_needs_no_mail_server(db, client):
    client.post("/accounts/signup/", SIGNUP)
    assert "new@example.org" in client.get("/account/").text
    assert mail.outbox == []


def test_a_site_by_invitation_opens_sign_up_to_the_holder_of_a_link(cast, client, settings):
    settings.SIGNUP = "invitation"
    assert "Sign up by invitation" in client.post("/accounts/signup/", SIGNUP).text
    client.get(f"/join/{joining.invite(cast.ours).code}/")
    client.post("/accounts/signup/", SIGNUP)
    assert User.objects.filter(email="new@example.org").exists()


def test_without_mail_an_organizers_link_resets_a_password_once(cast, client):
    assert "sends no mail" in client.get("/accounts/password/reset/").text
    link = accounts.password_path_for_member(cast.alice.memberships.get(), actor=cast.organizer)
    client.post(client.get(link).url, {"password1": "a new passphrase", "password2": "a new passphrase"})
    cast.alice.refresh_from_db()
    assert cast.alice.check_password("a new passphrase")
    assert "Bad Token" in Client().get(link, follow=True).text


def test_with_mail_a_person_resets_their_own_password(cast, client, settings):
    settings.MAIL_ENABLED = True
    assert 'name="email"' in client.get("/accounts/password/reset/").text
    client.post("/accounts/password/reset/", {"email": cast.alice.email})
    sending.send_due()
    assert "/accounts/password/reset/key/" in mail.outbox[0].body


def test_an_organizer_gets_no_link_to_an_account_that_reaches_further(cast):
    make_team(cast.other_task, "Elsewhere", cast.bob)
    teams.add_member(cast.ours, cast.other_organizer)
    make_team(cast.other_task, "Foreign", cast.stranger)
    for user in (cast.bob, cast.other_organizer, cast.stranger):
        with pytest.raises(NotAllowed):
            accounts.password_path_for_member(user.memberships.first(), actor=cast.organizer)


def test_whoever_signed_up_under_an_appointed_organizers_address_is_shut_out(cast, client):
    client.post("/accounts/signup/", SIGNUP)
    user = User.objects.get(email=SIGNUP["email"])
    _, secret = tokens.issue(user, "early")
    SocialAccount.objects.create(user=user, provider="github", uid="1")
    EmailAddress.objects.create(user=user, email="impostor@example.org")
    out = StringIO()
    call_command("add_organizer", SIGNUP["email"], "--task", "demo", stdout=out)
    user.refresh_from_db()
    assert client.get("/admin/").status_code == 302
    assert (user.check_password(PASSWORD), tokens.owner(secret)) == (False, None)
    assert not SocialAccount.objects.exists()
    assert [address.email for address in user.emailaddress_set.all()] == [SIGNUP["email"]]
    owner, link = Client(), out.getvalue().splitlines()[-1]
    owner.post(owner.get(link).url, {"password1": "a new passphrase", "password2": "a new passphrase"})
    assert cast.task.title in owner.get("/admin/").text


def test_appointing_a_verified_account_leaves_its_password_and_tokens(cast):
    _, secret = tokens.issue(cast.alice, "cluster")
    assert accounts.appoint_organizer(cast.alice.email).check_password(PASSWORD)
    assert tokens.owner(secret) == cast.alice


def test_an_account_is_found_by_a_verified_second_address_but_not_by_a_former_one(cast):
    EmailAddress.objects.create(user=cast.alice, email="second@example.org", verified=True)
    assert accounts.get_or_create_account("Second@example.org") == (cast.alice, False)
    EmailAddress.objects.get(email="second@example.org").set_as_primary()
    EmailAddress.objects.filter(email="alice@example.org").delete()
    assert accounts.get_or_create_account("alice@example.org")[1]


def test_login_limits_cover_the_admin_too(cast, client):
    credentials = {"login": cast.organizer.email, "username": cast.organizer.username}
    assert client.post("/admin/login/", credentials | {"password": PASSWORD}).url.startswith(
        "/accounts/login/"
    )
    for _ in range(5):
        client.post("/accounts/login/", credentials | {"password": "wrong"})
    assert "Too many failed" in client.post("/accounts/login/", credentials | {"password": PASSWORD}).text
    assert client.get("/admin/").status_code == 302


def test_a_token_is_shown_once_stored_hashed_and_revocable_by_its_owner_alone(cast):
    client = client_of(cast.alice)
    secret = re.search(r"cfb_[\w-]+", client.post("/account/", {"label": "cluster"}).text)[0]
    assert secret not in client.get("/account/").text + str(list(ApiToken.objects.values()))
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert client_of(cast.bob).post(revoke).status_code == 404
    assert tokens.owner(secret) == cast.alice
    client.post(revoke)
    assert tokens.owner(secret) is None


def test_deleting_an_account_leaves_its_results(cast):
    scored(cast.dev, cast.bob)
    client = client_of(cast.bob)
    assert "not this account" in client.post("/account/delete/", {"email": "other@example.org"}).text
    client.post("/account/delete/", {"email": cast.bob.email})
    assert not User.objects.filter(email=cast.bob.email).exists()
    assert [row.system.team.name for row in ranking.standings(cast.dev, ORGANIZER)] == ["Theirs"]


def test_a_tasks_only_organizer_cannot_vanish(cast):
    assert (
        "only organizer"
        in client_of(cast.organizer).post("/account/delete/", {"email": cast.organizer.email}).text
    )


def test_add_team_prints_a_working_token_last(cast):
    out = StringIO()
    call_command("add_team", "demo", "Shell", "--member", "Shell@Example.org", stdout=out)
    user = tokens.owner(out.getvalue().splitlines()[-1])
    assert user.email == "shell@example.org"
    assert user.memberships.get().team.approved


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("nope", "T", "--member", "x@example.org"), "no task 'nope'"),
        (("demo", "T", "--member", "x"), "not an email address"),
        (("demo", "T", "--member", "x" * 250 + "@example.org"), "at most 254"),
        (("demo", "Ours", "--member", "x@example.org"), "Another team"),
        (("demo", "T", "--member", "alice@example.org"), "already in the team"),
    ],
)
def test_add_team_names_what_is_wrong_and_makes_nothing(cast, arguments, cause):
    before = (User.objects.count(), cast.task.teams.count())
    with pytest.raises(CommandError, match=cause):
        call_command("add_team", *arguments)
    assert (User.objects.count(), cast.task.teams.count()) == before


def test_add_organizer_lets_a_person_manage_one_task(cast):
    call_command("add_organizer", "chair@example.org", "--task", "demo", stdout=StringIO())
    user = User.objects.get(email="chair@example.org")
    assert (user.is_staff, user.is_superuser, list(user.organized_tasks.all())) == (True, False, [cast.task])


def test_orcid_and_github_are_offered_only_when_configured(db, client, tmp_path):
    assert "GitHub" not in client.get("/accounts/login/").text
    assert client.get("/accounts/github/login/").status_code == 404
    keys = {f"COREFBOARD_{name}_{part}": "x" for name in ("GITHUB", "ORCID") for part in ("ID", "SECRET")}
    with Site(tmp_path, keys) as site:
        site.serve()
        page = site.http.get("/accounts/login/").text
        for provider in ("github", "orcid"):
            assert f"/accounts/{provider}/login/" in page
            assert site.http.get(f"/accounts/{provider}/login/").status_code == 200


def test_every_way_from_signing_in_to_signing_up_keeps_the_destination(cast):
    page = client_of(None).get("/tasks/demo/team/create/", follow=True).text
    links = re.findall(r'href="(/accounts/signup/[^"]*)"', page)
    assert [unquote(link) for link in links] == ["/accounts/signup/?next=/tasks/demo/team/create/"] * 2
