"""A restore that cannot be right changes nothing."""

import hashlib
import json
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

from leaderboard.models import Task
from tests.cast import zipped
from tests.submissions.backups.sample import HERE

KEPT = HERE / "format-1.zip"
TASKS = "tables/leaderboard.task.jsonl"


@pytest.fixture
def refused(db, tmp_path, settings):
    storage = settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path / "files"}}
    settings.STORAGES = settings.STORAGES | {"default": storage}

    def check(content, cause):
        tasks = list(Task.objects.values())
        (tmp_path / "site.zip").write_bytes(content)
        with pytest.raises(CommandError, match=cause):
            call_command("restore", tmp_path / "site.zip")
        assert list(Task.objects.values()) == tasks
        assert list(tmp_path.iterdir()) == [tmp_path / "site.zip"]

    return check


def edited(change):
    with ZipFile(KEPT) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(members, manifest)
    return zipped(members | {"manifest.json": json.dumps(manifest)})


def last_file(members):
    return max(name for name in members if name.startswith("files/"))


def escaping(members, manifest):
    members["files/../secret"] = members[TASKS]
    manifest["members"]["files/../secret"] = manifest["members"][TASKS]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda members, _: members.update({TASKS: members[TASKS].replace(b"demo", b"memo")}), "its hash"),
        (lambda members, _: members.update({last_file(members): b"other"}), "its hash"),
        (lambda members, _: members.pop(last_file(members)), "is missing"),
        (lambda _, manifest: manifest["members"].pop(TASKS), "tables do not fit"),
        (escaping, "does not belong"),
        (lambda _, manifest: manifest.update(format=999), "format 999.*Upgrade"),
        (lambda _, manifest: manifest["migrations"]["leaderboard"].append("9999_next"), "later release"),
        (lambda _, manifest: manifest.update(members=None), "not a corefboard backup"),
        (lambda _, manifest: manifest.clear(), "not a corefboard backup"),
    ],
)
def test_an_altered_or_later_backup_is_refused(refused, change, cause):
    refused(edited(change), cause)


def test_a_cut_off_or_corrupted_file_is_refused(refused):
    whole = KEPT.read_bytes()
    middle = len(whole) // 2
    refused(b"", "not a corefboard backup")
    refused(whole[:middle], "cut off")
    refused(whole[:middle] + bytes(500) + whole[middle + 500 :], "damaged")


def test_a_site_that_is_in_use_is_not_restored_over(refused):
    Task.objects.create(slug="ours", title="Ours")
    refused(KEPT.read_bytes(), "already has tasks")


@pytest.mark.parametrize("missing", [False, True])
def test_a_backup_of_a_file_that_was_already_lost_is_refused(refused, missing):
    def harm(members, manifest):
        gold = json.loads(members["tables/leaderboard.dataset.jsonl"].splitlines()[0])["gold"]
        name = f"files/texts/{gold[:2]}/{gold}.gz"
        members[name] = members[name][:-9]
        manifest["members"][name] = hashlib.sha256(members[name]).hexdigest()
        if missing:
            del members[name], manifest["members"][name]

    refused(edited(harm), "1 file missing or damaged.*--incomplete")
