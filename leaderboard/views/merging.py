"""An edit from an older page, laid over what is stored now.

The page showed (quota 5, public), the person sent (quota 3, public), and (quota 5, blind) is stored:
the merged form holds (quota 3, blind). If the stored quota were 7, that would be a conflict.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.text import capfirst

from leaderboard.audit import Change, as_text
from leaderboard.preconditions import Seen, in_words, quoted

if TYPE_CHECKING:
    Rows = forms.BaseModelFormSet[Any, Any]


def shown_by(form: forms.BaseForm, formsets: Iterable[Rows] = ()) -> dict[str, str]:
    """The stored values that a form and its inline rows start from. A row goes by its id, not its place."""
    shown = {field.name: _text(field.field, field.initial) for field in _editable(form)}
    for formset in formsets:
        for row in formset.initial_forms:
            key = f"{formset.prefix}/{row.instance.pk}"
            shown[key] = name_of_row(row)
            shown |= {f"{key}/{name}": text for name, text in shown_by(row).items()}
    return shown


def name_of_row(row: forms.ModelForm[Any]) -> str:
    kind = getattr(row, "row_name", row.instance._meta.verbose_name)
    return f"{capfirst(kind)} “{row.instance}”"


class Merge:
    """`data` is what is stored, with the person's changes on top. `form` and `formsets` are as stored."""

    def __init__(
        self, sent: QueryDict, seen: Seen | None, form: forms.BaseForm, formsets: Iterable[Rows] = ()
    ) -> None:
        self.sent, self.seen = sent, seen or {}
        self.data = sent.copy()
        # Others' changes to what this person changed too, and to the rest, in sentences.
        self.conflicts: list[str] = []
        self.kept: list[str] = []
        # What this person changed.
        self.own: list[str] = []
        if seen is not None:
            self._fields(form, key="", sent_as="", label="")
            for formset in formsets:
                self._rows(formset)

    def _fields(self, form: forms.BaseForm, *, key: str, sent_as: str, label: str) -> None:
        deleting = bool(key and self.sent.get(f"{sent_as}DELETE"))
        fields = {field.name: field for field in _editable(form)}
        for name, field in fields.items():
            before, now = self.seen.get(key + name), _text(field.field, field.initial)
            typed = before if before is None else self._typed(field.field, sent_as + name)
            if typed == before:
                self._put(field.html_name, field.field.widget, field.initial)
            else:
                self._copy(sent_as + name, field.html_name, field.field.widget)
                self.own.append(f"{label}{capfirst(field.label)} {quoted(typed or '')[0]}")
            if before is not None and before != now and typed != now:
                said = self.conflicts if deleting or typed != before else self.kept
                said.append(in_words(Change(f"{label}{capfirst(field.label)}", before, now)))
        for seen_key, before in self.seen.items():
            name = seen_key.removeprefix(key)
            if seen_key.startswith(key) and "/" not in name and name not in fields:
                typed = self.sent.get(sent_as + name, before).strip()
                if typed != before:
                    self.conflicts.append(
                        f"{label}{capfirst(name)}: this field is frozen or gone, so {quoted(typed)[0]} "
                        "cannot be saved."
                    )

    def _rows(self, formset: Rows) -> None:
        prefix, blank = formset.prefix, formset.empty_form
        total = self.sent.get(f"{prefix}-TOTAL_FORMS", "")
        count = min(int(total), formset.absolute_max) if total.isdecimal() and len(total) < 9 else 0
        places = [f"{prefix}-{place}-" for place in range(count)]
        by_id = {self.sent[f"{place}id"]: place for place in places if self.sent.get(f"{place}id")}
        added = [place for place in places if not self.sent.get(f"{place}id")]
        for name in [name for name in self.data if name.startswith(f"{prefix}-")]:
            del self.data[name]
        for row in formset.initial_forms:
            key, place = f"{prefix}/{row.instance.pk}", by_id.pop(str(row.instance.pk), "")
            self.data[f"{row.prefix}-id"] = str(row.instance.pk)
            if place and key in self.seen:
                self._fields(row, key=f"{key}/", sent_as=place, label=f"{name_of_row(row)}, ")
                self._copy(f"{place}DELETE", f"{row.prefix}-DELETE", forms.CheckboxInput())
            else:
                self.kept.append(f"{name_of_row(row)} was added.")
                for field in _editable(row):
                    self._put(field.html_name, field.field.widget, field.initial)
        for pk, place in by_id.items():
            key = f"{prefix}/{pk}"
            edited = not self.sent.get(f"{place}DELETE") and any(
                self._typed(field.field, place + field.name) != self.seen[f"{key}/{field.name}"]
                for field in _editable(blank)
                if f"{key}/{field.name}" in self.seen
            )
            (self.conflicts if edited else self.kept).append(f"{self.seen.get(key, 'A row')} was deleted.")
            # It comes back as a new row, so that what was typed is not lost.
            added += [place] if edited and formset.max_num else []
        stored = formset.initial_form_count()
        for number, place in enumerate(added, stored):
            for field in _editable(blank):
                self._copy(place + field.name, f"{prefix}-{number}-{field.name}", field.field.widget)
        self.data[f"{prefix}-INITIAL_FORMS"] = str(stored)
        self.data[f"{prefix}-TOTAL_FORMS"] = str(stored + len(added))

    def _typed(self, field: forms.Field, name: str) -> str | None:
        """None for what the field refuses, which is surely not what the page showed."""
        value = field.widget.value_from_datadict(self.sent, {}, name)
        try:
            return _text(field, field.clean(value))
        except ValidationError:
            return value.strip() if isinstance(value, str) else None

    def _copy(self, source: str, target: str, widget: forms.Widget) -> None:
        for suffix in getattr(widget, "widgets_names", [""]):
            self._set(target + suffix, self.sent.getlist(source + suffix))

    def _put(self, name: str, widget: forms.Widget, value: Any) -> None:
        """Write a stored value as a browser would send it."""
        if isinstance(widget, forms.MultiWidget):
            parts = zip(widget.widgets_names, widget.widgets, widget.decompress(value), strict=True)  # type: ignore[attr-defined, arg-type]
            for suffix, part, each in parts:
                self._put(name + suffix, part, each)
        elif isinstance(widget, forms.CheckboxInput):
            self._set(name, ["on"] if value else [])
        else:
            text = widget.format_value(value) or ""
            self._set(name, text if isinstance(text, list) else [text])

    def _set(self, name: str, values: list[str]) -> None:
        self.data.setlist(name, values)
        if not values:
            del self.data[name]


def _editable(form: forms.BaseForm) -> Iterator[forms.BoundField]:
    return (field for field in form.visible_fields() if field.name != "DELETE" and not field.field.disabled)


def _text(field: forms.Field, value: Any) -> str:
    """A choice reads as its label."""
    labels = dict(getattr(field, "choices", ()))
    if isinstance(value, list):
        return as_text(sorted(str(labels.get(each, each)) for each in value))
    return as_text(labels.get(value, value) if value else value).strip()
