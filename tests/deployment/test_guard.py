"""What every request passes through, and the health checks."""

import httpx

from leaderboard.config.wsgi import application
from leaderboard.participants import tokens
from submissions import intake
from submissions.queue import leases
from tests.cast import client_of, upload_of

UPLOADS = "/api/v1/tasks/demo/phases/dev/submissions"


def test_an_upload_to_an_address_without_its_slash_is_refused_and_not_redirected(cast, client):
    response = client.post(UPLOADS)
    assert (response.status_code, response.json()["code"]) == (400, "missing-slash")
    assert client.get(UPLOADS).status_code == 301


def test_a_charset_that_is_no_use_does_not_break_an_upload(live_cast):
    token = tokens.issue(live_cast.alice, "t")[1]
    form = {"files": {"file": b"zip"}, "data": {"track": "llm", "system": "Žluť"}}
    with httpx.Client(transport=httpx.WSGITransport(application), base_url="http://localhost") as client:
        for charset in ("charset=hex", "charset=undefined", "charset=utf-16", "charset*=hex''%41"):
            headers = {
                "Authorization": f"Bearer {token}",
                "Content-Type": f"multipart/form-data; {charset}; boundary=cut-here",
            }
            response = client.post(f"{UPLOADS}/?a=b", headers=headers, **form)
            assert (response.status_code, response.json()["system"]) == (201, "Žluť")


def test_an_address_past_the_request_rate_is_told_when_to_come_back(cast, client, settings):
    settings.REQUESTS_PER_MINUTE = 2
    # Five, in case a new minute begins among them.
    refused = [r for r in (client.get("/api/v1/tasks/") for _ in range(5)) if r.status_code == 429]
    assert refused[0].json()["code"] == "rate-limit"
    assert 1 <= int(refused[0]["Retry-After"]) <= 60
    assert client.get("/api/v1/tasks/", REMOTE_ADDR="192.0.2.1").status_code == 200


def test_the_queues_state_is_for_superusers_alone(cast, client):
    def status(user):
        by_token = client.get(
            "/healthz/queue", headers={"Authorization": f"Bearer {tokens.issue(user, 't')[1]}"}
        )
        return {by_token.status_code, client_of(user).get("/healthz/queue").status_code}

    assert client.get("/healthz").json() == {"status": "ok"}
    assert client.get("/healthz/queue").status_code == 403
    assert client.get("/healthz/queue", headers={"Authorization": "Bearer cfb_wrong"}).status_code == 403
    assert status(cast.alice) == status(cast.organizer) == {403}
    cast.stranger.is_superuser = True
    cast.stranger.save()
    assert status(cast.stranger) == {200}


def test_the_queues_state_has_its_depth_oldest_wait_and_heartbeats(cast):
    jobs = [intake.submit(cast.dev, cast.alice, upload_of(cast.dev, b"zip")).jobs for _ in range(3)]
    jobs[0].update(created_at=leases.from_now(-5000))
    jobs[1].update(created_at=leases.from_now(-1000))
    leases.claim("one")
    leases.beat("one")
    cast.stranger.is_superuser = True
    cast.stranger.save()
    state = client_of(cast.stranger).get("/healthz/queue").json()
    assert (state["waiting"], state["waiting_uploads"], state["running"]) == (2, 2, 1)
    assert 999 < state["oldest_wait_seconds"] < 4000
    assert [(worker["name"], worker["alive"]) for worker in state["workers"]] == [("one", True)]
