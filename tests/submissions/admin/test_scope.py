"""Every admin address, as people who must find nothing there."""

import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import Permission, User
from django.contrib.contenttypes.models import ContentType
from django.urls import URLResolver, reverse

from leaderboard import audit
from leaderboard.admin.links import page_of
from leaderboard.config.urls import site
from leaderboard.models import Announcement, AuditEntry, Mail, Page, Phase, System, Task, Team, Track
from submissions import intake
from submissions.models import Submission
from tests.cast import client_of, make_phase, make_team, make_user, upload_of
from tests.desk import Desk, text_of

SECRETS = ("Task demo", "demo:", "Secret", "Ours", "Theirs", "alice@", "bob@", ">organizer@", "stranger@")


@pytest.fixture
def rows(cast):
    """For each model in the admin, a row that the other task's organizer must not reach."""
    cast.task.tracks.filter(slug="llm").update(name="Secret track")
    Phase.objects.update(name="Secret phase")
    submission = intake.submit(cast.blind, cast.alice, upload_of(cast.blind, system="Secret system"))
    audit.record(cast.task, cast.organizer, "edit", "Secret act")
    social = SocialAccount.objects.create(user=cast.bob, provider="orcid", uid="Secret id")
    address = EmailAddress.objects.get(user=cast.bob)
    found = [cast.task, cast.blind, cast.ours, submission.system, submission, AuditEntry.objects.get()]
    mail = Mail.objects.create(task=cast.task, address=cast.bob.email, subject="Secret", status="failed")
    news = cast.task.announcements.create(title="Secret news", body="Secret", cause="terms")
    return by_name([*found, mail, news, cast.bob, address, social])


@pytest.fixture
def own_rows(cast, rows):
    phase, member = make_phase(cast.other_task, "own"), make_user("member")
    team = make_team(cast.other_task, "Own team", member)
    submission = intake.submit(phase, member, upload_of(phase))
    news = cast.other_task.announcements.create(title="Own", body="Text")
    return by_name([cast.other_task, phase, team, submission.system, submission, news])


def by_name(rows):
    return {f"{row._meta.app_label}_{row._meta.model_name}": row for row in rows}


def patterns(urls):
    for url in urls:
        yield from patterns(url.url_patterns) if isinstance(url, URLResolver) else [url]


def addresses(rows, *, strict=True):
    """(address, whether it names a row). A route that this cannot fill fails the test."""
    for pattern in patterns(site.get_urls()):
        arguments = set(pattern.pattern.regex.groupindex)
        if pattern.name is None:
            # The redirects to a row's page and to a final slash.
            assert arguments in ({"object_id"}, {"url"})
        elif arguments == {"app_label"}:
            yield from ((f"/admin/{label}/", False) for label in {name.split("_")[0] for name in rows})
        elif not arguments:
            yield reverse(f"admin:{pattern.name}"), False
        elif strict or pattern.name.rpartition("_")[0] in rows:
            yield reverse(f"admin:{pattern.name}", args=[rows[pattern.name.rpartition("_")[0]].pk]), True


def everything():
    models = (
        Task,
        Track,
        Page,
        Phase,
        Team,
        System,
        Submission,
        AuditEntry,
        EmailAddress,
        Mail,
        Announcement,
    )
    return [list(model.objects.values()) for model in models], list(User.objects.values("email", "is_staff"))


def test_another_tasks_organizer_finds_nothing_at_any_address(cast, rows):
    # Stored permissions must open nothing either.
    cast.other_organizer.user_permissions.set(Permission.objects.all())
    client, before = client_of(cast.other_organizer), everything()
    for address, names_a_row in addresses(rows):
        for response in (client.get(address, follow=True), client.post(address, {"reason": "x"})):
            assert response.status_code in (403, 404) or not names_a_row, address
            assert not [secret for secret in SECRETS if secret in text_of(response)], address
    assert everything() == before


def test_readers_who_are_not_staff_are_turned_away_everywhere(cast, rows):
    for client in (client_of(None), client_of(cast.alice)):
        for address, _ in addresses(rows):
            response = client.get(address)
            assert response.status_code == 403 or response.url.startswith(("/admin/", "/accounts/")), address
    assert client_of(None).get("/admin/", follow=True).redirect_chain[-1][0].startswith("/accounts/login/")
    assert client_of(cast.alice).get("/admin/", follow=True).status_code == 403


def test_an_organizers_own_pages_name_nothing_of_another_task(cast, own_rows):
    client = client_of(cast.other_organizer)
    for address, names_a_row in addresses(own_rows, strict=False):
        response = client.get(address, follow=True)
        assert response.status_code == 200 or not names_a_row or address.endswith("/delete/"), address
        assert not [secret for secret in SECRETS if secret in text_of(response)], address


def test_a_superuser_can_open_every_rows_page_and_step(operator, rows):
    for address, _ in addresses(rows):
        closed = address.endswith(("/add/", "/delete/")) and address != "/admin/leaderboard/task/add/"
        send = operator.client.post if address == "/admin/markdown/" else operator.client.get
        # Nobody edits a record, so it has no history.
        absent = address in (
            page_of(rows[f"leaderboard_{name}"], "history") for name in ("auditentry", "mail")
        )
        assert send(address, follow=True).status_code == (403 if closed else 404 if absent else 200), address


def test_filters_searches_and_lookups_reach_no_other_task(cast, rows, own_rows):
    desk = Desk(cast.other_organizer)
    for query in (
        f"submissions/submission/?task={cast.task.pk}",
        f"submissions/submission/?phase={cast.blind.pk}&team={cast.ours.pk}",
        f"submissions/submission/?task={'9' * 30}&phase=x",
        "leaderboard/team/?q=alice",
        "leaderboard/auditentry/?q=act",
    ):
        page = desk.read(f"/admin/{query}")
        assert 'class="empty"' in page and not [secret for secret in SECRETS if secret in page]
    for query in ("team/?memberships__user__password__startswith=m", "task/?organizers__id__exact=1"):
        assert desk.client.get(f"/admin/leaderboard/{query}").status_code == 400

    shortcut = f"/admin/r/{ContentType.objects.get_for_model(cast.task).pk}/{cast.task.pk}/"
    assert desk.client.get(shortcut).status_code == 404


def test_no_form_or_action_accepts_another_tasks_row(cast, rows, own_rows):
    task, phase, team, system, _, _ = own_rows.values()
    page = cast.task.pages.create(slug="p", title="Secret page", body="x")
    cast.task.teams.update(approved=False)
    Submission.objects.update(status="failed")
    desk, before = Desk(cast.other_organizer), everything()
    track, member = cast.task.tracks.first(), cast.alice.memberships.get()
    for row, step, field, foreign in (
        (phase, "extend", "team", cast.ours),
        (phase, "grant", "team", cast.ours),
        (phase, "upload-baseline", "track", track),
        (phase, "remove-dataset", "dataset", cast.blind.datasets.first()),
        (team, "move-member", "team", cast.ours),
        (team, "remove-member", "membership", member),
        (team, "password-link", "membership", member),
        (system, "move", "track", track),
        (task, "remove-organizer", "user", cast.organizer),
    ):
        assert f"{field}: Select a valid choice" in desk.refused(row, step, **{field: foreign.pk})
    for name, action in (("leaderboard_team", "approve"), ("submissions_submission", "retry")):
        selection = {"action": action, "_selected_action": [rows[name].pk]}
        desk.client.post(reverse(f"admin:{name}_changelist"), selection)
    desk.edit(task, tracks__0__id=track.pk, tracks__0__name="Taken")
    desk.edit(task, pages__TOTAL_FORMS=1, pages__INITIAL_FORMS=1, pages__0__id=page.pk, pages__0__DELETE="on")
    desk.edit(phase, datasets__0__id=cast.blind.datasets.first().pk, datasets__0__label="Taken")
    assert cast.blind.datasets.first().label != "Taken"
    assert everything() == before


def test_an_operator_manages_accounts_but_cannot_lock_themselves_out(cast, operator):
    assert "/password/reset/key/" in operator.do(cast.organizer, "password-link")
    operator.edit(cast.organizer, is_staff=None)
    assert client_of(cast.organizer).get(page_of(cast.task)).status_code == 302
    operator.do(cast.bob, "discard")
    assert not User.objects.filter(pk=cast.bob.pk).exists()
    me = User.objects.get(is_superuser=True)
    operator.edit(me, is_superuser=None)
    assert me.is_superuser and "your own account" in operator.refused(me, "discard")
