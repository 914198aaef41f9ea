"""The demo's generated logins. They are kept in the data folder, so that every start prints the same ones."""

import json
import secrets

from django.conf import settings

from leaderboard.models import Task
from leaderboard.participants import accounts
from submissions import joining


def ensure(task: Task) -> str:
    path = settings.DATA_FOLDER / "demo-logins.json"
    passwords: dict[str, str] = json.loads(path.read_text()) if path.exists() else {}
    lines = []
    for role in ("organizer", "participant"):
        user, is_new = accounts.get_or_create_account(f"{role}@example.org")
        if is_new:
            passwords[role] = secrets.token_urlsafe(12)
            user.set_password(passwords[role])
            user.save()
            if role == "organizer":
                accounts.make_organizer(user, task)
            else:
                joining.create_team(task, user, name="Your demo team", accepts_terms=True)
        password = passwords.get(role, "")
        shown = password if password and user.check_password(password) else "(changed since)"
        lines.append(f"  {role.capitalize():<12} {user.email:<24} password: {shown}\n")
    path.touch(mode=0o600)
    path.write_text(json.dumps(passwords))
    return "".join(lines)
