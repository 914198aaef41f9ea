"""Steps that delete what no submission depends on."""

from django import forms
from django.http import HttpResponseBase

from leaderboard.admin.fields import reason_field
from leaderboard.admin.links import list_of
from leaderboard.admin.steps import Step
from leaderboard.admin.teams import TeamStep
from leaderboard.errors import Invalid
from leaderboard.models import Phase, System, Task, Team
from leaderboard.participants import systems
from submissions.edition import deleting
from submissions.rules import binding, placing


class DeletePhase(Step[Phase]):
    slug, label = "discard", "Delete the phase"
    intro = "Its datasets, downloads, baseline runs and imported figures go too. This cannot be undone."

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return not subject.is_published and not deleting.has_entries(subject)

    def shown(self) -> dict[str, object]:
        phase = self.subject
        return {
            **super().shown(),
            **{f"Gold of {each.name}": f"version {each.gold[:8]}" for each in phase.datasets.all()},
            "Downloads": phase.downloads.all(),
            "Runs": phase.runs.count(),
        }

    def perform(self) -> HttpResponseBase:
        deleting.delete_phase(self.subject, actor=self.actor)
        return self.done("The phase was deleted.", self.subject.task)


class DeleteTeam(TeamStep):
    slug, label = "discard", "Delete the team"
    intro = "Its members keep their accounts, and can create or join another team."
    page = "submissions/admin/parting.html"
    reason = reason_field()

    @classmethod
    def offered(cls, subject: Team) -> bool:
        return not binding.has_used_an_attempt(subject)

    @classmethod
    def why_not(cls, subject: Team) -> str:
        return "This team has used an attempt, so it stays. You can suspend it and disqualify its runs."

    def shown(self) -> dict[str, object]:
        return super().shown() | {"What is deleted": deleting.lost_with(self.subject)}

    def details(self) -> dict[str, object]:
        lifted = "This also ends its members' suspension. " if self.subject.suspended else ""
        return {"losses": [lifted + deleting.lost_with(self.subject)]}

    def perform(self) -> HttpResponseBase:
        deleting.delete_team(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done("The team was deleted.", list_of(Team, task=self.subject.task_id))


class DeleteSystem(Step[System]):
    slug, label = "discard", "Delete the system"
    intro = "This is for a system with no run, or for figures that you imported. It cannot be undone."

    @classmethod
    def offered(cls, subject: System) -> bool:
        return not systems.is_frozen(subject) if deleting.is_imported(subject) else placing.is_unused(subject)

    def shown(self) -> dict[str, object]:
        return deleting.shown_of_system(self.subject)

    def perform(self) -> HttpResponseBase:
        deleting.delete_system(self.subject, actor=self.actor)
        return self.done("The system was deleted.", list_of(System, task=self.subject.task_id))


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
