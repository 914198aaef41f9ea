"""The site that every fault starts from."""

import json

from django.contrib.auth.models import User

from leaderboard.management.base import migrate
from leaderboard.participants import accounts, tokens
from tests import cast


def seed():
    """Prints the API tokens."""
    migrate()
    task = cast.make_task()
    cast.make_phase(task, "dev", visibility="public", max_total=50)
    alice, organizer = (accounts.get_or_create_account(f"{n}@example.org")[0] for n in ("alice", "organizer"))
    cast.make_team(task, "Ours", alice)
    accounts.make_organizer(organizer, task)
    operator = User.objects.create_superuser("operator", "operator@example.org")
    print(json.dumps([tokens.issue(user, "Faults")[1] for user in (alice, operator)]))
