"""Restoring a backup into an empty site: at the schema it was made with, then migrated forward."""

import json
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Model

from leaderboard.errors import Conflict, Invalid
from leaderboard.organizing.wording import counted
from leaderboard.storage import inventory
from leaderboard.storage.local import failures_named
from submissions.backups import manifest, rows, schema
from submissions.backups.manifest import Manifest

# Everything else that people make hangs from these.
ROOTS = {"auth_user": "accounts", "leaderboard_task": "tasks"}


def restore(path: Path, *, incomplete: bool = False) -> Manifest:
    """Refuses a backup that lacks a file which its rows name, unless it may be `incomplete`."""
    with _open(path) as archive:
        contents = manifest.read(archive)
        models = schema.models_at(contents.applied)
        if differing := models.keys() ^ contents.tables.keys():
            raise Invalid(f"The backup's tables do not fit its migrations: {min(differing)}.")
        _require_empty()
        manifest.verify(archive, contents)
        if not incomplete and (lost := _lost(archive, contents)):
            raise Invalid(
                f"The backup has {counted(len(lost), 'file')} missing or damaged, such as {min(lost)}, and "
                "nothing was changed. Use an earlier backup, or --incomplete to restore the rest."
            )
        # Files first: without rows they are harmless, so a restore that stops can simply be run again.
        with failures_named("Storing the files failed"):
            for stored, name in contents.files.items():
                with archive.open(name) as member:
                    default_storage.save(stored, File(member))
        schema.rebuild_at(contents.applied)
        try:
            _load(archive, {name: models[label] for label, name in contents.tables.items()})
        except (DataError, IntegrityError) as error:
            raise Invalid(f"The database refused the backup's rows: {str(error).splitlines()[0]}") from error
    call_command("migrate", interactive=False, verbosity=0)
    return contents


def _lost(archive: ZipFile, contents: Manifest) -> set[str]:
    """The manifest vouches only for the copying: a file may have been damaged before."""
    wanted = set()
    for label, name in contents.tables.items():
        with archive.open(name) as lines:
            for line in lines:
                wanted |= inventory.named_by(label, json.loads(line))
    lost = wanted - contents.files.keys()
    for stored, name in contents.files.items():
        with archive.open(name) as member:
            if stored in wanted and not inventory.is_intact(stored, member):
                lost.add(stored)
    return lost


def _open(path: Path) -> ZipFile:
    try:
        return ZipFile(path)
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise Invalid(f"{path} is not a corefboard backup, or is cut off.") from error
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from error


def _require_empty() -> None:
    with connection.cursor() as cursor:
        for table in sorted(ROOTS.keys() & connection.introspection.table_names(cursor)):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                raise Conflict(
                    f"This site already has {ROOTS[table]}, and nothing was changed. Restore into an empty "
                    "one: a new COREFBOARD_DATA folder, or a new database in DATABASE_URL."
                )


@transaction.atomic
def _load(archive: ZipFile, tables: dict[str, type[Model]]) -> None:
    """Foreign keys are checked at commit, so the order does not matter."""
    _require_empty()
    # Migrating fills some tables, such as the permissions, under ids of its own.
    _execute(connection.ops.sql_flush(no_style(), [model._meta.db_table for model in tables.values()]))
    for name, model in tables.items():
        with archive.open(name) as lines:
            rows.load(model, lines)
    _execute(connection.ops.sequence_reset_sql(no_style(), list(tables.values())))


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
