from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from leaderboard.management.base import SiteCommand, address, find_phase
from leaderboard.published import import_sheet


class Command(SiteCommand):
    help = "Add published figures from CSV to a phase, as rows labelled published and not computed here."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("task")
        parser.add_argument("phase")
        parser.add_argument("files", nargs="+", type=Path, metavar="CSV", help="All are imported, or none.")
        parser.add_argument("--citation", required=True, help="Where the figures were published.")

    def handle(self, *, task: str, phase: str, files: list[Path], citation: str, **options: Any) -> None:
        found = find_phase(task, phase)
        with transaction.atomic():
            outcomes = [
                import_sheet(found, f.read_bytes(), f.name, citation=citation, actor=None) for f in files
            ]
        for file, outcome in zip(files, outcomes, strict=True):
            self.stdout.write(f"{file.name}: {outcome}")
        self.stdout.write(address(found.get_absolute_url()))
