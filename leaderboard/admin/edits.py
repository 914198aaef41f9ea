"""What a saved form changed, in words for the audit log."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Model
from django.forms import BaseForm, BaseModelFormSet, ModelChoiceField
from django.utils.text import capfirst

from leaderboard import audit
from leaderboard.models import Task


def of(form: BaseForm, formsets: Iterable[BaseModelFormSet[Any, Any]] = ()) -> list[audit.Change]:
    """The changes in a valid form and its inline rows. Call it before those rows are saved."""
    found = [
        audit.Change(capfirst(str(form[name].label)), _before(form, name), _after(form, name))
        for name in form.changed_data
        if not form[name].is_hidden
    ]
    for formset in formsets:
        for inline in formset.forms:
            found += _of_inline(inline, deleted=inline in formset.deleted_forms)
    return [change for change in found if audit.as_text(change.old) != audit.as_text(change.new)]


def record(task: Task | None, actor: User, row: Model, changes: list[audit.Change]) -> None:
    if changes:
        summary = f"The {row._meta.verbose_name} “{audit.name_of(row)}” was edited."
        audit.record(task, actor, "edit", summary, about=row, changes=changes)


def _of_inline(form: Any, *, deleted: bool) -> Iterator[audit.Change]:
    row = f"{capfirst(form.instance._meta.verbose_name)} “{form.instance}”"
    if not deleted:
        row += "" if form.instance.pk else " added"
        yield from (change._replace(label=f"{row}: {change.label}") for change in of(form))
    elif form.instance.pk:
        for field in form.visible_fields():
            if field.name != "DELETE":
                yield audit.Change(f"{row} deleted: {field.label}", _before(form, field.name), None)


def _before(form: BaseForm, name: str) -> object:
    return _as_chosen(form, name, form.initial.get(name))


def _after(form: BaseForm, name: str) -> object:
    return _as_chosen(form, name, form.cleaned_data.get(name))


def _as_chosen(form: BaseForm, name: str, value: Any) -> object:
    """A choice by the words that the form shows for it."""
    field = form.fields[name]
    if isinstance(value, list):
        return [_as_chosen(form, name, each) for each in value]
    if isinstance(field, ModelChoiceField):
        is_key = isinstance(value, int) and field.queryset is not None
        return field.queryset.filter(pk=value).first() if is_key else value  # type: ignore[union-attr]
    return (
        dict(getattr(field, "choices", ())).get(value, value) if value and isinstance(value, str) else value
    )
