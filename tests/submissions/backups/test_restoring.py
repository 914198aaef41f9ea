"""Whole sites, saved and restored by the commands."""

import json
from zipfile import ZipFile

import pytest

from tests.cast import PASSWORD, answers, zipped
from tests.faults.stage import right_score
from tests.services import S3, Postgres, Site, wait_for
from tests.submissions.backups import sample

# Each row as the models give it, which owes nothing to the backup's own encoding.
DUMP = """
import json
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    for row in model.objects.order_by("pk").values() if model.__name__ != "Heartbeat" else ():
        print(model._meta.label, json.dumps(row, sort_keys=True, default=repr))
"""


def tables_of(backup):
    with ZipFile(backup) as archive:
        names = [name for name in archive.namelist() if name.startswith("tables/")]
        return {name: [json.loads(line) for line in archive.read(name).splitlines()] for name in names}


def files_of(site):
    folder = site.data / "files"
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_site_moves_to_postgresql_and_s3_and_back_unchanged(tmp_path):
    backup, _ = sample.make(tmp_path / "first")
    assert backup.stat().st_mode & 0o077 == 0
    with (
        Postgres() as postgres,
        S3() as s3,
        Site(tmp_path / "first") as first,
        Site(tmp_path / "last") as last,
    ):
        rows = first.python(DUMP)
        with Site(tmp_path / "moved", s3.new_bucket() | {"DATABASE_URL": postgres.new_database()}) as moved:
            moved.run("restore", backup)
            assert moved.python(DUMP) == rows
            moved.run("backup", tmp_path / "moved.zip")
            # New rows must not take the ids of restored ones.
            moved.run("add-team", "demo", "Late", "--member", "late@example.org")
        last.run("restore", tmp_path / "moved.zip")
        assert last.python(DUMP) == rows
        assert files_of(last) == files_of(first) != {}


@pytest.mark.parametrize("backup", sorted(sample.HERE.glob("format-*.zip")), ids=lambda path: path.stem)
def test_a_kept_backup_is_restored_whole_and_its_site_carries_on(tmp_path, backup):
    token = json.loads(backup.with_suffix(".json").read_text())["token"]
    with Site(tmp_path, {"COREFBOARD_LEASE_SECONDS": "3"}) as site, ZipFile(backup) as archive:
        site.run("restore", backup)
        site.run("backup", "again.zip")
        now = tables_of(tmp_path / "again.zip")
        for name, rows in tables_of(backup).items():
            # Later releases may add columns, and rows of their own such as permissions.
            assert [{key: new[key] for key in old} for old, new in zip(rows, now[name], strict=False)] == rows
        kept = [name for name in archive.namelist() if name.startswith("files/")]
        assert files_of(site) == {name.removeprefix("files/"): archive.read(name) for name in kept}

        site.serve()
        new = site.upload("demo/dev", token, zipped(answers()), system="New").raise_for_status().json()
        assert site.outcome(new["id"], token)["score"] == pytest.approx(right_score())
        unfinished = "SELECT id FROM submissions_job WHERE status != 'done'"
        wait_for(lambda: not site.query(unfinished), "the unfinished jobs")
        rows = site.http.get("/api/v1/tasks/demo/phases/dev/leaderboard/").json()["rows"]
        scores = {row["system"]: row["score"] for row in rows}
        assert scores.keys() == {"Sys", "Running", "Waiting", "New"}
        assert scores["Running"] == scores["Waiting"] == pytest.approx(100)
        site.http.get("/accounts/login/")
        form = {
            "login": "bob@example.org",
            "password": PASSWORD,
            "csrfmiddlewaretoken": site.http.cookies["csrftoken"],
        }
        assert site.http.post("/accounts/login/", data=form).status_code == 302


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_backup_of_an_older_schema_is_loaded_and_then_migrated(tmp_path, older_backup, database, request):
    variables = (
        {"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if database != "sqlite" else {}
    )
    with Site(tmp_path, variables) as site:
        # Already ahead of the backup, as a site that was started once is.
        site.run("migrate")
        site.run("restore", older_backup)
        site.run("migrate", "--check")
        # One of allauth's later migrations lowers the case of addresses.
        assert site.query("SELECT email FROM auth_user") == [("old@example.org",)]


@pytest.fixture
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="module")
def older_backup(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("older")) as site:
        site.run("migrate", "account", "0005")
        site.python(
            "from submissions.backups import schema\n"
            "schema.models_at(schema.applied())['auth.user'].objects.create(email='OLD@example.org')"
        )
        site.run("backup", "older.zip")
        assert site.query("SELECT email FROM auth_user") == [("OLD@example.org",)]
        return site.folder / "older.zip"
