import io
import json
import os
import socket
import subprocess
import sys

import httpx
import pytest

from scoring.cli.client import credentials, site
from scoring.cli.client.credentials import Login, site_address
from scoring.cli.client.terminal import WrongCall


@pytest.fixture
def token(run, monkeypatch):
    """Alice's token, taken out of the environment."""
    secret = os.environ["COREFBOARD_TOKEN"]
    monkeypatch.delenv("COREFBOARD_TOKEN")
    monkeypatch.delenv("COREFBOARD_SITE")
    return secret


def pipe(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def test_a_token_is_stored_privately_however_its_file_was_saved(run, relay, token, tmp_path, monkeypatch):
    assert (
        run("status").err
        == "corefboard: No site is known. Run `corefboard login URL`, or set COREFBOARD_SITE.\n"
    )
    stored = tmp_path / "config" / "corefboard" / "login.json"
    for text, encoding in [
        (token, "ascii"),
        (f'"{token}"\r\n\r\n', "utf-8-sig"),
        (f"Token:\r\n{token}", "utf-16"),
    ]:
        pipe(monkeypatch, text.encode(encoding))
        done = run("login", f"{relay.url}/tasks/demo/")
        assert (done.status, done.err) == (0, "")
        assert "alice@example.org" in done.out and token not in done.out
        assert json.loads(stored.read_text()) == {
            "version": 1,
            "site": relay.url,
            "tokens": {relay.url: token},
        }
        assert stored.stat().st_mode & 0o777 == 0o600
        stored.chmod(0o644)
    assert run("status").status == 0
    stored.write_text("{")
    assert "is damaged" in run("status").err
    monkeypatch.setenv("COREFBOARD_TOKEN", token)
    assert (run("login", relay.url).status, run("status").status) == (0, 0)


def test_a_terminal_is_prompted_without_echo(run, relay, token, monkeypatch):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("getpass.getpass", lambda prompt: token)
    assert run("login", relay.url).status == 0
    assert credentials.current() == Login(relay.url, token)


def test_a_wrong_token_is_neither_stored_nor_repeated(run, relay, token, tmp_path, monkeypatch):
    for wrong, status in [(token[:-1], 1), ("", 2), (f"{token} é", 2)]:
        pipe(monkeypatch, wrong.encode())
        done = run("login", relay.url)
        assert (done.status, done.err.count("\n")) == (status, 1)
        assert token[:-1] not in done.err
    assert not (tmp_path / "config").exists()


def test_a_stored_token_goes_only_to_its_own_site(run, relay, live_server, token, monkeypatch):
    pipe(monkeypatch, token.encode())
    run("login", live_server.url)
    monkeypatch.setenv("COREFBOARD_SITE", relay.url)
    assert "not logged in" in run("status").err
    assert run("leaderboard", "--task", "demo", "--phase", "dev").status == 0
    assert {headers["Authorization"] for _, _, headers in relay.requests} == {None}


def test_a_redirect_is_reported_and_not_followed(run, relay, live_server):
    relay.fail("GET", "/me/", httpx.Response(307, headers={"Location": f"{live_server.url}/api/v1/me/"}))
    done = run("status")
    assert (done.status, len(relay.requests)) == (1, 1)
    assert f"redirects to {live_server.url}." in done.err


def test_another_kind_of_site_is_not_given_the_token(run, relay):
    for answer in (
        httpx.Response(200, text="<html>"),
        httpx.Response(404),
        httpx.Response(200, json={"a": 1}),
    ):
        relay.fail("GET", "/tasks/", answer)
        assert "does not answer as a corefboard site does" in run("login", relay.url).err
    assert [headers["Authorization"] for _, _, headers in relay.requests] == [None] * 3


def test_a_site_that_is_down_is_one_line(run, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("COREFBOARD_SITE", f"127.0.0.1:{closed.getsockname()[1]}")
        done = run("status")
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert "No answer from http://127.0.0.1:" in done.err


@pytest.mark.parametrize(
    ("typed", "address", "warned"),
    [
        ("Coref.Example.org", "https://coref.example.org", False),
        (" https://coref.example.org:443/tasks/x/?a=b ", "https://coref.example.org", False),
        ("localhost:8000", "http://localhost:8000", False),
        ("http://[::1]:8000/", "http://[::1]:8000", False),
        ("http://coref.example.org", "http://coref.example.org", True),
        ("http://127.0.0.1.example.org", "http://127.0.0.1.example.org", True),
    ],
)
def test_addresses_are_normalized_and_plain_http_beyond_loopback_is_warned_of(typed, address, warned, capsys):
    assert site_address(typed) == address
    site.warn_if_exposed(Login(address))
    assert ("unencrypted" in capsys.readouterr().err) == warned


@pytest.mark.parametrize(
    "typed", ["", "ftp://x.org", "https://", "a b", "x.org:99999", "me:pw@x.org", "a..b"]
)
def test_what_is_no_address_is_a_wrong_call(typed):
    with pytest.raises(WrongCall, match="Expected a site's address"):
        site_address(typed)


def test_the_client_imports_no_django():
    modules = ", ".join(
        f"scoring.cli.client.{n}" for n in ("login", "download", "submit", "status", "leaderboard")
    )
    code = f"import sys, {modules}; print(sorted({{'django', 'numpy', 'celery'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
