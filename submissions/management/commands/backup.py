from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from leaderboard.management.base import SiteCommand
from leaderboard.organizing.wording import counted
from submissions import backups


class Command(SiteCommand):
    help = "Save the database and the files to one private file. The site may keep running."
    # A backup before an upgrade must not be the upgrade.
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the file to write; an earlier backup there is replaced")

    def handle(self, *args: Any, **options: Any) -> None:
        saved = backups.save(options["file"])
        self.stdout.write(
            f"Saved {saved.manifest.rows} rows and {len(saved.manifest.files)} files to {options['file']}. "
            "It holds gold and password hashes: keep it private."
        )
        if saved.lost:
            raise CommandError(
                f"The backup is incomplete: {counted(len(saved.lost), 'file')} missing or damaged in "
                f"storage, such as {saved.lost[0]}. Check COREFBOARD_DATA and COREFBOARD_S3_BUCKET."
            )
