"""A task as the folder that `import_task` reads. It holds gold, and no team, upload or result."""

import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, cast

import tomli_w
from django.contrib.auth.models import User
from django.db import models

from leaderboard import audit
from leaderboard.errors import Conflict
from leaderboard.models import Dataset, Download, Phase, Task
from leaderboard.organizing import downloads, editions, task_file
from leaderboard.storage import files


def export_task(task: Task, folder: Path, *, actor: User | None = None) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Conflict(f"{folder} is not an empty folder. Name a new one.")
    for name, content in _members(task, actor):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with content, (folder / name).open("wb") as target:
            shutil.copyfileobj(content, target)


def export_zip(task: Task, *, actor: User | None) -> BinaryIO:
    """The same folder, zipped into a temporary file: training data can be larger than memory."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in _members(task, actor):
            with content, archive.open(f"{task.slug}/{name}", "w", force_zip64=True) as target:
                shutil.copyfileobj(content, target)
    file.seek(0)
    return cast(BinaryIO, file)


def _members(task: Task, actor: User | None) -> Iterator[tuple[str, BinaryIO]]:
    # First, since an export that breaks off may have written gold already.
    audit.record(task, actor, "export", "The task was opened for export, with its gold.")
    for phase in task.phases.all():
        for dataset in phase.datasets.exclude(gold=""):
            for part, digest in (("gold", dataset.gold), ("input", dataset.input)):
                yield f"{phase.slug}/{part}/{dataset.file_name}", io.BytesIO(files.read_text(digest))
        for download in _extras(phase):
            yield _place(download), files.open_blob(download.blob)
    # Last, so that an export that broke off cannot be imported.
    yield task_file.NAME, io.BytesIO(tomli_w.dumps(_task(task), multiline_strings=True).encode())


def _task(task: Task) -> dict[str, Any]:
    optional = {
        "groups": _groups(task),
        "editions": [
            _keys(edition) | ({"results": editions.address(edition.phase)} if edition.phase else {})
            for edition in task.editions.all()
        ],
    }
    return {
        "format": task_file.FORMAT,
        **_keys(task),
        "pages": [_keys(page) for page in task.pages.all()],
        "tracks": [_keys(track) for track in task.tracks.all()],
        "fact_fields": [_keys(fact) for fact in task.fact_fields.all()],
        **{key: rows for key, rows in optional.items() if rows},
        "phases": [_phase(phase) for phase in task.phases.all()],
    }


def _groups(task: Task) -> list[dict[str, Any]]:
    """Without the datasets that have been removed since, which an import would take for misspellings."""
    present = set(Dataset.objects.filter(phase__task=task).exclude(gold="").values_list("name", flat=True))
    groups = [
        _keys(group) | {"datasets": [name for name in group.datasets if name in present or not present]}
        for group in task.dataset_groups.all()
    ]
    return [group for group in groups if group["datasets"]]


def _phase(phase: Phase) -> dict[str, Any]:
    keys = _keys(phase)
    if phase.source:
        keys["post_evaluation_of"] = phase.source.slug
    if described := [_keys(dataset) for dataset in phase.datasets.exclude(gold="")]:
        keys |= {"gold": f"{phase.slug}/gold", "input": f"{phase.slug}/input", "datasets": described}
    if extras := [_keys(download) | {"file": _place(download)} for download in _extras(phase)]:
        keys["downloads"] = extras
    return keys


def _keys(row: models.Model) -> dict[str, Any]:
    values = {key: getattr(row, key) for key in task_file.FIELDS[type(row)]}
    return {key: value for key, value in values.items() if value is not None}


def _extras(phase: Phase) -> models.QuerySet[Download]:
    return phase.downloads.exclude(slug__in=downloads.GENERATED)


def _place(download: Download) -> str:
    name = re.sub(r"[/\\\x00-\x1f]", "_", download.file_name).strip(". ") or "file"
    return f"{download.phase.slug}/downloads/{download.slug}/{name}"
