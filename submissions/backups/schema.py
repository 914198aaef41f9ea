"""The database's tables as some set of migrations left them, which need not be the latest."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from leaderboard.errors import Conflict
from submissions.backups.manifest import Migrations


def applied() -> Migrations:
    return frozenset(MigrationRecorder(connection).applied_migrations())


def models_at(migrations: Migrations) -> dict[str, type[Model]]:
    """The models by label. They are copies, with no methods and no signal handlers."""
    loader = MigrationLoader(None)
    replaced = {key for migration in loader.graph.nodes.values() if migration for key in migration.replaces}
    if unknown := sorted(migrations - loader.graph.nodes.keys() - replaced):
        raise Conflict(
            f"The data is from a later release than this one (migration {'.'.join(unknown[0])}). "
            "Upgrade corefboard first."
        )
    apps = loader.project_state(_last_of(migrations, loader)).apps
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def rebuild_at(migrations: Migrations) -> None:
    """Give an empty site the tables of these migrations, whichever it has now."""
    present = applied()
    if present - migrations:
        # Not every migration can be undone, and there is no data to keep.
        with connection.schema_editor() as editor:
            for model in models_at(present).values():
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(model._meta.db_table)})
            MigrationRecorder(connection).flush()
    executor = MigrationExecutor(connection)
    executor.migrate(_last_of(migrations, executor.loader))


def _last_of(migrations: Migrations, loader: MigrationLoader) -> list[tuple[str, str]]:
    """Those that no other depends on. Django would take an earlier one as a request to go back."""
    nodes = loader.graph.node_map
    return sorted(
        key
        for key in migrations & nodes.keys()
        if not any(child.key in migrations for child in nodes[key].children)
    )
