"""The overview of a running task."""

from typing import Any

from leaderboard.admin.steps import Group, Step
from leaderboard.models import Task
from leaderboard.organizing.wording import counted
from submissions.edition import overview


class Overview(Step[Task]):
    slug, label, group = "overview", "Overview", Group.RUN
    page, shows_only = "submissions/admin/overview.html", True

    @classmethod
    def advice(cls, subject: Task) -> str:
        waiting = subject.teams.filter(approved=False, suspended=False).count()
        advice = f"{counted(waiting, 'team')} cannot upload until approved. See the overview."
        return advice if waiting else ""

    def details(self) -> dict[str, Any]:
        return {"overview": overview.overview(self.subject), "states": overview.STATES}
