"""What the audit log keeps, shows and finds."""

import re
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.test import Client

from leaderboard import audit
from leaderboard.admin import differences
from leaderboard.admin.links import list_of, page_of
from leaderboard.models import AuditChange, AuditEntry, Phase, Run
from leaderboard.participants import tokens
from leaderboard.storage import files
from submissions.rules import counted_run
from tests.cast import client_of, make_user, scored
from tests.desk import Desk, last_act
from tests.leaderboard.props import view


def found(user, **query):
    response = client_of(user).get(list_of(AuditEntry), query)
    return [entry.summary for entry in response.context["cl"].result_list]


@pytest.fixture
def operator(cast):
    user = make_user("operator")
    user.is_staff = user.is_superuser = True
    user.save()
    return user


def test_a_run_is_named_and_found_as_its_submission(cast):
    submission = scored(cast.dev, cast.alice)
    counted_run.set_standing(submission, Run.Standing.DISQUALIFIED, actor=cast.organizer, reason="Copied")
    entry = cast.task.audit_entries.get(action="disqualified")
    assert (entry.actor_name, entry.team_name) == (cast.organizer.email, "Ours")
    assert (entry.object_name, str(submission) in entry.summary) == (str(submission), True)
    audit.record(cast.task, cast.bob, "edit", f"Submission {submission.pk}1", about=cast.theirs)
    for query in (
        {"q": str(submission)},
        {"q": "organizer@ ours"},
        {"actor": cast.organizer.email},
        {"team": cast.ours.pk},
        {"object": audit.key_of(submission)},
    ):
        assert entry.summary in found(cast.organizer, **query), query
        assert f"Submission {submission.pk}1" not in found(cast.organizer, **query), query
    assert found(cast.organizer, object="leaderboard.team:0") == []


def test_a_change_at_the_end_of_a_long_text_is_shown_and_found(cast):
    terms = "Be fair to all. " * 200
    desk = Desk(cast.organizer)
    desk.edit(cast.task, terms=f"{terms}Gold is <b>allowed</b>.")
    desk.edit(cast.task, terms=f"{terms}Gold is forbidden.")
    page = desk.client.get(list_of(AuditEntry), {"q": "forbidden"}).text
    assert "Gold is <del>&lt;b&gt;allowed&lt;/b&gt;.</del><ins>forbidden.</ins>" in page
    assert page.count("Be fair") < 5
    assert desk.read(last_act(cast.task)).count("Be fair") == 400


def test_an_edit_of_a_tasks_parts_keeps_their_old_and_new_values(cast):
    cast.task.pages.create(slug="faq", title="FAQ", body="Ask us.")
    Desk(cast.organizer).edit(cast.task, tracks__0__name="Prompted", pages__0__DELETE="on")
    changes = list(last_act(cast.task).changes.values_list("label", "old", "new"))
    assert ("Track “Prompted”: Name", "LLM", "Prompted") in changes
    assert ("Ask us.", "") in [values[1:] for values in changes if "Page “FAQ” deleted" in values[0]]


@pytest.mark.parametrize("lines", [40, 3000])
def test_distant_changes_are_each_shown(lines):
    old = "".join(f"line number {n}\n" for n in range(lines))
    shown = differences.marked_up(old, old.replace(" 3\n", " three\n").replace(" 33\n", " many\n"))
    assert [each.split()[-1] for each in re.findall("<ins>([^<]*)", shown)] == ["three", "many"]
    assert "number 20" not in shown


def test_entries_outlive_a_team_and_a_participant_but_not_the_address(cast):
    changes = [audit.Change("Members", [cast.bob], [])]
    summary = "Bob@example.org, not jimbob@example.org or bob@example.org.uk, left."
    audit.record(cast.task, cast.bob, "leave", summary, about=cast.theirs, changes=changes)
    cast.bob.delete()
    cast.theirs.delete()
    entry = last_act(cast.task)
    assert re.fullmatch(r"deleted account \w{10}", entry.actor_name)
    assert entry.summary == summary.replace("Bob@example.org", entry.actor_name)
    assert (AuditChange.objects.get().old, entry.team_name) == (entry.actor_name, "Theirs")
    AuditEntry.objects.update(summary="Left.")
    for query in ("BOB@example.org", "Theirs", entry.actor_name):
        assert found(cast.organizer, q=query) == ["Left."]
    assert found(cast.organizer, q="ann@example.org") == []


def test_an_organizer_stays_named_and_is_told_so(cast, operator):
    cast.task.organizers.add(operator)
    assert "keep your address" in client_of(cast.organizer).get("/account/delete/").text
    assert "keep your address" not in client_of(cast.bob).get("/account/delete/").text
    audit.record(cast.task, cast.organizer, "edit", "An act.")
    cast.organizer.delete()
    assert "organizer@example.org (account deleted)" in Desk(operator).read(list_of(AuditEntry))


def test_changes_to_accounts_are_logged_for_the_operator_alone(cast, operator):
    desk = Desk(operator)
    desk.edit(cast.stranger, is_staff="on")
    desk.edit(EmailAddress.objects.get(user=cast.stranger), verified=None)
    desk.do(cast.stranger, "password-link")
    desk.do(cast.stranger, "discard")
    entries = AuditEntry.objects.filter(task=None).order_by("pk")
    assert [each.action for each in entries] == ["edit", "edit", "password-link", "delete-account"]
    assert list(AuditChange.objects.values_list("label", "old", "new")) == [
        ("Staff status", "no", "yes"),
        ("Verified", "yes", "no"),
    ]
    assert "stranger" not in repr([*entries.values(), *LogEntry.objects.values()])
    assert len(found(operator, q="stranger@example.org")) == 4
    assert "Staff status" in desk.read(entries[0])
    assert "operator@" not in Desk(cast.organizer).read(list_of(AuditEntry))
    assert client_of(cast.organizer).get(page_of(entries[0])).status_code == 404


def test_people_appointed_from_the_shell_are_logged(cast):
    call_command("add_organizer", "new@example.org", task=cast.task.slug, operator=True)
    assert "new@example.org" in cast.task.audit_entries.get(action="add-organizer").summary
    assert AuditEntry.objects.get(task=None, action="add-operator").object_name == "new@example.org"


@pytest.mark.parametrize("secret", [True, False])
def test_each_route_to_secret_gold_is_logged(cast, tmp_path, secret):
    phase, client = cast.dev, client_of(cast.organizer)
    scored(phase, cast.alice)
    Phase.objects.filter(pk=phase.pk).update(gold_public=not secret, opens=phase.opens - timedelta(days=1))
    blob = files.put_blob(ContentFile(b"gold"))
    for slug, holds_gold in (("key", True), ("plain", False)):
        phase.downloads.create(slug=slug, title=slug, blob=blob, file_name="a", size=4, holds_gold=holds_gold)
    bearer = Client(headers={"Authorization": f"Bearer {tokens.issue(cast.organizer, 'script')[1]}"})
    for name in ("key", "plain"):
        assert client.get(f"/tasks/demo/dev/downloads/{name}/").status_code == 200
        assert bearer.get(f"/api/v1/tasks/demo/phases/dev/downloads/{name}/").status_code == 200
    for _ in range(2):
        assert view(cast.dev, user=cast.organizer).status_code == 200
    logged = cast.task.audit_entries.filter(action__startswith="gold-", actor=cast.organizer)
    assert [each.action for each in logged] == ["gold-view", "gold-download", "gold-download"] * secret
    call_command("export_task", "demo", tmp_path / "copy")
    assert last_act(cast.task).action == "export"
