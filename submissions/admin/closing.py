"""Steps that end something: publication, what follows it, and deletions."""

from typing import Any

from django import forms
from django.http import HttpResponseBase

from leaderboard.access import ORGANIZER
from leaderboard.admin.base import list_of
from leaderboard.admin.data_steps import UnpublishedStep
from leaderboard.admin.fields import reason_field
from leaderboard.admin.steps import Group, Step, step_of
from leaderboard.errors import Invalid
from leaderboard.models import Phase, System, Task, Team
from leaderboard.organizing import tasks
from leaderboard.participants import systems
from leaderboard.results import ranking
from submissions.edition import deleting, publishing
from submissions.models import Submission


@step_of(Phase)
class Publish(UnpublishedStep):
    slug, label, group = "publish", "Publish the results", Group.CLOSE
    page = "admin/steps/publish.html"
    intro = (
        "Everyone will see every score. The phase takes no more uploads, and its results, rules and data are "
        "frozen, with the names and tracks of its systems. Gold stays as private as it is now."
    )

    @classmethod
    def advice(cls, subject: Phase) -> str:
        if subject.state != "closed":
            return ""
        return publishing.obstacle(subject) or "The phase has closed. Review its runs, then publish."

    def details(self) -> dict[str, Any]:
        failed = self.subject.submissions.filter(status=Submission.Status.FAILED, is_check=False)
        return {
            "standings": ranking.standings(self.subject, ORGANIZER),
            "failed": failed.count(),
            "obstacle": publishing.obstacle(self.subject),
        }

    def perform(self) -> HttpResponseBase:
        publishing.publish(self.subject, actor=self.actor)
        return self.done("The results are published.")


class _PublishedStep(Step[Phase]):
    group = Group.CLOSE

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return subject.is_published


@step_of(Phase)
class PostEvaluation(_PublishedStep):
    slug, label = "post-evaluation", "Open a post-evaluation phase"
    intro = (
        "A new phase on the same data opens now, with public scores and no deadline. This one stays frozen."
    )

    def set_up(self) -> None:
        self.fields |= forms.fields_for_model(Phase, ["name", "slug"])
        self.initial.update(name="Post-evaluation", slug="post-eval")

    def perform(self) -> HttpResponseBase:
        phase = tasks.open_post_evaluation(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done("The phase is open.", phase)


@step_of(Phase)
class Unpublish(_PublishedStep):
    slug, label = "unpublish", "Unpublish"
    intro = (
        "Do this only to correct an error: people may have cited these results. The phase's own visibility "
        "holds again until you publish anew."
    )
    reason = reason_field()

    def perform(self) -> HttpResponseBase:
        publishing.unpublish(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done("The results are no longer published.")


@step_of(Phase)
class DeletePhase(Step[Phase]):
    slug, label = "discard", "Delete the phase"
    intro = "Its datasets, downloads, baseline runs and imported figures go too. This cannot be undone."

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and not deleting.has_entries(subject)

    def perform(self) -> HttpResponseBase:
        deleting.delete_phase(self.subject, actor=self.actor)
        return self.done("The phase was deleted.", self.subject.task)


@step_of(Team)
class DeleteTeam(Step[Team]):
    slug, label = "discard", "Delete the team"
    intro = "Its members keep their accounts, and can create or join another team."
    reason = reason_field()

    @classmethod
    def offered(cls, subject: Team) -> bool:
        return not deleting.has_submitted(subject)

    def perform(self) -> HttpResponseBase:
        deleting.delete_team(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done("The team was deleted.", list_of("leaderboard_team", task=self.subject.task_id))


@step_of(System)
class DeleteSystem(Step[System]):
    slug, label = "discard", "Delete the system"
    intro = "This is for a system with no run, or for figures that you imported. It cannot be undone."

    @classmethod
    def offered(cls, subject: System) -> bool:
        return not systems.is_frozen(subject) if deleting.is_imported(subject) else not subject.runs.exists()

    def perform(self) -> HttpResponseBase:
        deleting.delete_system(self.subject, actor=self.actor)
        return self.done("The system was deleted.", list_of("leaderboard_system", task=self.subject.task_id))


@step_of(Task)
class DeleteTask(Step[Task]):
    slug, label = "discard", "Delete the task"
    intro = (
        "This is for a trial task. Its phases, teams, submissions, results and audit log all go, and it "
        "cannot be undone. Once a team has entered, only the site's operator can do it. To end a real task, "
        "tick “Archived” in its settings instead."
    )
    confirmation = forms.CharField()

    def set_up(self) -> None:
        self.fields["confirmation"].label = f"Type {self.subject.slug} to confirm"

    def perform(self) -> HttpResponseBase:
        if self.cleaned_data["confirmation"] != self.subject.slug:
            raise Invalid(f"That is not {self.subject.slug}.", field="confirmation")
        deleting.delete_task(self.subject, actor=self.actor)
        return self.done("The task was deleted.", "admin:index")
