"""Gold of 22 datasets, from its upload in the admin until the phase is ready, against release 1.

    python -m benchmarks.gold DATA ../corefboard-1 --python ../corefboard-1/.venv/bin/python

No two datasets have the same bytes, so nothing is saved by a content hash. Today's time includes starting
the two job processes, and their CPU time is counted. The benchmark fails unless both releases store the same
gold and offer the same files.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.datasets import copy_at_crac_size, files_by_dataset
from benchmarks.measuring import Cost, parser, run

# It runs under either release, and so reaches the site only through its pages and models.
PROGRAM = """
import hashlib, io, json, os, sys, time, zipfile
sys.path.insert(0, sys.argv[1])
import django
django.setup()
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from leaderboard.models import Task

call_command("migrate", verbosity=0)
task = Task.objects.create(slug="crac", title="CRAC size")
task.tracks.create(slug="unconstrained", name="Unconstrained")
phase = task.phases.create(slug="dev", name="Dev", opens=task.created_at, visibility="public")
client = Client(SERVER_NAME="localhost")
client.force_login(User.objects.create_superuser("operator", "operator@example.org"))
page = f"/admin/leaderboard/phase/{phase.pk}/"
client.get(page + "gold/")

start, before = time.perf_counter(), os.times()
with open(sys.argv[2], "rb") as file:
    client.post(page + "gold/", {"file": file})
request = time.perf_counter() - start
if not phase.datasets.exists():
    from submissions.queue import processes, worker
    worker.drain()
    processes.stop_all()
assert "Ready to open." in client.get(page + "readiness/").content.decode()
seconds, cpu = time.perf_counter() - start, sum(os.times()[:4]) - sum(before[:4])

offered, size = {}, 0
for download in phase.downloads.all():
    size += download.size
    with zipfile.ZipFile(io.BytesIO(client.get(download.get_absolute_url()).getvalue())) as archive:
        offered[download.slug] = {n: hashlib.sha256(archive.read(n)).hexdigest() for n in archive.namelist()}
print(json.dumps({"request": request, "seconds": seconds, "cpu": cpu, "offered": offered, "size": size}))
"""


def lay_out(source: Path, scratch: Path) -> str:
    for name, path in files_by_dataset(copy_at_crac_size(source, scratch / "gold")).items():
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace("# newdoc id = ", f"# newdoc id = {name}-"), encoding="utf-8")
    return shutil.make_archive(str(scratch / "gold"), "zip", scratch / "gold")


def measure(python: str, checkout: Path, gold: str, data: Path) -> tuple[dict[str, float], object, Cost]:
    """The figures, the digests of the offered files, and the cost of the whole program."""
    environment = {"COREFBOARD_DATA": str(data), "DJANGO_SETTINGS_MODULE": "leaderboard.config.settings"}
    output, cost = run([python, "-P", "-c", PROGRAM, checkout, gold], environment)
    figures = json.loads(output)
    return figures, figures.pop("offered"), cost


def main() -> None:
    options = parser(__doc__, "corefboard's release 1").parse_args()
    for name in ("DATABASE_URL", "REDIS_URL", "COREFBOARD_S3_BUCKET", "COREFBOARD_URL"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        gold = lay_out(options.data / "gold", scratch)
        old = measure(options.python, options.peer, gold, scratch / "old")
        new = measure(sys.executable, Path(__file__).parent.parent, gold, scratch / "new")
    print("            request s  ready s  ratio   CPU s  ratio  peak MB  zips MB")
    for label, (figures, _, cost) in {"Release 1": old, "Today": new}.items():
        seconds, cpu = figures["seconds"], figures["cpu"]
        print(
            f"{label:10}{figures['request']:11.2f}{seconds:9.1f}{old[0]['seconds'] / seconds:6.1f}×"
            f"{cpu:8.1f}{old[0]['cpu'] / cpu:6.1f}×{cost.megabytes:9.0f}{figures['size'] / 2**20:9.1f}"
        )
    if old[1] != new[1]:
        sys.exit("The two releases offer different files.")


if __name__ == "__main__":
    main()
