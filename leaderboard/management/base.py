"""What the site's commands share."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from leaderboard.errors import Declined
from leaderboard.models import Phase, Task
from scoring.problems import Refused

DJANGO_OPTIONS = {"--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color"}


def _is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def migrate() -> None:
    if not _is_migrated():
        call_command("migrate", interactive=False, verbosity=0)


def require_site() -> None:
    if not _is_migrated():
        raise CommandError(
            "There is no site of this release here. Check COREFBOARD_DATA and DATABASE_URL, "
            "or upgrade with `corefboard migrate`."
        )


class SiteCommand(BaseCommand):
    """Migrates the database first, and fails with one line."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {*DJANGO_OPTIONS, "--force-color", "--skip-checks"}
    migrates = True

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand.replace("_", "-"), **kwargs)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.migrates:
                migrate()
            return super().execute(*args, **options)
        except (Declined, Refused, OSError) as error:
            raise CommandError(str(error)) from error


def find_task(slug: str) -> Task:
    if task := Task.objects.filter(slug=slug).first():
        return task
    known = ", ".join(Task.objects.values_list("slug", flat=True)) or "none"
    raise CommandError(f"There is no task {slug!r}. Tasks on this site: {known}.")


def find_phase(task: str, slug: str) -> Phase:
    phases = {phase.slug: phase for phase in find_task(task).phases.all()}
    if slug not in phases:
        raise CommandError(f"The task {task} has no phase {slug!r}. Its phases: {', '.join(phases)}.")
    return phases[slug]


def address(path: str) -> str:
    return (settings.SITE_URL or "http://127.0.0.1:8000") + path
