from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from leaderboard.management.base import SiteCommand, find_task
from leaderboard.organizing.exporting import export_task


class Command(SiteCommand):
    help = (
        "Write a task's rules, gold and downloads to a folder that import-task reads. Teams and results "
        "are left out. Example: corefboard export-task crac26 crac26-copy/"
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("task", metavar="TASK", help="the task's slug")
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder")

    def handle(self, *args: Any, **options: Any) -> None:
        export_task(find_task(options["task"]), options["folder"])
        self.stdout.write(f"Wrote {options['folder']}. It holds gold, so keep it private.")
