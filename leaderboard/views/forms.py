"""What forms share. A form parses; the rules are in the functions that the views call."""

from collections.abc import Mapping
from typing import Any, cast

from django import forms
from django.contrib.auth.models import User
from django.http import QueryDict

from leaderboard.models import System
from leaderboard.participants import fact_sheets
from leaderboard.participants.systems import MAX_FACT_LENGTH
from leaderboard.preconditions import Changed
from leaderboard.views.guard import Guard
from leaderboard.views.merging import Merge, shown_by


class Form(forms.Form):
    template_name = "parts/form.html"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class FactSheet(Form):
    """Fields that edit a system. Call `ask_about` once, and `save` with the form valid."""

    guard: Guard
    # A question's field is named by its slug, after this.
    fact_prefix = ""

    def ask_about(self, system: System) -> None:
        self.system = system
        self.questions = {self.fact_prefix + each.slug: each for each in system.task.fact_fields.all()}
        for name, question in self.questions.items():
            self.fields[name] = forms.CharField(
                label=question.label,
                help_text=question.hint,
                initial=system.facts.get(question.slug, ""),
                max_length=MAX_FACT_LENGTH,
                required=False,
            )
        forget_on_back(self)
        self.conflicts: list[str] = []
        if self.is_bound:
            merge = Merge(cast(QueryDict, self.data), self.guard.seen, self)
            self.data, self.conflicts = merge.data, merge.conflicts and merge.conflicts + merge.kept
            self.guard.kept = [] if merge.conflicts else merge.kept

    def shown(self) -> Mapping[str, object]:
        return shown_by(self)

    def check_page(self) -> None:
        if self.conflicts:
            raise Changed(self.conflicts)

    def save(self, organizer: User | None = None) -> None:
        """Write the changed fields alone, if they still hold what this form started from."""
        old = self._parts({name: self[name].initial for name in self.changed_data})
        new = self._parts({name: self.cleaned_data[name] for name in self.changed_data})
        seen = None if self.guard.seen is None else fact_sheets.flat(**old)
        fact_sheets.edit(self.system, **new, seen=seen, organizer=organizer)

    def _parts(self, values: dict[str, Any]) -> dict[str, Any]:
        facts = {each.slug: values.pop(name) for name, each in self.questions.items() if name in values}
        return values | {"facts": facts}


def forget_on_back(form: forms.BaseForm) -> None:
    """After Back, a browser would put the old values into a fresh page, where they would pass for edits."""
    for field in form.fields.values():
        for widget in getattr(field.widget, "widgets", [field.widget]):
            widget.attrs["autocomplete"] = "off"
