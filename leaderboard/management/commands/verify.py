from typing import Any

from django.core.management import CommandError

from leaderboard.management.base import SiteCommand, require_site
from leaderboard.organizing.wording import counted
from leaderboard.storage import inventory
from leaderboard.storage.local import failures_named


class Command(SiteCommand):
    help = "Check every file that the site needs against its hash. The site may keep running."
    migrates = False

    def handle(self, *args: Any, **options: Any) -> None:
        require_site()
        with failures_named("Reading the stored files failed"):
            total, faults = inventory.verify()
        for fault in faults:
            self.stdout.write(f"{fault.state}: {fault.path}, needed by {', '.join(fault.named_by)}")
        if faults:
            raise CommandError(
                f"Missing or damaged: {len(faults)} of {counted(total, 'file')}. "
                "Send each of them again, or copy it from files/ in a backup."
            )
        self.stdout.write(f"Checked {counted(total, 'file')}: all are whole.")
