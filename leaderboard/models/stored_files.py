"""The fields that name stored files. No other field may, or nothing would know that its files are needed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    CharField = models.CharField[str, str]
else:
    CharField = models.CharField


class NamesFiles:
    """Goes before a field's class. Migrations see only that class, so it can be added without one."""

    name: str

    # The same bytes may be stored in both ways, and one copy cannot stand in for the other.
    def blobs(self, value: Any) -> Iterable[str]:
        return ()

    def texts(self, value: Any) -> Iterable[str]:
        return ()

    def deconstruct(self) -> Any:
        name, _, *arguments = super().deconstruct()  # type: ignore[misc]
        return name, f"django.db.models.{self.get_internal_type()}", *arguments  # type: ignore[attr-defined]


class StoredBlobField(NamesFiles, CharField):
    """The digest of one blob."""

    def blobs(self, value: Any) -> list[str]:
        return [value]


class StoredTextField(NamesFiles, CharField):
    """The digest of one text."""

    def texts(self, value: Any) -> list[str]:
        return [value]


class PreparedField(NamesFiles, models.JSONField):
    """What was derived from a dataset. Under "texts", it names the other files of its downloads."""

    def texts(self, value: Any) -> list[str]:
        return list(value.get("texts", {}).values())
