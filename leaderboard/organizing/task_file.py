"""The keys of task.toml, and reading its tables so that every complaint names its key."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from difflib import get_close_matches
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import models

from leaderboard.errors import Invalid
from leaderboard.models import Dataset, DatasetGroup, Download, Edition, FactField, Page, Phase, Task, Track
from leaderboard.organizing.task_folders import NAME as NAME
from scoring.formats.decoding import decode
from scoring.problems import Refused, quote

# Raise it only for a change that an older release would misread. Every earlier format must stay readable.
FORMAT = 1

# The keys that are a model's fields, with their TOML types.
FIELDS: dict[type[models.Model], dict[str, type]] = {
    Task: {
        **dict.fromkeys(("slug", "title", "description", "terms", "citation", "primary", "approval"), str),
        "max_systems": int,
        "listed": bool,
        "archived": bool,
    },
    Page: {"slug": str, "title": str, "body": str},
    Track: {"slug": str, "name": str, "description": str, "formats": list, "dashed": bool},
    FactField: {"slug": str, "label": str, "hint": str, "table": str},
    DatasetGroup: {"slug": str, "name": str, "datasets": list},
    Edition: {"name": str, "best": str, "baseline": str, "quoted": float, "citation": str},
    Phase: {
        "slug": str,
        "name": str,
        "opens": datetime,
        "closes": datetime,
        "visibility": str,
        "gold_public": bool,
        "data_access": str,
        "counted": str,
        "max_daily": int,
        "max_total": int,
        "quota_scope": str,
    },
    Dataset: dict.fromkeys(("name", "label", "language", "licence", "citation"), str),
    Download: {"slug": str, "title": str, "holds_gold": bool},
}
OTHER_KEYS: dict[type[models.Model], tuple[str, ...]] = {
    Task: ("format", "pages", "tracks", "fact_fields", "groups", "editions", "phases"),
    Edition: ("results",),
    Phase: ("gold", "input", "max_words", "seed", "datasets", "downloads", "post_evaluation_of"),
    Download: ("file",),
}
_EXPECTED = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list in square brackets",
    datetime: "a time with its zone, such as 2026-06-17T23:59:59-12:00 (AoE) or 2026-06-18T12:00:00Z (UTC)",
}
_SLIPS = {
    "\\": "Write a path with /, or put it in 'single quotes'.",
    "“”„‘’": 'Use straight quotes ("), not curly ones.',
    "\xa0": "Replace its no-break space with an ordinary one.",
}

M = TypeVar("M", bound=models.Model)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Table:
    values: Mapping[str, Any]
    # Such as "phases[2].", counting from 1.
    prefix: str = ""

    @classmethod
    def parse(cls, data: bytes) -> "Table":
        try:
            text = decode(data, NAME)
            top = cls(tomllib.loads(text))
        except Refused as refused:
            raise Invalid(str(refused)) from None
        except tomllib.TOMLDecodeError as error:
            raise Invalid(f"{NAME} is not valid TOML: {error}.{_hint(text, str(error))}") from None
        if (version := top.get("format", int)) not in (None, *range(1, FORMAT + 1)):
            raise top.wrong("format", f"this release reads format {FORMAT}, not {version}. Upgrade it.")
        return top

    def wrong(self, key: str, message: str) -> Invalid:
        lines = [f"{NAME}: {self.prefix}{key}: {line}" for line in message.splitlines()]
        return Invalid("\n".join(lines), field=self.prefix + key)

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.values.get(key)
        if kind is datetime and value is not None:
            value = self._instant(key, value)
        if kind is float and type(value) is int:
            value = float(str(value))
        if value is not None and type(value) is not kind:
            raise self.wrong(key, f"expected {_EXPECTED[kind]}, found {quote(str(value))}.")
        if kind is str and "\0" in str(value):
            raise self.wrong(key, "text cannot hold a NUL character.")
        return value

    def tables(self, key: str, *, unique: str = "slug") -> list["Table"]:
        rows = self.values.get(key, [])
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            header = f"phases.{key}" if self.prefix else key
            raise self.wrong(key, f"expected sections that each start with [[{header}]].")
        tables = [Table(row, f"{self.prefix}{key}[{number}].") for number, row in enumerate(rows, 1)]
        for index, table in enumerate(tables):
            name = table.get(unique, str)
            if name and any(name == earlier.values.get(unique) for earlier in tables[:index]):
                raise table.wrong(unique, f"{quote(name)} is used twice.")
        return tables

    def build(self, model: type[M]) -> M:
        """An unsaved instance whose fields are valid."""
        fields = FIELDS[model]
        self._check_keys([*fields, *OTHER_KEYS.get(model, ())])
        instance = model(**{key: self.get(key, kind) for key, kind in fields.items() if key in self.values})
        try:
            instance.clean_fields(exclude=[f.name for f in model._meta.fields if f.name not in fields])
            instance.clean()
        except ValidationError as error:
            key, messages = next(iter(error.message_dict.items()))
            raise self.wrong(key, self._explained(model, key, messages[0])) from None
        return instance

    def _check_keys(self, known: Collection[str]) -> None:
        for key in self.values:
            if key not in known:
                close = get_close_matches(key.lower(), known, n=1)
                advice = f"Did you mean {close[0]}?" if close else f"The keys here: {', '.join(known)}."
                raise self.wrong(key, f"unknown key. {advice}")

    def _explained(self, model: type[models.Model], key: str, message: str) -> str:
        if key not in self.values:
            return "this key is required."
        if choices := getattr(model._meta.get_field(key), "choices", None):
            allowed = ", ".join(value for value, _ in choices)
            return f"expected one of {allowed}; found {quote(self.values[key])}."
        return message

    def _instant(self, key: str, value: object) -> datetime:
        try:
            # Quoting a time is a common slip, and leaves no doubt.
            instant = datetime.fromisoformat(value) if isinstance(value, str) else value
            if isinstance(instant, datetime) and instant.tzinfo and 1 < instant.year < 9999:
                return instant.astimezone(UTC)
        except ValueError:
            pass
        shown = value.isoformat() if isinstance(value, date) else str(value)
        raise self.wrong(key, f"expected {_EXPECTED[datetime]}; found {quote(shown)}.")


def _hint(text: str, error: str) -> str:
    number = re.search(r"at line (\d+)", error)
    if number is None:
        return ""
    line = text.split("\n")[int(number[1]) - 1]
    advice = next((advice for signs, advice in _SLIPS.items() if any(sign in line for sign in signs)), "")
    return f" The line is {quote(line)}. {advice}".rstrip()
