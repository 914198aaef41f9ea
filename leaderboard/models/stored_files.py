"""The fields that name stored files. No other field may, or nothing would know that its files are needed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.db import models

if TYPE_CHECKING:
    CharField = models.CharField[str, str]
else:
    CharField = models.CharField


class NamesFiles:
    """Goes before a field's class. Migrations see only that class, so it can be added without one."""

    name: str

    def digests(self, value: Any) -> Iterable[str]:
        return [value]

    def deconstruct(self) -> Any:
        name, _, *arguments = super().deconstruct()  # type: ignore[misc]
        return name, f"django.db.models.{self.get_internal_type()}", *arguments  # type: ignore[attr-defined]


class StoredFileField(NamesFiles, CharField):
    """The digest of one file."""


class PreparedField(NamesFiles, models.JSONField):
    """What was derived from a dataset. Under "texts", it names the other files of its downloads."""

    def digests(self, value: Any) -> list[str]:
        return list(value.get("texts", {}).values())


def named_by(label: str, row: dict[str, Any]) -> set[str]:
    """The digests in a row of the model with this label. The row may be from an older schema."""
    try:
        fields = apps.get_model(label)._meta.fields
    except LookupError:
        return set()
    naming = (field for field in fields if isinstance(field, NamesFiles) and field.name in row)
    return {digest for field in naming for digest in field.digests(row[field.name]) if digest}
