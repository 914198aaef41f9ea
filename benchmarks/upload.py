"""An upload of CRAC size, from sending it to seeing it ranked, on an embedded site on loopback.

    python -m benchmarks.upload DATA [--peer ../corefud-scorer --python ../corefud-scorer/venv/bin/python]

No two of the 22 datasets, and no two uploads, have the same bytes, so nothing is saved by a content hash.
The first upload is cold: the worker has yet to read gold. Memory is read from /proc, so this needs Linux.
"""

import json
import math
import re
import sys
import tempfile
import time
import zipfile
from io import BytesIO
from pathlib import Path
from typing import Any

from benchmarks.datasets import copy_at_crac_size, files_by_dataset, more_documents
from benchmarks.measuring import Cost, parser
from benchmarks.scorer import confirm, official
from scoring.limits import MB
from tests.services import Process, Site, wait_for

# Without the downloads that import-task would prepare, which scoring does not use.
SET_UP = """
from pathlib import Path
from django.core.management import call_command
from leaderboard.storage.datasets import store_dataset
from leaderboard.models import Task
call_command("migrate", verbosity=0)
task = Task.objects.create(slug="crac", title="CRAC size")
task.tracks.create(slug="unconstrained", name="Unconstrained")
phase = task.phases.create(slug="dev", name="Dev", opens=task.created_at, visibility="public")
for gold, public in zip(sorted(Path("gold").iterdir()), sorted(Path("input").iterdir()), strict=True):
    store_dataset(phase, gold.name, gold=gold.read_bytes(), public_input=public.read_bytes())
call_command("add_team", "crac", "Benchmark", member="team@example.org")
"""
ROLES = {"serve": "web", "worker --parent": "worker", "queue.child": "job process"}


def lay_out(source: Path, target: Path, times: int) -> None:
    for name, path in files_by_dataset(copy_at_crac_size(source, target)).items():
        text = path.read_text(encoding="utf-8").replace("# newdoc id = ", f"# newdoc id = {name}-")
        path.write_text(more_documents(text, times) if times > 1 else text, encoding="utf-8")


def zipped(answers: Path, number: int) -> bytes:
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(answers.iterdir()):
            marked = path.read_bytes().replace(b"# sent_id", b"# upload = %d\n# sent_id" % number, 1)
            archive.writestr(path.name, marked)
    return buffer.getvalue()


def until_ranked(site: Site, token: str, content: bytes, system: str) -> tuple[float, dict[str, Any]]:
    """The seconds, and the submission as the API shows it."""
    start = time.perf_counter()
    receipt = site.upload("crac/dev", token, content, system=system).raise_for_status().json()
    while site.query("SELECT 1 FROM submissions_submission WHERE finished_at IS NULL"):
        time.sleep(0.05)
    rows = site.http.get("/api/v1/tasks/crac/phases/dev/leaderboard/").json()["rows"]
    seconds = time.perf_counter() - start
    outcome = site.outcome(receipt["id"], token)
    if not any(row["system"] == system and row["rank"] for row in rows):
        sys.exit(f"The upload is {outcome['status']}: {outcome['reason']}")
    return seconds, outcome


def print_memory(web: Process) -> None:
    for pid, command in web.family().items():
        (peak,) = re.findall(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
        (role,) = (role for word, role in ROLES.items() if f" {word}" in command or f".{word}" in command)
        print(f"Peak memory, {role}: {int(peak) / 1024:.0f} MB")


def measure(site: Site, warm_rounds: int) -> tuple[dict[str, float], dict[str, Any]]:
    token = site.python(SET_UP).split()[-1]
    web = site.serve()
    wait_for(lambda: site.query("SELECT 1 FROM submissions_heartbeat"), "the worker")
    answers, rounds = site.folder / "answers", []
    for number in range(1 + warm_rounds):
        content = zipped(answers, number)
        seconds, outcome = until_ranked(site, token, content, f"Upload {number}")
        rounds.append(seconds)
    unpacked = sum(path.stat().st_size for path in answers.iterdir())
    print(f"{len(outcome['datasets'])} files, {unpacked / MB:.0f} MB, zipped to {len(content) / MB:.0f} MB")
    print_memory(web)
    return {
        "cold": rounds[0],
        f"warm (median of {warm_rounds})": sorted(rounds[1:])[warm_rounds // 2],
    }, outcome


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--answers", default="strong", help="a folder of CoNLL-U files in DATA/answers")
    arguments.add_argument("--times", type=int, default=1, help="repeat each dataset's documents so often")
    arguments.add_argument("--rounds", type=int, choices=(1, 3, 5, 7, 9), default=3, help="warm uploads")
    arguments.add_argument("--peer", type=Path, help="a checkout of the official scorer, to run beside")
    arguments.add_argument("--python", default=sys.executable, help="a Python that has its dependencies")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        gold, public, answers = (Path(scratch, name) for name in ("gold", "input", "answers"))
        lay_out(options.data / "gold", gold, options.times)
        lay_out(options.data / "input", public, options.times)
        lay_out(options.data / "answers" / options.answers, answers, options.times)
        with Site(Path(scratch), {"COREFBOARD_REUSE_SCORES": "no"}) as site:
            times, outcome = measure(site, options.rounds)
            offline = json.loads(site.run("score", gold, answers, "--input", public, "--json"))
        if not math.isclose(offline["scores"]["head"]["conll"], outcome["score"], abs_tol=1e-9):
            sys.exit("The site and `corefboard score` disagree.")
        baseline = None
        if options.peer:
            theirs, costs = official(options.python, options.peer, gold, answers)
            confirm(theirs, {name: dataset["scores"] for name, dataset in outcome["datasets"].items()})
            baseline = sum(costs.values(), Cost())
            print(
                f"Official scorer: {baseline.seconds:.0f} s, {baseline.megabytes:.0f} MB; all figures agree"
            )
    for label, seconds in times.items():
        print(
            f"Upload to rank, {label}: {seconds:.2f} s",
            f"({baseline.seconds / seconds:.0f}×)" if baseline else "",
        )


if __name__ == "__main__":
    main()
