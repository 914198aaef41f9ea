"""Steps for licensed data: who gets it, its licences, and who accepted the terms."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, cast

from django import forms
from django.http import HttpResponseBase, QueryDict

from leaderboard import bibtex
from leaderboard.admin.fields import LinesField
from leaderboard.admin.steps import Group, Step
from leaderboard.models import Phase, Task
from leaderboard.organizing import licensing
from leaderboard.participants import terms
from leaderboard.preconditions import Changed
from leaderboard.views.forms import forget_on_back
from leaderboard.views.merging import Merge, shown_by


class SetAccess(Step[Phase]):
    slug, label, button = "data-access", "Change who gets the data", "Save"
    intro = "Published results stay as they are, and stay public."

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return subject.is_published

    @classmethod
    def why_not(cls, subject: Phase) -> str:
        return "Until the results are published, this is among the rules on the phase's page."

    def set_up(self) -> None:
        self.fields["data_access"] = forms.ChoiceField(
            label="Who gets the data", choices=Phase.DataAccess.choices, initial=self.subject.data_access
        )

    def effects(self) -> Iterable[str]:
        edited = copy(self.subject)
        edited.data_access = self.cleaned_data["data_access"]
        return licensing.access_effects(self.subject, edited)

    def perform(self) -> HttpResponseBase:
        licensing.set_access(self.subject, self.cleaned_data["data_access"], actor=self.actor)
        return self.done("Saved.")


class EditLicences(Step[Phase]):
    slug, label, group, button = "licences", "Licences and citations", Group.PREPARE, "Save"
    intro = (
        "Everyone sees these once the phase opens. A licence is a name, such as CC BY-NC 4.0, or a link. "
        "A citation is plain text or BibTeX."
    )
    # It locks the task's phases itself, in their order.
    slow = True

    @classmethod
    def offered(cls, subject: Phase) -> bool:
        return subject.datasets.exists()

    @classmethod
    def why_not(cls, subject: Phase) -> str:
        return "The phase has no dataset yet."

    def set_up(self) -> None:
        self.places: dict[str, tuple[str, str]] = {}
        for dataset in self.subject.datasets.all():
            for field, rows in (("licence", 1), ("citation", 3)):
                name = f"{field}-{dataset.name}"
                self.places[name] = dataset.name, field
                self.fields[name] = LinesField(
                    label=f"{field.capitalize()} of {dataset.name}",
                    initial=getattr(dataset, field),
                    required=False,
                    validators=[bibtex.validate] if field == "citation" else [],
                    widget=forms.Textarea({"rows": rows}),
                )
        self.fields["in_every_phase"] = forms.BooleanField(
            label="Make the same changes to the datasets of these names in the task's other phases",
            initial=True,
            required=False,
        )
        forget_on_back(self)
        self.conflicts: list[str] = []
        if self.is_bound:
            merge = Merge(cast(QueryDict, self.data), self.seen, self)
            self.data, self.conflicts = merge.data, merge.conflicts

    def shown(self) -> Mapping[str, object]:
        return shown_by(self)

    def check_page(self) -> None:
        if self.conflicts:
            raise Changed(self.conflicts)

    def perform(self) -> HttpResponseBase:
        typed = [name for name in self.changed_data if name in self.places and name in self.data]
        texts = {self.places[name]: self.cleaned_data[name] for name in typed}
        licensing.describe(
            self.subject, texts, in_every_phase=self.cleaned_data["in_every_phase"], actor=self.actor
        )
        return self.done("Saved.")


class Acceptances(Step[Task]):
    slug, label, group = "acceptances", "Who accepted the terms", Group.PEOPLE
    page, shows_only = "admin/steps/acceptances.html", True

    @classmethod
    def offered(cls, subject: Task) -> bool:
        return subject.terms_versions.exists()

    @classmethod
    def why_not(cls, subject: Task) -> str:
        return "The task has never had terms."

    def details(self) -> dict[str, Any]:
        task = self.subject
        team_names = dict(task.memberships.values_list("user", "team__name"))
        versions = [
            (
                version,
                [(each, team_names.get(each.user_id)) for each in version.acceptances.select_related("user")],
            )
            for version in task.terms_versions.reverse()
        ]
        waiting = terms.members_yet_to_accept(task).select_related("user", "team")
        known = {each.user_id for _, accepted in versions for each, _ in accepted}
        return {"versions": versions, "current": terms.current(task), "waiting": waiting, "known": known}
