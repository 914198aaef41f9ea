import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from leaderboard.management.base import SiteCommand
from leaderboard.organizing.wording import counted
from submissions import backups


class Command(SiteCommand):
    help = "Save the database and the files to one private file. The site may keep running."
    # A backup before an upgrade must not be the upgrade.
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the file to write; an earlier backup there is replaced")
        parser.add_argument(
            "--incomplete",
            action="store_true",
            help="if files are lost, save the rest, under a new name",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with _ending_in_order():
            saved = backups.save(options["file"], incomplete=options["incomplete"])
        self.stdout.write(
            f"Saved {saved.manifest.rows} rows and {len(saved.manifest.files)} files to {options['file']}. "
            "It holds gold and password hashes: keep it private."
        )
        if saved.lost:
            self.stderr.write(f"It lacks {counted(len(saved.lost), 'file')}: see `corefboard verify`.")


@contextmanager
def _ending_in_order() -> Iterator[None]:
    """By default these signals end a process on the spot, which would leave the draft behind."""
    with ExitStack() as stack:
        for number in (signal.SIGTERM, signal.SIGHUP):
            # nohup has asked to go on.
            if signal.getsignal(number) != signal.SIG_IGN:
                before = signal.signal(number, lambda number, _: sys.exit(128 + number))
                stack.callback(signal.signal, number, before)
        yield
