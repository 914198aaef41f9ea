import json
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from leaderboard.errors import Unavailable
from leaderboard.storage import files
from submissions import backups, intake
from submissions.backups import manifest, rows, saving
from tests.cast import upload_of


def test_a_backup_is_one_moment_of_a_site_that_keeps_taking_uploads(live_cast, tmp_path, monkeypatch):
    cast, read, sent = live_cast, rows.read, []

    def upload():
        sent.append(intake.submit(cast.dev, cast.alice, upload_of(cast.dev, b"upload %d" % len(sent))))
        connection.close()

    def read_after_an_upload(model):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(upload).result()
        return read(model)

    upload()
    monkeypatch.setattr(rows, "read", read_after_an_upload)
    saved = backups.save(tmp_path / "site.zip")
    with ZipFile(tmp_path / "site.zip") as archive:
        manifest.verify(archive, manifest.read(archive))
        submission, job = (
            json.loads(archive.read(f"tables/submissions.{n}.jsonl")) for n in ("submission", "job")
        )
        assert archive.read(f"files/{files.blob_path(submission['blob'])}") == b"upload 0"
    assert len(sent) > 20
    assert submission["id"] == job["submission_id"] == sent[0].pk
    assert saved.lost == ()


def test_a_backup_that_lacks_a_file_is_kept_but_says_so(live_cast, tmp_path):
    submission = intake.submit(live_cast.dev, live_cast.alice, upload_of(live_cast.dev, b"to be lost"))
    default_storage.delete(files.blob_path(submission.blob))
    with pytest.raises(CommandError, match=f"incomplete: 1 file.*{submission.blob}"):
        call_command("backup", tmp_path / "site.zip")
    assert (tmp_path / "site.zip").exists()


def test_only_an_earlier_backup_is_replaced_and_only_by_a_whole_one(live_cast, tmp_path, monkeypatch):
    (tmp_path / "thesis").write_text("years of work")
    with pytest.raises(CommandError, match="is not a backup"):
        call_command("backup", tmp_path / "thesis")
    with pytest.raises(CommandError, match="no folder"):
        call_command("backup", tmp_path / "nowhere" / "site.zip")
    for _ in range(2):
        backups.save(tmp_path / "site.zip")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(default_storage, "open", lambda path: (tmp_path / "gone").open())
    with pytest.raises(Unavailable):
        backups.save(tmp_path / "site.zip")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_columns_said_to_name_files_exist():
    for label, columns in saving.DIGESTS.items():
        assert {apps.get_model(label)._meta.get_field(column).max_length for column in columns} == {64}
