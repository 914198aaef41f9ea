from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from leaderboard import audit
from leaderboard.management.base import SiteCommand, address, find_task
from leaderboard.participants import accounts


class Command(SiteCommand):
    help = "Let a person into the admin, and print a link that sets their password as the last line."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "email", help="the account is created if need be; an unverified one loses its password and tokens"
        )
        parser.add_argument("--task", help="the slug of a task that they will manage")
        parser.add_argument("--operator", action="store_true", help="let them manage every task and account")

    def handle(self, *args: Any, **options: Any) -> None:
        task = find_task(options["task"]) if options["task"] else None
        with transaction.atomic():
            user = accounts.appoint_organizer(options["email"], task)
            if options["operator"] and not user.is_superuser:
                user.is_superuser = True
                user.save(update_fields=["is_superuser"])
                summary = f"{user.email} became an operator, by a command."
                change = audit.Change("Superuser status", False, True)
                audit.record(None, None, "add-operator", summary, about=user, changes=[change])
            summary = f"A password link was made for {user.email}, by a command."
            audit.record(None, None, "password-link", summary, about=user)
        self.stdout.write(f"{user.email} can now use the admin. Set a password within three days at:")
        self.stdout.write(address(accounts.password_path(user)))
