import hashlib
from datetime import timedelta

from django.utils import timezone

from submissions.rules import deadlines
from tests.callers import BLIND, DEV, TASK, Caller, add_row, offer, refusal


def test_tasks_are_public_unless_unlisted(cast):
    cast.other_task.listed = False
    cast.other_task.save()
    (task,) = Caller().get("/api/v1/tasks/").json()["results"]
    assert task == Caller().get(TASK).json()
    assert [(t["slug"], t["formats"]) for t in task["tracks"]][1] == ("unconstrained", ["conllu"])
    for path in ("/api/v1/tasks/other/", "/api/v1/tasks/other/phases/"):
        assert refusal(Caller(cast.alice).get(path))[:2] == (404, "not-found")
        assert Caller(cast.other_organizer).get(path).status_code == 200


def test_downloads_open_with_the_phase_and_gold_stays_private(cast):
    offer(cast.blind, "input", b"words")
    offer(cast.blind, "gold", b"secret", holds_gold=True)
    alice = Caller(cast.alice)
    (download,) = alice.get(BLIND).json()["downloads"]
    assert download["sha256"] == hashlib.sha256(b"words").hexdigest()
    assert alice.get(download["url"], headers={"Accept": "application/zip"}).getvalue() == b"words"
    assert refusal(alice.get(BLIND + "downloads/gold/"))[0] == 404
    assert Caller(cast.organizer).get(BLIND + "downloads/gold/").getvalue() == b"secret"
    assert len(alice.get(BLIND).json()["datasets"]) == 4

    cast.blind.opens = timezone.now() + timedelta(days=1)
    cast.blind.save()
    phase = alice.get(TASK + "phases/").json()["results"][1]
    assert (phase["state"], phase["datasets"], phase["downloads"]) == ("upcoming", [], [])
    assert refusal(alice.get(download["url"]))[0] == 404


def test_a_phase_tells_each_team_its_own_deadline(cast):
    cast.dev.closes = timezone.now() - timedelta(hours=1)
    cast.dev.save()
    deadlines.extend(cast.dev, timezone.now() + timedelta(hours=1), team=cast.ours, actor=None, reason="ill")
    ours, theirs = (Caller(user).get(DEV).json() for user in (cast.alice, cast.bob))
    assert ours["takes_uploads"] and ours["deadline"] > ours["closes"]
    assert not theirs["takes_uploads"] and theirs["deadline"] == theirs["closes"]


def test_a_team_is_created_joined_and_left(cast):
    cast.task.terms = "Be fair."
    cast.task.save()
    founder, colleague, team = Caller(cast.stranger), Caller(cast.other_organizer), TASK + "team/"
    assert refusal(founder.get(team))[:2] == (403, "no-team")
    assert refusal(founder.send(team, {"name": "New"})) == (400, "invalid", "accepts_terms")
    assert refusal(founder.send(team, {"name": "OURS", "accepts_terms": True}))[0] == 400
    assert founder.send(team, {"name": "New", "accepts_terms": True}).status_code == 201
    assert refusal(founder.send(team, {"name": "Newer", "accepts_terms": True}))[:2] == (409, "one-team")
    assert founder.get("/api/v1/me/").json() == {
        "email": "stranger@example.org",
        "teams": [{"task": "demo", "name": "New", "approved": True, "suspended": False}],
    }

    old, new = (founder.send(team + "invitation/").json() for _ in range(2))
    assert founder.get(team).json()["invitation"] == new
    assert (
        refusal(colleague.send("/api/v1/join/", {"code": old["code"], "accepts_terms": True}))[1] == "expired"
    )
    joined = colleague.send("/api/v1/join/", {"code": new["url"], "accepts_terms": True}).json()
    assert joined["members"] == ["stranger@example.org", "other-organizer@example.org"]

    assert founder.send(team + "leave/").status_code == 204
    assert colleague.get(team).json()["members"] == ["other-organizer@example.org"]


def test_a_system_is_added_described_and_deleted_by_its_team_alone(cast):
    alice, bob = Caller(cast.alice), Caller(cast.bob)
    path = f"{TASK}systems/{alice.send(TASK + 'systems/', {'name': 'Sys', 'track': 'llm'}).json()['id']}/"
    alice.send(
        path, {"url": "https://example.org/paper", "facts": {"model": "mT5", "updates": "9k"}}, "patch"
    )
    system = alice.send(path, {"name": "Better", "facts": {"updates": "", "batch-size": 8}}, "patch").json()
    assert (system["name"], system["url"]) == ("Better", "https://example.org/paper")
    assert system["facts"] == {"model": "mT5", "batch-size": "8"}
    for change in ({"url": "javascript:alert(1)"}, {"facts": {"colour": "red"}}, {"facts": {"model": []}}):
        assert refusal(alice.send(path, change, "patch")) == (400, "invalid", *change)
    assert {bob.send(path, method=method).status_code for method in ("get", "patch", "delete")} == {404}
    assert alice.get(TASK + "systems/").json()["results"] == [system]
    assert alice.delete(path).status_code == 204

    add_row(cast.dev, cast.ours, "Ranked", 50.0)
    (ranked,) = alice.get(TASK + "systems/").json()["results"]
    assert refusal(alice.delete(f"{TASK}systems/{ranked['id']}/"))[0] == 409


def test_a_token_is_listed_without_its_secret_and_revoked_by_its_owner_alone(cast):
    alice = Caller(cast.alice)
    Caller(cast.ann)
    (token,) = alice.get("/api/v1/tokens/").json()["results"]
    assert set(token) == {"id", "label", "created_at", "last_used_at"}
    assert Caller(cast.bob).delete(f"/api/v1/tokens/{token['id']}/").status_code == 404
    assert alice.delete(f"/api/v1/tokens/{token['id']}/").status_code == 204
    assert refusal(alice.get("/api/v1/me/"))[:2] == (401, "bad-token")
