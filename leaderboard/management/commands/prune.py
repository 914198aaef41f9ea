from typing import Any

from django.core.management import CommandParser

from leaderboard.management.base import SiteCommand
from leaderboard.organizing.wording import counted
from leaderboard.storage.local import failures_named
from leaderboard.storage.pruning import prune
from scoring.limits import MB


class Command(SiteCommand):
    help = "Remove the files that nothing refers to, and expired logins. The site may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="list what would go, and remove nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        with failures_named("Pruning failed"):
            pruned = prune(dry_run=options["dry_run"])
        for path in pruned.sizes:
            self.stdout.write(path)
        self.stdout.write(
            f"{'Would remove' if options['dry_run'] else 'Removed'} {counted(len(pruned.sizes), 'file')} "
            f"({sum(pruned.sizes.values()) / MB:.1f} MB) and {counted(pruned.logins, 'expired login')}."
        )
        if pruned.viewer_sets:
            self.stdout.write(f"Also {counted(pruned.viewer_sets, 'set')} of the viewer's pages.")
