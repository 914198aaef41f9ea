from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from leaderboard.management.base import SiteCommand, address
from leaderboard.organizing.importing import import_task
from leaderboard.participants import accounts


class Command(SiteCommand):
    help = (
        "Create a task, with its phases, datasets and downloads, from a folder with a task.toml or its zip. "
        "Example: corefboard import-task crac26/ --organizer you@example.org"
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "folder", type=Path, metavar="FOLDER", help="the folder that holds task.toml, or a zip of it"
        )
        parser.add_argument(
            "--organizer",
            action="append",
            default=[],
            metavar="EMAIL",
            help="who will manage it in the admin; the account is created if need be; may be repeated",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if self.stderr.isatty():
            self.stderr.write("Checking and preparing the data, a few seconds a dataset…", str)
        task = import_task(
            options["folder"],
            organizers=options["organizer"],
            warn=lambda warning: self.stderr.write(f"Warning: {warning}", self.style.WARNING),
        )
        self.stdout.write(f"Imported “{task.title}”: {address(task.get_absolute_url())}")
        for phase in task.phases.all():
            names = ", ".join(dataset.name for dataset in phase.datasets.all()) or "no gold yet"
            self.stdout.write(f"  {phase.slug} ({phase.state}, {phase.visibility}): {names}")
        for user in task.organizers.all():
            if not user.has_usable_password():
                self.stdout.write(f"{user.email} sets a password at {address(accounts.password_path(user))}")
