"""The step that makes teams of a registration form's CSV."""

from hashlib import sha256
from typing import Any

from django import forms
from django.http import HttpResponseBase, QueryDict
from django.utils.text import Truncator

from leaderboard.admin.fields import file_field
from leaderboard.admin.links import list_of
from leaderboard.admin.steps import Group, Step
from leaderboard.errors import Invalid
from leaderboard.models import Task, Team
from leaderboard.organizing import enrolling, registrations, spreadsheets
from leaderboard.organizing.enrolling import Outcome
from leaderboard.organizing.registrations import Columns, Responses


class ImportTeams(Step[Task]):
    slug, label, group = "import-teams", "Import teams", Group.PEOPLE
    page = "admin/steps/import_teams.html"
    intro = (
        "From the CSV of a registration form, or of a list of teams. It only adds teams and members, "
        "so you can import the file again as it grows. You see what each row will do first."
    )
    file = file_field(
        "CSV file", "One row a registration, with the team's name and its addresses.", accept=".csv,.tsv,.txt"
    )
    recognized = forms.BooleanField(
        label="Those who have an account have told me that they can sign in to it",
        required=False,
        help_text="Otherwise an unverified account is left out: anyone could have signed up for it.",
    )

    def set_up(self) -> None:
        self.outcomes: list[Outcome] = []
        self.responses: Responses | Invalid = Invalid("Choose a file.", field="file")
        if file := self.files.get("file"):
            try:
                self.responses = registrations.read(file.read(spreadsheets.MAX_BYTES + 1), str(file.name))
                self._ask_for_columns(self.responses)
            except Invalid as unreadable:
                self.responses = unreadable

    def _ask_for_columns(self, responses: Responses) -> None:
        named = [
            (place, Truncator(heading).chars(90) or f"Column {place + 1}")
            for place, heading in enumerate(responses.headings)
        ]
        one: dict[str, Any] = {"coerce": int, "empty_value": None, "required": False}
        self.fields |= {
            "team": forms.TypedChoiceField(
                label="Column of team names", choices=[("", "Choose…"), *named], **one
            ),
            "affiliation": forms.TypedChoiceField(
                label="Column of affiliations", choices=[("", "None"), *named], **one
            ),
            "addresses": forms.TypedMultipleChoiceField(
                label="Columns of members' addresses",
                choices=named,
                coerce=int,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            ),
            "headings": forms.CharField(widget=forms.HiddenInput),
        }
        self.order_fields(["file", "team", "affiliation", "addresses"])
        headings = sha256("\n".join(responses.headings).encode()).hexdigest()
        # Columns that were chosen for a file with other headings mean nothing for this one.
        if self.data.get("headings") != headings:
            guess, data = responses.guess(), QueryDict(mutable=True)
            data.update(self.data)
            data["headings"] = headings
            for name, place in (("team", guess.team), ("affiliation", guess.affiliation)):
                data[name] = "" if place is None else str(place)
            data.setlist("addresses", list(map(str, guess.addresses)))
            self.data = data

    def shown(self) -> dict[str, object]:
        """Consent holds for exactly the rows of the preview, so nothing else needs to stay the same."""
        return {"Task": self.subject.pk}

    def details(self) -> dict[str, Any]:
        changing = any(each.changes_something for each in self.outcomes)
        return {"outcomes": self.outcomes, "summary": enrolling.summary(self.outcomes), "changing": changing}

    def perform(self) -> HttpResponseBase:
        if isinstance(self.responses, Invalid):
            raise self.responses
        chosen = self.cleaned_data
        if chosen["team"] is None:
            raise Invalid("Choose the column that holds the team's name.", field="team")
        if not chosen["addresses"]:
            raise Invalid("Tick the columns that hold the members' email addresses.", field="addresses")
        rows = self.responses.registrations(
            Columns(chosen["team"], chosen["affiliation"], chosen["addresses"])
        )
        enrolling.enrol(
            self.subject, rows, recognized=chosen["recognized"], actor=self.actor, review=self._review
        )
        message, teams = f"Imported: {enrolling.summary(self.outcomes)}.", list_of(Team, task=self.subject.pk)
        links = [
            (person.user.email, self.absolute(person.password_path))
            for each in self.outcomes
            for person in each.added
            if person.password_path
        ]
        if not links:
            return self.done(message, teams)
        return self.show("admin/steps/password_links.html", message=message, links=links, teams=teams)

    def _review(self, outcomes: list[Outcome]) -> None:
        self.outcomes = outcomes
        self.guard.confirm(map(str, outcomes))
