"""A task's zip, in the browser and by the command."""

import io
import stat
import unicodedata
import zipfile
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from leaderboard.errors import Invalid
from leaderboard.models import Task, TaskImport
from leaderboard.organizing import exporting
from leaderboard.organizing.importing import import_task
from leaderboard.storage import files
from submissions.models import Job
from submissions.queue import worker
from tests.cast import GOLD, zipped
from tests.desk import Desk

PAGE = "/admin/import-task/"
NAME = next(iter(GOLD))


def toml(gold="gold", more=""):
    phase = f'[[phases]]\nslug = "dev"\nname = "Dev"\nopens = 2026-01-01T00:00:00Z\ngold = \'{gold}\'\n'
    return f'slug = "new"\ntitle = "New"\n{phase}{more}'


def send(desk, content, **data):
    response = desk.client.post(PAGE, {"file": SimpleUploadedFile("task.zip", content), **data})
    assert response.status_code == 302
    return response.url


def imported(tmp_path, content):
    (tmp_path / "task.zip").write_bytes(content if isinstance(content, bytes) else zipped(content))
    return import_task(tmp_path / "task.zip")


def test_an_exported_zip_becomes_an_unlisted_task_of_its_sender_once_a_job_has_run(cast):
    desk, content = Desk(cast.other_organizer), exporting.export_zip(cast.task, actor=None).read()
    refused = send(desk, content)
    address = send(desk, content, slug="copy")
    assert send(desk, content, slug="copy") == address
    assert "waiting for a worker" in desk.read(address) and not Task.objects.filter(slug="copy")
    worker.drain()

    assert "“demo” already exists" in desk.read(refused) and "was imported" in desk.read(address)
    copy = Task.objects.get(slug="copy")
    assert not copy.listed and list(copy.organizers.all()) == [cast.other_organizer]
    golds = [list(t.phases.get(slug="eval").datasets.values_list("name", "gold")) for t in (copy, cast.task)]
    assert golds[0] == golds[1] != []
    assert set(TaskImport.objects.values_list("file", flat=True)) == {""}
    assert set(Job.objects.filter(kind="import").values_list("status", flat=True)) == {"done"}
    assert Desk(cast.organizer).client.get(address).status_code == 404


def test_a_refused_zip_says_why_in_the_browser_and_leaves_no_task(cast):
    desk = Desk(cast.organizer)
    cases = {
        "found a PDF. Zip the folder that holds task.toml.": b"%PDF-1.4",
        "is outside the zip": zipped({"task.toml": toml("../gold")}),
        f"{NAME}, line 1": zipped({"task.toml": toml(), f"gold/{NAME}": "1\tword\n"}),
    }
    addresses = {message: send(desk, content) for message, content in cases.items()}
    worker.drain()
    for message, address in addresses.items():
        assert message in desk.read(address)
    assert Task.objects.count() == 2


@pytest.mark.parametrize("top", ["", "My task/", "./", "a\\b\\"])
def test_a_folder_as_people_zip_it_imports_by_the_command(db, tmp_path, top):
    download = '[[phases.downloads]]\nslug = "train"\ntitle = "Train"\nfile = "train.conllu.gz"\n'
    members = {
        f"{top}task.toml": toml("zlatá", download).replace("\n", "\r\n").encode("utf-8-sig"),
        unicodedata.normalize("NFD", f"{top}zlatá/{NAME}"): GOLD[NAME],
        f"{top}train.conllu.gz": b"as it is",
        f"{top}old/task.toml": "slug = 1",
        f"__MACOSX/{top}._task.toml": b"\0",
    }
    (tmp_path / "task.ZIP").write_bytes(zipped(members))
    call_command("import_task", str(tmp_path / "task.ZIP"), stdout=io.StringIO())
    phase = Task.objects.get(slug="new").phases.get()
    assert phase.datasets.get().file_name == NAME
    with files.open_blob(phase.downloads.get(slug="train").blob) as file:
        assert file.read() == b"as it is"


def test_no_path_leads_out_of_the_zip(db, tmp_path):
    (tmp_path / NAME).write_bytes(GOLD[NAME])
    for written in (tmp_path / NAME, tmp_path / "missing", f"../../..{tmp_path}", "a/../../../x", r"C:\gold"):
        with pytest.raises(Invalid, match=r"phases\[1\].gold: .* is outside the zip"):
            imported(tmp_path, {"top/task.toml": toml(written)})
    with pytest.raises(Invalid, match="cannot name a file"):
        imported(tmp_path, {"task.toml": toml(), "../escaped": "x"})
    link, buffer = zipfile.ZipInfo(f"gold/{NAME}"), io.BytesIO(zipped({"task.toml": toml()}))
    link.external_attr = stat.S_IFLNK << 16
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.writestr(link, str(tmp_path / NAME))
    with pytest.raises(Invalid, match="symbolic link"):
        imported(tmp_path, buffer.getvalue())
    assert imported(tmp_path, {"top/task.toml": toml("../gold"), f"gold/{NAME}": GOLD[NAME]}).slug == "new"


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"task.toml.txt": toml()}, "Rename “task.toml.txt”"),
        ({"a/task.toml": toml(), "b/task.toml": toml()}, "two tasks"),
        ({"a/task.toml": toml()}, "Looked for “a/gold” in the zip"),
        ({"task.toml": toml("x" * 300)}, "there is no file or folder"),
        ({"task.toml": toml(), "gold": "", "gold/x": ""}, "could not be unpacked"),
        ({"task.toml": toml(), "big": "x" * 2001}, "unpacks to more than the limit"),
    ],
)
def test_a_faulty_zip_is_refused_with_its_cause(db, tmp_path, settings, members, message):
    settings.FILE_LIMITS = replace(settings.FILE_LIMITS, max_unpacked_bytes=2000)
    with pytest.raises(Invalid, match=message):
        imported(tmp_path, members)
