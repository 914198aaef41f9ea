from http.client import HTTPConnection

from django.utils import timezone

from leaderboard.config import web_server
from leaderboard.times import RECEIVED_AT
from tests.services import free_port, wait_for


def test_a_request_is_timed_by_its_last_byte_and_not_by_its_turn_for_a_thread(monkeypatch):
    times, waiting = [], []

    def application(environ, start_response):
        times.append(environ[RECEIVED_AT])
        start_response("204 No Content", [])
        return []

    monkeypatch.setattr(web_server, "application", application)
    port = free_port()
    server, client = web_server.create("127.0.0.1", port), HTTPConnection("127.0.0.1", port)
    # As if every thread were busy.
    monkeypatch.setattr(server, "add_task", waiting.append)
    try:
        client.request("POST", "/", headers={"Content-Length": 3})
        server.asyncore.loop(timeout=0.05, map=server._map, count=3)
        sent = timezone.now()
        client.send(b"zip")
        wait_for(lambda: server.asyncore.loop(timeout=0.05, map=server._map, count=1) or waiting, "the body")
        queued = timezone.now()
        waiting[0].service()
    finally:
        client.close()
        server.task_dispatcher.shutdown()
        server.asyncore.close_all(server._map)
    assert sent <= times[0] <= queued
