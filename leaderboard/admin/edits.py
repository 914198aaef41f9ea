"""What a saved form changed, in words for the audit log."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from django.forms import BaseForm, BaseModelFormSet
from django.utils.text import Truncator

from leaderboard.times import exact


def changes(form: BaseForm) -> Iterator[str]:
    for name in form.changed_data:
        before, after = _shown(form.initial.get(name)), _shown(form.cleaned_data.get(name))
        yield f"{str(form[name].label).lower()} changed from {before} to {after}"


def inline_changes(formsets: Iterable[BaseModelFormSet[Any, Any]]) -> Iterator[str]:
    for formset in formsets:
        for form in formset.forms:
            row = f"{form.instance._meta.verbose_name} “{form.instance}”"
            if form in formset.deleted_forms:
                yield from [f"{row} deleted"] if form.instance.pk else []
            elif form.has_changed():
                yield f"{row}: {', '.join(changes(form))}" if form.instance.pk else f"{row} added"


def _shown(value: object) -> str:
    if value in (None, ""):
        return "nothing"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        value = ", ".join(value)
    return exact(value) if isinstance(value, datetime) else f"“{Truncator(str(value)).chars(80)}”"
