from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from leaderboard.management.base import SiteCommand, address, find_task
from leaderboard.organizing import entrants
from leaderboard.participants import tokens


class Command(SiteCommand):
    help = "Create an approved team with one member, and print the member's API token as the last line."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("task", help="the task's slug")
        parser.add_argument("name", help="the team's name")
        parser.add_argument(
            "--member", required=True, metavar="EMAIL", help="the account is created if need be"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        task = find_task(options["task"])
        with transaction.atomic():
            # The operator vouches for the address, and gets the account's token in any case.
            team, member = entrants.add_team(
                task, options["name"], options["member"], recognized=True, actor=None
            )
            _, secret = tokens.issue(member.user, "From add-team")
        self.stdout.write(f"Created the team “{team.name}” in {task.slug}, with {member.user.email}.")
        if member.password_path:
            self.stdout.write(f"To sign in, set a password at {address(member.password_path)}")
        self.stdout.write(f"API token (shown only now):\n{secret}")
