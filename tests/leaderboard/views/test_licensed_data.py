"""Who gets restricted data, and how people come to accept the terms."""

import pytest
from django.utils import timezone

from leaderboard.models import Acceptance, FormerMember, Membership, Task, Team
from leaderboard.organizing import post_evaluation
from leaderboard.participants import teams, terms
from submissions import joining
from submissions.queue import worker
from tests.callers import DEV, TASK, Caller, offer, refusal
from tests.cast import answers, client_of, make_user, scored
from tests.desk import Tab

TERMS = "/tasks/demo/team/terms/"


def change(row, **values):
    vars(row).update(values)
    row.save()


@pytest.fixture
def cast(cast):
    """Of the members, only Alice has accepted."""
    change(cast.task, terms="Research only.", approval="manual")
    change(cast.dev, data_access="teams")
    cast.dev.datasets.update(licence="CC BY-NC 4.0", citation="@misc{demo}")
    offer(cast.dev, "input", b"words")
    offer(cast.dev, "gold", b"words", holds_gold=True)
    terms.accept(cast.task, cast.alice, version=1)
    return cast


def outcome(user, phase="dev"):
    """ "words", or the code of the refusal. Pages and the API, input and gold must agree."""
    caller, browser, found = Caller(user), client_of(user), set()
    for slug in ("input", "gold"):
        answer = caller.get(f"{TASK}phases/{phase}/downloads/{slug}/")
        assert browser.get(f"/tasks/demo/{phase}/downloads/{slug}/").status_code == answer.status_code
        found.add(answer.getvalue().decode() if answer.status_code == 200 else refusal(answer)[1])
    told = caller.get(f"{TASK}phases/{phase}/").json()["data_refusal"]
    assert found == {told["code"] if told else "words"}
    return found.pop()


@pytest.mark.parametrize(
    ("access", "expected"),
    [
        ("public", "words words words words words words words words"),
        ("participants", "sign-in no-team no-team terms-not-accepted words suspended words words"),
        ("teams", "sign-in no-team no-team terms-not-accepted not-approved suspended words words"),
    ],
)
def test_who_gets_the_data(cast, access, expected):
    change(cast.dev, data_access=access)
    waiting = make_user("waiting")
    joining.create_team(cast.task, waiting, name="New", accepts_terms=True)
    terms.accept(cast.task, cast.bob, version=1)
    teams.set_approved(cast.theirs, False, actor=None)
    outsiders = [None, cast.stranger, cast.other_organizer]
    readers = [*outsiders, cast.ann, waiting, cast.bob, cast.alice, cast.organizer]
    assert list(map(outcome, readers)) == expected.split()


def test_a_member_who_goes_loses_the_data_and_the_record_stays(cast):
    joining.remove_member(cast.ours, cast.alice, by=cast.ann)
    assert (outcome(cast.alice), Acceptance.objects.get().user) == ("no-team", cast.alice)


def test_a_new_account_is_no_way_out_of_a_suspension(cast):
    change(cast.dev, data_access="participants")
    teams.set_approved(cast.theirs, False, actor=None)
    team = joining.create_team(cast.task, cast.stranger, name="New", accepts_terms=True)
    FormerMember.objects.create(team=cast.theirs, returned_as=Membership.objects.get(team=team))
    assert outcome(cast.stranger) == "not-approved"
    teams.set_approved(team, True, actor=None)
    assert outcome(cast.stranger) == "words"


def test_publishing_post_evaluation_and_archiving_open_nothing(cast):
    change(cast.dev, published_at=timezone.now())
    later = post_evaluation.open_after(cast.dev, slug="post", name="Post", actor=None)
    assert later.data_access == "teams"
    change(later, data_access="public")
    change(cast.task, archived=True)
    for phase in ("dev", "post"):
        found = [outcome(user, phase) for user in (None, cast.stranger, cast.alice)]
        assert found == ["sign-in", "archived", "words"]
    change(cast.task, terms="Other.")
    Tab(client_of(cast.alice), TERMS).send()
    assert outcome(cast.alice) == "words"


def test_a_barred_reader_sees_what_exists_its_licence_and_what_to_do(cast):
    offer(cast.blind, "gold", b"secret", holds_gold=True)
    change(cast.blind, data_access="teams")
    phase = Caller().get(DEV).json()
    assert (phase["data_access"], phase["downloads"]) == ("teams", [])
    assert phase["restricted_downloads"][0] == {
        "slug": "input",
        "title": "input",
        "file_name": "a.zip",
        "size": 5,
    }
    assert {(d["licence"], d["citation"]) for d in phase["datasets"]} == {("CC BY-NC 4.0", "@misc{demo}")}
    assert Caller().get(TASK + "phases/eval/").json()["restricted_downloads"] == []
    assert refusal(Caller().get(TASK + "phases/eval/downloads/gold/"))[0] == 404
    for user, advice in ((None, "Sign in, and create"), (cast.ann, "Accept the task&#x27;s present terms")):
        for path in (TERMS, "/tasks/demo/"):
            page = client_of(user).get(path).text
            assert "CC BY-NC 4.0" in page and advice in page and "/downloads/input/" not in page
    assert "/dev/downloads/input/" in client_of(cast.alice).get("/tasks/demo/").text
    refused = client_of(cast.ann).get("/tasks/demo/dev/documents/")
    assert refused.status_code == 403 and f'href="{TERMS}"' in refused.text


def test_downloads_are_logged_once_and_not_as_secret_gold(cast):
    outcome(cast.alice)
    outcome(cast.ann)
    logged = cast.task.audit_entries.filter(action__contains="download")
    assert (
        list(logged.values_list("action", "actor", "team"))
        == [("data-download", cast.alice.pk, cast.ours.pk)] * 2
    )


def test_the_page_that_is_accepted_is_the_page_that_was_seen(cast):
    older = Tab(client_of(cast.ann), TERMS)
    change(cast.task, terms="No LLM providers.")
    older.send()
    assert not cast.ann.acceptances.exists() and outcome(cast.alice) == "terms-not-accepted"
    assert "Nothing was accepted" in older.client.get(TERMS).text
    assert TERMS in client_of(cast.alice).get("/tasks/demo/team/").text
    tab = Tab(client_of(cast.alice), TERMS)
    assert "No LLM providers." in tab.text and "changed since you accepted version 1" in tab.text
    tab.send()
    tab.send()
    assert outcome(cast.alice) == "words"
    accepted = cast.alice.acceptances.values_list("version__number", "version__text")
    assert list(accepted) == [(1, "Research only."), (2, "No LLM providers.")]


def test_terms_that_are_put_back_or_saved_by_a_browser_ask_nobody_again(cast):
    change(cast.task, terms="One.\nTwo.\n")
    terms.accept(cast.task, cast.ann, version=2)
    change(cast.task, terms="One.\r\nTwo.")
    assert outcome(cast.ann) == "words"
    change(cast.task, terms="Research only.")
    assert (outcome(cast.alice), outcome(cast.ann)) == ("words", "terms-not-accepted")
    change(cast.task, terms=" ")
    assert (outcome(cast.ann), cast.task.terms_versions.count()) == ("words", 2)


def test_the_api_accepts_only_the_version_that_was_read(cast):
    ann, stranger, path = Caller(cast.ann), Caller(cast.stranger), TASK + "terms/"
    assert ann.get(path).json() == {"version": 1, "text": "Research only.", "accepted_at": None}
    change(cast.task, terms="Other.")
    assert Caller().get(TASK).json()["terms_version"] == 2
    assert refusal(ann.send(path, {"version": 1}))[:2] == (409, "changed")
    assert refusal(ann.send(path)) == (400, "invalid", "version")
    assert ann.send(path, {"version": 2}).json()["accepted_at"] and outcome(cast.ann) == "words"
    assert refusal(stranger.send(path, {"version": 2}))[:2] == (403, "no-team")
    entry = {"name": "New", "accepts_terms": True, "code": joining.invite(cast.ours).code}
    for route in (TASK + "team/", "/api/v1/join/"):
        assert refusal(stranger.send(route, entry | {"terms_version": 1}))[:2] == (409, "changed")
    assert not Team.objects.filter(name="New").exists()
    assert stranger.send("/api/v1/join/", entry | {"terms_version": 2}).status_code == 200
    assert outcome(cast.stranger) == "words"


def test_changed_terms_lose_no_upload_and_hold_back_only_what_quotes_the_data(cast):
    teammates = scored(cast.dev, cast.ann)
    change(Task.objects.get(pk=cast.task.pk), terms="Other.")
    alice, files = Caller(cast.alice), answers()
    name = next(name for name in files if name.startswith("en_"))
    files[name] = files[name].replace(b"\n1\t", b"\n1\tWrong", 1)
    sent = alice.upload(files, partial="true").json()
    worker.drain()
    barred = alice.read(sent)
    assert barred["status"] == "scored" and barred["score"]
    assert alice.get(f"/api/v1/submissions/{sent['id']}/upload/").status_code == 200
    assert refusal(alice.get(f"/api/v1/submissions/{teammates.pk}/upload/"))[1] == "terms-not-accepted"
    alice.send(TASK + "terms/", {"version": 2})
    hidden, shown = (each["datasets"]["en_demo"]["problems"][0] for each in (barred, alice.read(sent)))
    assert "Wrong" in shown["message"] and "Accept the task's present terms" in hidden["message"]
    assert hidden | {"message": ""} == shown | {"message": ""}
