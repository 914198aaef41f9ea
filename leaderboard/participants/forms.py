"""The participants' forms. They parse; the rules are in the functions that the views call."""

from typing import Any

from django import forms

from leaderboard.models import FactField, System, Task
from leaderboard.participants.systems import MAX_FACT_LENGTH


class Form(forms.Form):
    template_name = "parts/form.html"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class JoinForm(Form):
    def __init__(self, data: Any, task: Task) -> None:
        super().__init__(data)
        if task.terms:
            self.fields["accepts_terms"] = forms.BooleanField(label="I accept the task's terms")

    @property
    def accepted(self) -> bool:
        return bool(self.cleaned_data.get("accepts_terms"))


class TeamForm(JoinForm):
    name = forms.CharField(label="Team name", max_length=80, help_text="Shown on the leaderboard.")
    affiliation = forms.CharField(max_length=200, required=False)


class NewSystemForm(Form):
    name = forms.CharField(label="System name", max_length=80)
    track = forms.ChoiceField()

    def __init__(self, data: Any, task: Task) -> None:
        super().__init__(data)
        self.fields["track"] = forms.ChoiceField(choices=list(task.tracks.values_list("slug", "name")))


def fact_field(question: FactField, system: System) -> forms.CharField:
    return forms.CharField(
        label=question.label,
        help_text=question.hint,
        initial=system.facts.get(question.slug, ""),
        max_length=MAX_FACT_LENGTH,
        required=False,
    )


class SystemForm(Form):
    name = forms.CharField(label="System name", max_length=80)
    url = forms.URLField(label="Paper or code", max_length=500, required=False, assume_scheme="https")

    def __init__(self, data: Any, system: System) -> None:
        super().__init__(data, initial={"name": system.name, "url": system.url})
        for fact in system.task.fact_fields.all():
            self.fields[f"fact-{fact.slug}"] = fact_field(fact, system)

    @property
    def facts(self) -> dict[str, str]:
        return {k.removeprefix("fact-"): v for k, v in self.cleaned_data.items() if k.startswith("fact-")}


class TokenForm(Form):
    label = forms.CharField(max_length=80, help_text="Where you will use it, such as “lab cluster”.")


class DeleteAccountForm(Form):
    email = forms.CharField(label="Type your email address to confirm")
