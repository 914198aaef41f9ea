"""Steps that check a task before it opens, and show or hide it."""

from typing import Any

from django.http import HttpResponseBase
from django.template.response import TemplateResponse

from leaderboard.admin.data_changes import REFRESH_SECONDS
from leaderboard.admin.phases import UnpublishedStep, has_gold
from leaderboard.admin.steps import Group, M, Step
from leaderboard.models import Phase, Task
from leaderboard.organizing import readiness, tasks


class _Checking(Step[M]):
    slug, label, group = "readiness", "Check readiness", Group.PREPARE
    page, shows_only = "admin/steps/readiness.html", True

    def show(self, template: str, **context: Any) -> TemplateResponse:
        response = super().show(template, **context)
        if any(report.is_waiting for report in context["reports"]):
            response["Refresh"] = REFRESH_SECONDS
        return response


class CheckPhase(_Checking[Phase], UnpublishedStep):
    @classmethod
    def advice(cls, subject: Phase) -> str:
        unseen = has_gold(subject) and not subject.task.listed
        return "Check that the phase is ready, then list the task on its page." if unseen else ""

    def details(self) -> dict[str, Any]:
        return {"reports": [readiness.check_phase(self.subject)]}


class CheckTask(_Checking[Task]):
    def details(self) -> dict[str, Any]:
        return {"reports": [readiness.check_phase(p) for p in self.subject.phases.filter(published_at=None)]}


class ListTask(Step[Task]):
    slug, label, group = "list", "List the task", Group.PREPARE
    intro = "Everyone will see the task and can enter a team. A phase's data stays hidden until it opens."

    @classmethod
    def offered(cls, subject: Task) -> bool:
        return not subject.listed

    @classmethod
    def advice(cls, subject: Task) -> str:
        has_data = not subject.phases.filter(datasets=None).exists()
        return "Only organizers see the task. Check its readiness, then list it." if has_data else ""

    def perform(self) -> HttpResponseBase:
        tasks.set_listed(self.subject, True, actor=self.actor)
        return self.done("The task is listed.")


class Unlist(Step[Task]):
    slug, label = "unlist", "Unlist the task"
    intro = "Only organizers will see the task. Its teams will not, until you list it again."

    @classmethod
    def offered(cls, subject: Task) -> bool:
        return subject.listed

    def perform(self) -> HttpResponseBase:
        tasks.set_listed(self.subject, False, actor=self.actor)
        return self.done("The task is unlisted.")
