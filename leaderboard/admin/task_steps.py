"""The buttons on a task's page."""

from typing import Any

from django import forms
from django.http import HttpResponseBase

from leaderboard.admin.fields import one_of, recognized_field
from leaderboard.admin.phases import PHASE_FIELDS, PhaseForm
from leaderboard.admin.steps import Group, Step, step_of
from leaderboard.models import Phase, Task
from leaderboard.organizing import entrants, exporting, readiness, tasks
from leaderboard.views.responses import attachment


@step_of(Task)
class AddPhase(Step[Task]):
    slug, label, group = "add-phase", "Add a phase", Group.PREPARE
    intro = "A phase has its own data, dates and rules. Most tasks have a public one and then a blind one."

    @classmethod
    def advice(cls, subject: Task) -> str:
        return "" if subject.phases.exists() else "Add the first phase, such as Development."

    def set_up(self) -> None:
        fields = PhaseForm().fields
        self.fields |= {name: fields[name] for name in PHASE_FIELDS}
        self.fields["slug"].required = False
        self.fields["slug"].help_text += " Empty: made from the name."

    def perform(self) -> HttpResponseBase:
        phase = tasks.add_phase(Phase(task=self.subject, **self.cleaned_data), actor=self.actor)
        return self.done("The phase was added.", phase)


@step_of(Task)
class CheckReadiness(Step[Task]):
    slug, label, group = "readiness", "Check readiness", Group.PREPARE
    page, shows_only = "admin/steps/readiness.html", True

    def details(self) -> dict[str, Any]:
        return {"reports": [readiness.check_phase(p) for p in self.subject.phases.filter(published_at=None)]}


@step_of(Task)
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


@step_of(Task)
class AddTeam(Step[Task]):
    slug, label, group = "add-team", "Add a team", Group.PEOPLE
    intro = "Participants usually create their own teams. Add one here where sign-up is closed."
    name = forms.CharField(label="Team name", max_length=80)
    email = forms.EmailField(label="Email address of its first member", max_length=254)
    recognized = recognized_field()

    def perform(self) -> HttpResponseBase:
        team, member = entrants.add_team(self.subject, **self.cleaned_data, actor=self.actor)
        return self.welcome(member, f"The team “{team.name}” was added.")


@step_of(Task)
class AddOrganizer(Step[Task]):
    slug, label, group = "add-organizer", "Add an organizer", Group.PEOPLE
    intro = "They will see gold and every score of this task, and can do all that you can."
    email = forms.EmailField(label="Email address", max_length=254)
    recognized = recognized_field()

    def perform(self) -> HttpResponseBase:
        person = tasks.add_organizer(self.subject, **self.cleaned_data, actor=self.actor)
        return self.welcome(person, f"{person.user.email} is now an organizer.")


@step_of(Task)
class RemoveOrganizer(Step[Task]):
    slug, label, group = "remove-organizer", "Remove an organizer", Group.PEOPLE

    @classmethod
    def offered(cls, subject: Task) -> bool:
        return subject.organizers.count() > 1

    def set_up(self) -> None:
        self.fields["user"] = one_of(self.subject.organizers.all(), "Organizer", text=lambda user: user.email)

    def perform(self) -> HttpResponseBase:
        user = self.cleaned_data["user"]
        tasks.remove_organizer(self.subject, user, actor=self.actor)
        return self.done(
            f"{user.email} is no longer an organizer.", "admin:index" if user == self.actor else None
        )


@step_of(Task)
class Clone(Step[Task]):
    slug, label = "clone", "Clone for next year"
    intro = (
        "The copy is unlisted. It has the same organizers, pages, tracks, questions and phases, with every "
        "date 52 weeks later. Teams and results are not copied."
    )

    def set_up(self) -> None:
        self.fields |= forms.fields_for_model(Task, ["title", "slug"])
        self.fields["with_data"] = forms.BooleanField(label="Copy the gold and the downloads", required=False)

    def perform(self) -> HttpResponseBase:
        clone = tasks.clone_task(self.subject, **self.cleaned_data, actor=self.actor)
        return self.done("This is the copy. Check its dates and its pages.", clone)


@step_of(Task)
class Export(Step[Task]):
    slug, label = "export", "Export as a zip"
    gives_file = True
    intro = (
        "The zip holds a task.toml folder that another site can import. It has all gold, so keep it private. "
        "It has no teams or results."
    )

    def perform(self) -> HttpResponseBase:
        file = exporting.export_zip(self.subject, actor=self.actor)
        return attachment(file, f"{self.subject.slug}.zip", "application/zip")


@step_of(Task)
class Unlist(Step[Task]):
    slug, label = "unlist", "Unlist the task"
    intro = "Only organizers will see the task. Its teams will not, until you list it again."

    @classmethod
    def offered(cls, subject: Task) -> bool:
        return subject.listed

    def perform(self) -> HttpResponseBase:
        tasks.set_listed(self.subject, False, actor=self.actor)
        return self.done("The task is unlisted.")
