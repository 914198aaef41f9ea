"""Files that go missing, rot or are pruned, and backups that fail."""

import hashlib
import os
import signal
import threading
import time
from datetime import timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage, storages
from django.core.management import CommandError, call_command
from django.utils import timezone

from leaderboard.storage import files, inventory, pruning
from submissions import backups, intake
from submissions.backups import manifest, restoring, rows, saving
from submissions.models import Job
from submissions.queue import worker
from tests.cast import scored, upload_of


@pytest.fixture
def site(transactional_db, settings, tmp_path, request):
    """The cast, with a storage of its own."""
    storage = settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path / "files"}}
    settings.STORAGES = settings.STORAGES | {"default": storage}
    (tmp_path / "backups").mkdir()
    return request.getfixturevalue("live_cast")


def on_disk(path):
    return Path(default_storage.path(path))


def age_all():
    for path in inventory.stored_paths():
        os.utime(on_disk(path), (time.time() - 2 * 86400,) * 2)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


HARMS = {
    "missing": lambda file: file.unlink(),
    "cut": lambda file: file.write_bytes(file.read_bytes()[:-5]),
    "emptied": lambda file: file.write_bytes(b""),
}


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("kind", ["text", "blob"])
def test_a_lost_file_fails_verify_and_backup_until_it_is_sent_again(site, tmp_path, capsys, kind, harm):
    target = tmp_path / "backups" / "site.zip"
    gold = files.read_text(site.dev.datasets.first().gold)

    def send():
        if kind == "text":
            return files.text_path(files.put_text(gold))
        return files.blob_path(intake.submit(site.dev, site.alice, upload_of(site.dev, b"an upload")).blob)

    path = send()
    call_command("backup", target)
    before = contents(target.parent)
    HARMS[harm](on_disk(path))
    with pytest.raises(CommandError, match="Missing or damaged: 1 of"):
        call_command("verify")
    state = "missing" if harm == "missing" else "damaged"
    assert f"{state}: {path}, needed by " in capsys.readouterr().out
    for name in ("site.zip", "new.zip"):
        with pytest.raises(CommandError, match=f"Nothing was written: 1 file.*{inventory.digest_in(path)}"):
            call_command("backup", target.with_name(name))
    with pytest.raises(CommandError, match="replaces nothing"):
        call_command("backup", target, "--incomplete")
    assert contents(target.parent) == before
    call_command("backup", tmp_path / "rest.zip", "--incomplete")
    assert "It lacks 1 file" in capsys.readouterr().err
    send()
    call_command("verify")
    call_command("backup", target)


@pytest.mark.parametrize("lost", [files.text_path, files.blob_path])
def test_a_text_and_a_blob_of_the_same_bytes_cannot_stand_in_for_each_other(site, tmp_path, lost):
    gold = files.read_text(site.dev.datasets.first().gold)
    path = lost(intake.submit(site.dev, site.alice, upload_of(site.dev, gold)).blob)
    on_disk(path).unlink()
    assert [(fault.path, fault.state) for fault in inventory.verify()[1]] == [(path, "missing")]
    assert backups.save(tmp_path / "rest.zip", incomplete=True).lost == {path}
    with ZipFile(tmp_path / "rest.zip") as archive:
        assert restoring._lost(archive, manifest.read(archive)) == {path}


def test_a_backup_that_is_told_to_stop_leaves_the_earlier_one_and_no_draft(site, tmp_path, monkeypatch):
    target = tmp_path / "backups" / "site.zip"
    call_command("backup", target)
    before = contents(target.parent)
    monkeypatch.setattr(rows, "read", lambda model: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        call_command("backup", target)
    assert contents(target.parent) == before


def test_pruning_removes_only_what_is_old_and_unneeded(site, capsys):
    submission = intake.submit(site.dev, site.alice, upload_of(site.dev, b"an upload"))
    needed = set(inventory.stored_paths())
    unneeded = {
        files.text_path(files.put_text(b"replaced")),
        files.blob_path(files.put_blob(ContentFile(b"x"))),
    }
    unneeded.add(default_storage.save("blobs/00/.draft-left", ContentFile(b"half")))
    resent = files.text_path(files.put_text(b"sent again"))
    age_all()
    young = {files.text_path(files.put_text(text)) for text in (b"its row is still to come", b"sent again")}
    for key, days in (("expired", -1), ("current", 1)):
        Session.objects.create(session_key=key, expire_date=timezone.now() + timedelta(days=days))
    call_command("prune", "--dry-run")
    *listed, summary = capsys.readouterr().out.splitlines()
    assert (set(listed), summary) == (unneeded, "Would remove 3 files (0.0 MB) and 1 expired login.")
    assert set(inventory.stored_paths()) == needed | unneeded | young and Session.objects.count() == 2
    call_command("prune")
    assert set(inventory.stored_paths()) == needed | young and resent in young
    assert Session.objects.get().pk == "current"
    submission.delete()
    assert set(pruning.prune().sizes) == {files.blob_path(submission.blob)}


def test_the_gold_that_scored_a_stale_run_is_kept(live_cast):
    result = scored(live_cast.dev, live_cast.alice).run.result
    digest = files.put_text(b"the earlier gold")
    age_all()
    assert files.text_path(digest) in pruning.prune(dry_run=True).sizes
    result.signed["gold"]["en_demo"] = digest
    result.save()
    assert files.text_path(digest) not in pruning.prune(dry_run=True).sizes


def test_a_file_stored_again_at_the_moment_of_its_deletion_survives(site, monkeypatch):
    path = files.text_path(files.put_text(b"unneeded until now"))
    age_all()
    delete, upload = (
        default_storage.delete,
        threading.Thread(target=files.put_text, args=[b"unneeded until now"]),
    )

    def delete_after_the_upload_has_written(name):
        if name == path:
            upload.start()
            while on_disk(path).stat().st_mtime < time.time() - 3600:
                time.sleep(0.01)
        delete(name)

    monkeypatch.setattr(storages["default"], "delete", delete_after_the_upload_has_written)
    assert path in pruning.prune().sizes
    upload.join()
    assert files.read_text(hashlib.sha256(b"unneeded until now").hexdigest()) == b"unneeded until now"


def test_a_backup_is_whole_though_a_file_of_its_snapshot_is_pruned(site, tmp_path, monkeypatch):
    submission = intake.submit(site.dev, site.alice, upload_of(site.dev, b"an upload"))
    age_all()
    add_files, pruned = saving._Writer.add_files, []

    def prune_first(writer):
        if not pruned:
            submission.delete()
            pruned.extend(pruning.prune().sizes)
        return add_files(writer)

    monkeypatch.setattr(saving._Writer, "add_files", prune_first)
    assert not backups.save(tmp_path / "site.zip").lost
    assert pruned == [files.blob_path(submission.blob)]


def test_a_worker_prunes_once_a_day(site):
    path = files.text_path(files.put_text(b"replaced"))
    age_all()
    for _ in range(2):
        worker.schedule()
        worker.drain()
    first = Job.objects.get(kind="prune", status="done")
    assert not default_storage.exists(path)
    Job.objects.update(created_at=timezone.now() - timedelta(hours=25))
    worker.schedule()
    worker.drain()
    assert Job.objects.get(kind="prune", status="done") != first
