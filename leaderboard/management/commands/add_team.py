from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from leaderboard import accounts, audit, teams, tokens
from leaderboard.management.base import SiteCommand, address, find_task
from leaderboard.models import Team
from leaderboard.validation import save_valid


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
            user, is_new = accounts.get_or_create_account(options["member"])
            team = save_valid(Team(task=task, name=options["name"].strip(), approved=True))
            teams.add_member(team, user)
            _, secret = tokens.issue(user, "From add-team")
            audit.record(task, None, "add-team", f"The team “{team.name}” was added from the command line.")
        self.stdout.write(f"Created the team “{team.name}” in {task.slug}, with {user.email}.")
        if is_new:
            self.stdout.write(f"To sign in, set a password at {address(accounts.password_path(user))}")
        self.stdout.write(f"API token (shown only now):\n{secret}")
