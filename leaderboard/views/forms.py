"""What forms share. A form parses; the rules are in the functions that the views call."""

from typing import Any

from django import forms

from leaderboard.models import FactField, System
from leaderboard.participants.systems import MAX_FACT_LENGTH


class Form(forms.Form):
    template_name = "parts/form.html"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


def fact_field(question: FactField, system: System) -> forms.CharField:
    return forms.CharField(
        label=question.label,
        help_text=question.hint,
        initial=system.facts.get(question.slug, ""),
        max_length=MAX_FACT_LENGTH,
        required=False,
    )
