"""Lists in and out of the admin."""

import csv
import io

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from leaderboard import audit
from leaderboard.models import AuditEntry, FormerMember, Membership, Team
from leaderboard.participants import accounts, terms
from submissions import intake
from submissions.edition import overview
from tests.cast import answers, make_team, make_user, scored, upload_of
from tests.desk import Desk, text_of

TEAMS, SUBMISSIONS, LOG = "leaderboard/team", "submissions/submission", "leaderboard/auditentry"
FORM = """Timestamp;Team name;Affiliation;Emails
1;Alpha;;a@example.org, b@example.org
2; ALPHA ;Uni;b@example.org c@example.org
3;Alpha 2;Uni;a@example.org, d@example.org
4;Ours;Lab;alice@example.org, bob@example.org, stranger@example.org, e@example
5;;Uni;f@example.org
6;Nobody;Uni;g(at)example.org
7;Slipped;Uni;h@example.org;i@example.org
"""


def download(desk, model, query=""):
    response = desk.client.get(f"/admin/{model}/csv/?{query}")
    assert response["Content-Disposition"].startswith("attachment")
    return response.content


def rows(desk, model, query=""):
    return list(csv.DictReader(io.StringIO(download(desk, model, query).decode("utf-8-sig"), newline="")))


def file(content):
    return SimpleUploadedFile("form.csv", content if isinstance(content, bytes) else content.encode("utf-16"))


def preview(desk, task, content, **data):
    tab = desk.open(task, "import-teams")
    return tab, tab.send(file=file(content), **data).context["outcomes"]


def members(task):
    return {t.name: [m.user.email.partition("@")[0] for m in t.memberships.all()] for t in task.teams.all()}


def stored():
    return [list(model.objects.values()) for model in (Team, Membership, User, AuditEntry)]


def test_a_form_is_previewed_row_by_row_then_imported_and_a_second_time_changes_nothing(cast, desk):
    before = stored()
    tab, outcomes = preview(desk, cast.task, FORM)
    assert stored() == before
    verdicts = ["new team", "adds to the team", "skipped", "adds to the team", *["skipped"] * 3]
    assert [each.verdict for each in outcomes] == verdicts
    for remark in ("is in “Alpha” already", "already in the team “Theirs”", "Left out: 'e@example'", "g(at)"):
        assert remark in tab.text
    assert "/password/reset/" not in tab.text

    page = text_of(tab.go_ahead(file=file(FORM)))
    assert "1 new team, 4 new members, 4 skipped rows" in page and page.count("/password/reset/key/") == 3
    assert members(cast.task) == {"Alpha": [*"abc"], "Ours": ["alice", "ann", "stranger"], "Theirs": ["bob"]}
    assert dict(cast.task.teams.values_list("name", "affiliation")) == {
        "Alpha": "Uni",
        "Ours": "Lab",
        "Theirs": "",
    }

    after = stored()
    tab, _ = preview(desk, cast.task, FORM)
    assert "would change nothing" in tab.text
    tab.go_ahead(file=file(FORM))
    assert stored() == after


def test_a_preview_that_no_longer_holds_is_shown_again(cast, desk):
    content = "Team,Email\nAlpha,a@example.org\n"
    tab, _ = preview(desk, cast.task, content)
    make_team(cast.task, "alpha", cast.stranger)
    tab.go_ahead(file=file(content))
    assert "have changed since the last preview" in tab.text and "Check that it is the same team" in tab.text
    assert members(cast.task)["alpha"] == ["stranger"]


def test_the_organizer_chooses_the_columns_that_headings_do_not_give_away(cast, desk):
    content = "Název týmu,Kontakt\nAlfa,a@example.org\n"
    tab, _ = preview(desk, cast.task, content)
    assert "Choose the column that holds the team's name" in tab.text
    tab.send(file=file(content), team="0")
    tab.go_ahead(file=file(content))
    assert members(cast.task)["Alfa"] == ["a"]


def test_an_import_lets_in_no_unverified_account_removed_member_or_suspended_team(cast, desk):
    accounts.get_or_create_account("u@example.org", verified=False)
    FormerMember.objects.create(team=cast.ours, user=cast.stranger)
    Team.objects.filter(pk=cast.theirs.pk).update(approved=False, suspended=True)
    content = "Team,Email\nU,u@example.org\nOurs,stranger@example.org\nTheirs,new@example.org\n"
    assert not any(each.changes_something for each in preview(desk, cast.task, content)[1])
    outcomes = preview(desk, cast.task, content, recognized="on")[1]
    assert [each.verdict for each in outcomes] == ["new team", "no change", "skipped"]


@pytest.mark.parametrize("name", ["=1+1", "a;-b", "'-x", "＠home", 'Žluť, "x"'])
def test_the_list_of_teams_imports_again_here_and_in_another_task(cast, desk, name):
    team = make_team(cast.task, name, make_user("-dash"), cast.stranger)
    Team.objects.filter(pk=team.pk).update(affiliation="+Lab; @Uni", approved=False)
    content = download(desk, TEAMS)
    outcomes = preview(desk, cast.task, content)[1]
    assert [(each.verdict, each.warnings) for each in outcomes] == [("no change", [])] * 3

    preview(Desk(cast.other_organizer), cast.other_task, content)[0].go_ahead(file=file(content))
    copy = cast.other_task.teams.get(affiliation="+Lab; @Uni", approved=False)
    assert members(cast.other_task)[copy.name] == ["-dash", "stranger"] and copy.name == name.lstrip("'")


def test_the_list_of_teams_has_members_terms_and_systems(cast, desk):
    cast.task.terms = "Be fair."
    cast.task.save()
    terms.record_acceptance(cast.task, cast.alice)
    intake.submit(cast.dev, cast.alice, upload_of(cast.dev, system="=Sys"))
    (ours,) = rows(desk, TEAMS, "q=alice")
    assert (ours["members"], ours["systems"]) == (
        "alice@example.org, ann@example.org",
        "'=Sys (Unconstrained)",
    )
    alice, ann = ours["accepted_terms"].splitlines()
    assert alice.startswith("alice@example.org: version 1 on 20") and ann == "ann@example.org: none"


def test_the_list_of_submissions_has_scores_bases_and_the_lists_filters(cast, desk):
    first = scored(cast.blind, cast.alice, answers(1.0), note="@note")
    intake.submit(
        cast.blind, cast.alice, upload_of(cast.blind, dict([*answers().items()][:1]), base=first.pk)
    )
    new, old = rows(desk, SUBMISSIONS)
    assert (old["score"], old["counts"], old["note"], old["base"]) == ("100.00", "yes", "'@note", "")
    assert (new["score"], new["state"], new["base"]) == ("", "queued", str(first.pk))
    assert [row["id"] for row in rows(desk, SUBMISSIONS, "status__exact=scored")] == [str(first.pk)]
    assert f"/admin/{SUBMISSIONS}/csv/?q=Ours" in desk.read(f"/admin/{SUBMISSIONS}/?q=Ours")
    assert rows(Desk(cast.other_organizer), SUBMISSIONS, f"task={cast.task.pk}") == []


def test_an_upload_that_waits_for_an_answer_is_not_listed_or_counted_as_rejected(cast, desk):
    rejected = scored(cast.blind, cast.bob, b"no zip")
    for _ in range(2):
        held = intake.submit(cast.blind, cast.alice, upload_of(cast.blind, b"same"), asks_about_twin=True)
    assert held.awaits_answer

    def listed(status):
        return [(int(row["id"]), row["state"]) for row in rows(desk, SUBMISSIONS, f"status__exact={status}")]

    assert listed("rejected") == [(rejected.pk, "rejected")]
    assert listed("held") == [(held.pk, "not submitted yet")]
    seen = overview.overview(cast.task)
    counts = dict(zip(overview.STATES, dict(seen.submissions)[cast.blind], strict=True))
    assert (counts["queued"], counts["rejected"], counts["not submitted yet"]) == (1, 1, 1)
    assert [refusal.latest for refusal in seen.refusals] == [rejected]
    assert "Not submitted yet" in desk.read(cast.task, "overview")


def test_the_audit_log_comes_whole_and_only_of_ones_own_tasks(cast, desk, operator):
    AuditEntry.objects.all().delete()
    for task in (cast.other_task, None, *[cast.task] * 120):
        audit.record(task, cast.bob, "edit", "Done", reason="a\n=b", changes=[audit.Change("Name", "x", "y")])
    own = rows(desk, LOG)
    assert len(own) == 120 and len(rows(operator, LOG)) == 122
    assert {(r["task"], r["person"], r["reason"], r["changes"]) for r in own} == {
        ("demo", "bob@example.org", "a\n'=b", "Name: “x” → “y”")
    }
