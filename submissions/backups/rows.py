"""A table as JSON Lines, the same for both databases. Django's own serializer drops microseconds."""

import base64
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.db.models import JSONField, Model, Value

BATCH = 200


def read(model: type[Model]) -> Iterator[dict[str, Any]]:
    columns = [field.attname for field in model._meta.concrete_fields]
    return model._base_manager.order_by("pk").values(*columns).iterator(BATCH)


def encode(row: dict[str, Any]) -> bytes:
    return json.dumps(row, default=_as_text, separators=(",", ":")).encode() + b"\n"


def _as_text(value: object) -> str:
    """In the form that the field's `to_python` takes back."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def load(model: type[Model], lines: Iterable[bytes]) -> None:
    """`model` must be a migration's copy, since its fields are told to keep the times they are given."""
    fields = {field.attname: field for field in model._meta.concrete_fields}
    for field in fields.values():
        vars(field).update(auto_now=False, auto_now_add=False)
    rows = (
        model(**{name: _decode(fields[name], value) for name, value in json.loads(line).items()})
        for line in lines
    )
    while batch := list(islice(rows, BATCH)):
        model._base_manager.bulk_create(batch)


def _decode(field: Any, value: object) -> object:
    if isinstance(field, JSONField):
        return Value(None, JSONField()) if value is None and not field.null else value
    return field.to_python(value)
