"""A small site with something in every table that matters, and the backup of it that is kept here.

`python -m tests.submissions.backups.sample` writes the files of the present format. Those of a released
format must never be written again: they stand for the backups that operators hold.
"""

import json
import shutil
import tempfile
from pathlib import Path
from zipfile import ZipFile

from submissions import joining
from tests.services import Site

HERE = Path(__file__).parent


def fill():
    """Run it in an empty site. Prints an API token."""
    from django.core.files.base import ContentFile

    from leaderboard.management.base import migrate
    from leaderboard.participants import tokens
    from leaderboard.results import analyses
    from leaderboard.storage import datasets
    from submissions import intake
    from submissions.edition import rescoring
    from submissions.queue import leases, processes, worker
    from submissions.rules import deadlines, quotas
    from tests.cast import Cast, answers, scored, upload_of

    migrate()
    cast = Cast()
    cast.task.pages.create(slug="rules", title="Pravidla", body="Žluťoučký kůň, שלום, 😀\n")
    datasets.store_download(
        cast.dev, "notes", ContentFile(bytes(range(256)), name="notes.bin"), title="Notes"
    )
    joining.invite(cast.ours)
    quotas.grant(cast.dev, cast.ours, 1, actor=cast.organizer, reason="An outage")
    deadlines.extend(
        cast.dev, cast.dev.closes.replace(year=2999, day=1), team=cast.ours, actor=None, reason="Illness"
    )
    # So that the phase is still open whenever this is restored.
    cast.dev.closes = None
    cast.dev.save()
    scored(cast.blind, cast.bob)
    cast.blind.datasets.last().delete()
    rescoring.start(cast.blind, actor=cast.organizer)
    analyses.request([scored(cast.dev, cast.alice).run.result])
    scored(cast.dev, cast.bob, b"not a zip")
    worker.drain()
    processes.stop_all()
    # Unfinished: one held by a worker that is gone, and one waiting.
    for user, system in ((cast.bob, "Running"), (cast.alice, "Waiting")):
        intake.submit(cast.dev, user, upload_of(cast.dev, answers(quality=1.0), system=system))
    leases.claim("gone")
    print(tokens.issue(cast.alice, "Sample")[1])


def make(folder):
    """The path of a new backup, and a token that its site knows."""
    with Site(folder, {"COREFBOARD_LEASE_SECONDS": "1"}) as site:
        code = (
            "from tests.submissions.backups.sample import fill\n"
            # The real hasher takes seconds.
            "from django.contrib.auth.hashers import PBKDF2PasswordHasher as H; H.iterations = 1000; fill()"
        )
        token = site.python(code).strip()
        site.run("backup", "site.zip")
    return folder / "site.zip", token


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        backup, token = make(Path(scratch))
        with ZipFile(backup) as archive:
            name = f"format-{json.loads(archive.read('manifest.json'))['format']}"
        shutil.copyfile(backup, HERE / f"{name}.zip")
    (HERE / f"{name}.json").write_text(json.dumps({"token": token}) + "\n")
