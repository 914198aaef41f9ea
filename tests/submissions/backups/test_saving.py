import json
import re
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from leaderboard.errors import Conflict
from leaderboard.models.stored_files import NamesFiles
from leaderboard.storage import files
from leaderboard.storage.inventory import digest_in, named_by
from scoring.formats import Format
from submissions import backups, intake
from submissions.backups import manifest, rows
from submissions.queue import worker
from tests.cast import GOLD, converted, upload_of
from tests.submissions.backups import sample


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
    assert not saved.lost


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
    with pytest.raises(Conflict, match="missing or damaged"):
        backups.save(tmp_path / "site.zip")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_every_field_that_could_hold_a_digest_names_a_file_or_is_known_not_to():
    others = {
        f"{model.__name__}.{field.name}"
        for app in ("leaderboard", "submissions")
        for model in apps.get_app_config(app).get_models()
        for field in model._meta.fields
        if field.max_length == 64 and not isinstance(field, NamesFiles)
    }
    assert others == {
        *("ApiToken.digest", "Invitation.code", "Result.signature", "Rescoring.signature"),
        *("DatasetResult.fingerprint", "DatasetResult.annotation", "FormerMember.key", "DataChange.base"),
    }


def test_a_full_site_names_its_files_only_in_fields_that_say_so(tmp_path):
    with ZipFile(sample.make(tmp_path)[0]) as archive:
        contents = manifest.read(archive)
        stored = set(re.findall("[0-9a-f]{64}", " ".join(contents.files)))
        named = set()
        for label, member in contents.tables.items():
            for row in map(json.loads, archive.read(member).splitlines()):
                # A signature says which gold a result was scored with, and outlives that gold.
                row.pop("signed", None)
                paths = named_by(label, row)
                assert stored & set(re.findall("[0-9a-f]{64}", str(row))) == set(map(digest_in, paths)), label
                named |= paths
    assert named <= contents.files.keys()
    assert len(named) > 10


def test_a_backup_misses_a_file_that_only_a_checks_report_names(live_cast, tmp_path):
    members = {"en_demo.txt": converted(GOLD[sorted(GOLD)[1]], Format.TEXT)}
    upload = upload_of(live_cast.dev, members, track="llm", partial=True)
    check = intake.check(live_cast.dev, live_cast.alice, upload)
    worker.drain()
    check.refresh_from_db()
    restored = check.report.verdicts[1].restored
    default_storage.delete(files.text_path(restored))
    assert backups.save(tmp_path / "site.zip", incomplete=True).lost == {files.text_path(restored)}
