from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from leaderboard.management.base import SiteCommand
from submissions import backups


class Command(SiteCommand):
    help = "Restore a backup into an empty site, on either database. Stop the site first."
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `corefboard backup` wrote")
        parser.add_argument("--incomplete", action="store_true", help="restore it although it lacks files")

    def handle(self, *args: Any, **options: Any) -> None:
        restored = backups.restore(options["file"], incomplete=options["incomplete"])
        self.stdout.write(
            f"Restored {restored.rows} rows and {len(restored.files)} files, as of {restored.created_at}."
        )
