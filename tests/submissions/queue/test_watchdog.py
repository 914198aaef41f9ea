import signal
import subprocess
from types import SimpleNamespace

import pytest
from django.db import OperationalError

from submissions.models import Heartbeat
from submissions.queue import leases, watchdog


@pytest.fixture
def child(transactional_db):
    with subprocess.Popen(["sleep", "600"]) as process:
        Heartbeat.objects.create(worker="w", pid=process.pid, seen_at=leases.from_now(-1000))
        yield process
        process.terminate()


def survives(child):
    try:
        return child.wait(0.2) != -signal.SIGKILL
    except subprocess.TimeoutExpired:
        return True


def test_only_unbroken_silence_with_a_working_database_ends_a_worker(child, monkeypatch):
    dog = watchdog.Watchdog("w")

    def look(times):
        for _ in range(times):
            dog.look([child.pid])

    look(watchdog.PATIENCE)
    Heartbeat.objects.update(seen_at=leases.from_now(0))
    look(watchdog.PATIENCE)
    with monkeypatch.context() as patch:
        patch.setattr(Heartbeat.objects, "filter", lambda **_: (_ for _ in ()).throw(OperationalError()))
        look(3 * watchdog.PATIENCE)
    look(watchdog.PATIENCE)
    assert survives(child)
    look(1)
    assert not survives(child)


@pytest.mark.parametrize(("total", "free", "warns"), [(100, 6, False), (100, 4, True), (2, 0.9, True)])
def test_the_health_check_tells_of_a_nearly_full_disk(db, client, monkeypatch, total, free, warns):
    monkeypatch.setattr(
        "shutil.disk_usage", lambda _: SimpleNamespace(total=total * 2**30, free=free * 2**30)
    )
    response = client.get("/healthz")
    assert response.status_code == 200
    assert response.json() == {"status": "ok"} | ({"warnings": ["disk nearly full"]} if warns else {})
