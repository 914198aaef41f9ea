import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from types import SimpleNamespace

import httpx
import pytest

from scoring.cli.client import outcomes, site
from submissions.queue import worker
from tests.callers import Caller
from tests.cast import answers


class Relay(ThreadingHTTPServer):
    """Stands between the client and the live site, and fails where a test tells it to."""

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), Forward)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.http = httpx.Client(base_url=target, trust_env=False, timeout=60)
        self.requests = []
        self.faults = []

    def fail(self, method, ending, *faults):
        """A fault is "drop" (the site's answer is lost), "cut" (half of it is), or a response to send."""
        self.faults += [(method, ending, fault) for fault in faults]

    def next_fault(self, method, path):
        for entry in self.faults:
            if entry[0] == method and path.partition("?")[0].endswith(entry[1]):
                self.faults.remove(entry)
                return entry[2]
        return None

    def keys(self):
        return [h["Idempotency-Key"] for m, p, h in self.requests if m == "POST" and "/submissions/" in p]


class Forward(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, self.path, self.headers))
        response = fault = self.server.next_fault(self.command, self.path)
        if not isinstance(fault, httpx.Response):
            headers = self.headers.items()
            response = self.server.http.request(self.command, self.path, headers=headers, content=body)
        if fault == "drop":
            return
        self.send_response_only(response.status_code)
        for name, value in (dict(response.headers) | {"content-length": len(response.content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(
            response.content[: len(response.content) // 2] if fault == "cut" else response.content
        )

    do_POST = do_GET


@pytest.fixture
def relay(live_server, live_cast):
    with Relay(live_server.url) as server, server.http:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(relay, live_cast, tmp_path, monkeypatch, capsys):
    """Runs a client command as Alice. The queue is worked off whenever the client pauses to wait for it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("COREFBOARD_SITE", relay.url)
    monkeypatch.setenv("COREFBOARD_TOKEN", Caller(live_cast.alice).token)
    pauses = []
    monkeypatch.setattr(site, "time", SimpleNamespace(sleep=pauses.append, monotonic=time.monotonic))
    monkeypatch.setattr(outcomes, "time", SimpleNamespace(sleep=lambda _: worker.drain()))

    def command(name, *arguments):
        capsys.readouterr()
        pauses.clear()
        status = import_module(f"scoring.cli.client.{name}").main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, pauses=list(pauses))

    return command


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "answers").mkdir()
    for name, data in answers().items():
        (tmp_path / "answers" / name).write_bytes(data)
    return tmp_path / "answers"
