import json

from django.test import Client

from tests.callers import DEV, TASK, Caller, refusal

TEAM = TASK + "team/"
HUGE = "9" * 30


def test_a_missing_or_bad_token_is_a_401_that_does_not_repeat_it(cast):
    token = Caller(cast.alice).token
    assert refusal(Client().post(DEV + "submissions/"))[:2] == (401, "no-token")
    for header in (
        f"Bearer {token}x",
        f"Token {token}",
        token,
        f"Bearer {token} more",
        "Bearer",
        "Bearer é\0",
    ):
        for path in ("/api/v1/me/", DEV + "leaderboard/"):
            response = Client().get(path, headers={"Authorization": header})
            assert refusal(response)[:2] == (401, "bad-token")
            assert response["WWW-Authenticate"] == "Bearer"
            assert token.encode() not in response.content
    assert Client().get("/api/v1/me/", headers={"Authorization": f"bearer  {token}"}).status_code == 200


def test_a_browser_session_reads_but_needs_a_csrf_token_to_write(cast):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(cast.alice)
    assert "private" in browser.get(TEAM)["Cache-Control"]
    assert browser.get(TEAM).json()["name"] == "Ours"
    assert refusal(browser.post(TEAM + "leave/"))[:2] == (403, "not-allowed")


def test_awkward_json_gets_an_error_that_names_the_cause(cast):
    caller = Caller(cast.stranger)
    for body, expected in [
        (b"{'name': 1}", (400, "bad-json", None)),
        (b'{"name": "\xff"}', (400, "bad-json", None)),
        (b"[1]", (400, "bad-json", None)),
        (b"null", (400, "bad-json", None)),
        (b"[" * 100_000, (400, "bad-json", None)),
        (b'{"name": ' + b"9" * 5000 + b"}", (400, "bad-json", None)),
        (b'{"name": "' + b"x" * 300_000 + b'"}', (413, "too-large", None)),
        (b'{"name": ' + b"[" * 500 + b"]" * 500 + b"}", (400, "invalid", "name")),
        (b'{"name": "a\\u0000"}', (400, "invalid", "name")),
        (b'{"name": "\\ud800"}', (400, "invalid", "name")),
        (b'{"name": "A", "accepts_terms": {"\\ud800": 1}}', (400, "invalid", "accepts_terms")),
        (b"", (400, "invalid", "name")),
    ]:
        assert refusal(caller.post(TEAM, body, content_type="application/json")) == expected, body[:40]
    assert cast.task.teams.count() == 2


def test_an_error_that_quotes_a_lone_surrogate_is_still_utf8(cast):
    alice = Caller(cast.alice)
    system = alice.send(TASK + "systems/", {"name": "Sys", "track": "llm"}).json()
    for facts in ({"\ud800": None}, {"\ud800": "x"}):
        response = alice.send(f"{TASK}systems/{system['id']}/", {"facts": facts}, "patch")
        assert refusal(response) == (400, "invalid", "facts")
        assert "\\ud800" in response.json()["detail"]


def test_json_as_windows_shells_save_it_reads_the_same(cast):
    alice = Caller(cast.alice)
    for encoding in ("utf-8-sig", "utf-16"):
        body = json.dumps({"name": "Žluťoučký", "track": "llm"}, ensure_ascii=False).encode(encoding)
        assert (
            alice.post(TASK + "systems/", body, content_type="application/json").json()["name"] == "Žluťoučký"
        )


def test_wrong_addresses_methods_and_bodies_are_answered_in_json(cast):
    alice = Caller(cast.alice)
    for path in (f"submissions/{HUGE}/", f"tasks/demo/systems/{HUGE}/", f"tasks/?page={HUGE}", "nothing/"):
        assert refusal(alice.get(f"/api/v1/{path}"))[:2] == (404, "not-found")
    assert alice.get(f"/api/v1/tasks/?page_size={HUGE}").json()["count"] == 2
    assert refusal(alice.get("/api/v1/submissions/?task=%00"))[0] == 400
    assert refusal(alice.put(TEAM))[:2] == (405, "method-not-allowed")
    assert refusal(alice.send(DEV + "submissions/", {"file": "x"}))[:2] == (415, "unsupported-media-type")
    assert refusal(alice.generic("POST", DEV + "submissions/", b"x", "multipart/form-data"))[0] == 400


def test_an_upload_past_the_limit_is_a_413(cast, settings):
    settings.MAX_UPLOAD_BYTES = 10
    for size in (11, 2**21):
        assert refusal(Caller(cast.alice).upload(bytes(size))) == (413, "too-large", "file")
