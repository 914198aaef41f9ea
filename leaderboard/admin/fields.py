"""Form parts that the admin's pages share."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, time
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models

from leaderboard.models.validation import refusal_of
from leaderboard.times import AOE
from leaderboard.views.forms import forget_on_back

ZONES = {"UTC": UTC, "AoE": AOE}
INSTANT_HELP = "Choose the zone too. “Anywhere on Earth” (AoE) is twelve hours behind UTC."


class InstantWidget(forms.MultiWidget):
    def __init__(self) -> None:
        clock = forms.DateTimeInput({"type": "datetime-local", "step": 1}, format="%Y-%m-%dT%H:%M:%S")
        zone = forms.Select({"aria-label": "Time zone"}, choices=[(name, name) for name in ZONES])
        super().__init__([clock, zone], {"class": "instant"})

    def decompress(self, value: datetime | None) -> list[Any]:
        if value is None:
            return [None, "UTC"]
        # The end of a day in AoE was surely meant as that.
        zone = "AoE" if value.astimezone(AOE).time() >= time(23, 59) else "UTC"
        return [value.astimezone(ZONES[zone]).replace(tzinfo=None, microsecond=0), zone]

    def id_for_label(self, id_: str) -> str:
        return f"{id_}_0"


class InstantField(forms.MultiValueField):
    """A time and its zone, so that nobody converts a deadline by hand."""

    def __init__(self, **options: Any) -> None:
        zone = forms.ChoiceField(choices=[(name, name) for name in ZONES], required=False)
        options |= {"widget": InstantWidget, "require_all_fields": False}
        super().__init__([forms.DateTimeField(required=False), zone], **options)

    def compress(self, data_list: Sequence[Any]) -> datetime | None:
        clock: datetime | None = data_list[0] if data_list else None
        if clock is None:
            if self.required:
                raise ValidationError("Give a date and a time.", code="required")
            return None
        if not 1900 < clock.year < 9999:
            raise ValidationError("Check the year.", code="invalid")
        return clock.replace(tzinfo=ZONES[data_list[1] or "UTC"]).astimezone(UTC)

    def has_changed(self, initial: Any, data: Any) -> bool:
        try:
            return bool(self.clean(data) != (initial and initial.replace(microsecond=0)))
        except ValidationError:
            return True


class LinesField(forms.CharField):
    def to_python(self, value: Any) -> str:
        # Browsers send CRLF, which would make every saved text an edit.
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def has_changed(self, initial: Any, data: Any) -> bool:
        # An imported text ends in a line break, which the form strips.
        return super().has_changed(self.to_python(initial), data)


FORM_FIELDS: Any = {
    models.TextField: {"form_class": LinesField, "widget": forms.Textarea({"rows": 5})},
    models.URLField: {"assume_scheme": "https", "widget": forms.URLInput},
}


class RowForm(forms.ModelForm[Any]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        forget_on_back(self)

    def validate_unique(self) -> None:
        """Django skips a constraint that names a field outside the form, such as the row's task."""
        if not self.errors:
            try:
                self.instance.validate_unique()
                self.instance.validate_constraints()
            except ValidationError as error:
                refusal = refusal_of(self.instance, error)
                self.add_error(refusal.field if refusal.field in self.fields else None, refusal.beside_field)


def reason_field() -> forms.CharField:
    return forms.CharField(max_length=500, help_text="Kept in the audit log.")


def file_field(label: str, help_text: str, *, required: bool = True, accept: str = ".zip") -> forms.FileField:
    widget = forms.FileInput({"accept": accept})
    return forms.FileField(label=label, help_text=help_text, required=required, widget=widget)


def one_of(
    rows: models.QuerySet[Any], label: str, *, empty: str = "", text: Callable[[Any], str] = str
) -> "forms.ModelChoiceField[Any]":
    """A choice among `rows` and no others. `empty` names the choice of none."""
    field = forms.ModelChoiceField(rows, label=label, required=not empty, empty_label=empty or "Choose…")
    field.label_from_instance = text  # type: ignore[method-assign, assignment]
    return field
