"""Importing a task's zip in the browser. The request only stores the zip; a job does the rest."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from leaderboard import background
from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Task, TaskImport
from leaderboard.organizing import importing, task_folders
from leaderboard.organizing.gold.work import Runner
from leaderboard.storage import files

Status = TaskImport.Status


def ask(file: "File[bytes]", *, slug: str = "", actor: User) -> TaskImport:
    """Sending the same zip again while it is being prepared gives the same import."""
    if slug and Task.objects.filter(slug=slug).exists():
        raise Conflict(f"Another task has the slug “{slug}”. Choose a different one.", field="slug")
    same = {"file": files.put_blob(file), "slug": slug, "status": Status.PREPARING}
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=actor.pk)
        asked, is_new = actor.task_imports.get_or_create(**same, defaults={"file_name": str(file.name)})
        if is_new:
            background.request("import", asked=asked.pk)
    return asked


def prepare(asked: TaskImport, run: Runner) -> importing.Prepared:
    """Raises Invalid or Conflict."""
    with TemporaryDirectory(prefix="corefboard-import-") as scratch:
        (folder,) = run(task_folders.unpack_stored, [(asked.file, asked.file_name, Path(scratch))], later=1)
        if isinstance(folder, str):
            raise Invalid(folder)
        return importing.prepare(folder, run, slug=asked.slug)


@transaction.atomic
def finish(asked: TaskImport, prepared: importing.Prepared) -> None:
    """Like any task that is made in the admin, it starts unlisted. Raises Invalid or Conflict."""
    if not User.objects.filter(pk=asked.actor_id, is_staff=True, is_active=True).exists():
        raise Conflict("You are no longer an organizer on this site.")
    prepared.task.listed = False
    warnings: list[str] = []
    task = importing.save(prepared, actor=asked.actor, warn=warnings.append)
    _end(asked, status=Status.IMPORTED, task=task, outcome="\n".join(warnings))


def fail(asked: TaskImport, errors: str) -> None:
    _end(asked, status=Status.FAILED, outcome=errors)


def _end(asked: TaskImport, **values: object) -> None:
    TaskImport.objects.filter(pk=asked.pk, status=Status.PREPARING).update(file="", **values)
