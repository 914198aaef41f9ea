"""Sending one package to a phase: checking it for free, and submitting it at most once."""

import hashlib
import json
import math
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from scoring.cli.client import outcomes
from scoring.cli.client.packing import Package
from scoring.cli.client.selection import Place
from scoring.cli.client.site import Json, Outage, Site
from scoring.cli.client.terminal import Failure, note, transfer_bar
from scoring.names import name_key

# A rejected upload costs no attempt either, so a check is never worth a risk to the deadline.
CHECK_SECONDS = 120.0
NO_CHECK_WITHIN_SECONDS = 600


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    place: Place
    package: Package
    track: str
    system: str
    partial: bool
    move_heads: bool
    note: str
    base: int | None = None

    @property
    def fields(self) -> dict[str, str]:
        flags = {"partial": str(self.partial).lower(), "move_heads": str(self.move_heads).lower()}
        base = {"base": str(self.base)} if self.base else {}
        return {"track": self.track, "system": self.system, "note": self.note, **flags, **base}


def same_name(first: str, second: str) -> bool:
    """As the site compares the names of systems."""
    return name_key(first) == name_key(second)


def check(site: Site, entry: Entry) -> Json:
    return outcomes.wait(site, _send(site, entry, "checks", uuid.uuid4().hex, "Uploading for a check"))


def check_if_there_is_time(site: Site, entry: Entry) -> Json | None:
    """The finished check, or None if it could not be had quickly."""
    deadline = entry.place.phase["deadline"]
    left = (datetime.fromisoformat(deadline) - site.now()).total_seconds() if deadline else math.inf
    if left < NO_CHECK_WITHIN_SECONDS:
        note("The deadline is near, so the check is skipped.")
        return None
    try:
        with site.within(min(CHECK_SECONDS, left / 10)):
            checked = check(site, entry)
    except Failure as failure:
        note(f"Submitting without the check. {failure}")
        return None
    if checked["status"] == "failed":
        note("Submitting without the check, which failed on the site's side.")
        return None
    return checked


def already_submitted(entry: Entry, earlier: Sequence[Json]) -> Json | None:
    """The team's submission that makes this one pointless. `earlier` is newest first."""
    standing = [
        row
        for row in earlier
        if row["status"] in (*outcomes.PENDING, "scored")
        and row["standing"] in (None, "valid")
        and same_name(row["system"], entry.system)
    ]
    # Where the latest run counts, sending older answers again is how a team goes back to them.
    for row in standing if entry.place.phase["counted"] == "best" else standing[:1]:
        sent = (row["sha256"], row["track"], row["move_heads"], row.get("base"))
        # One that is pending without `partial` may yet be rejected where this one would be scored.
        may_differ = entry.partial and not row["partial"] and row["status"] != "scored"
        if sent == (entry.package.sha256, entry.track, entry.move_heads, entry.base) and not may_differ:
            return row
    return None


def submit(site: Site, entry: Entry, earlier: Sequence[Json]) -> Json:
    # The key is derived, not drawn: a second run that starts while the site is still taking the first
    # one's upload sends the same key.
    last_copy = max((row["id"] for row in earlier if row["sha256"] == entry.package.sha256), default=0)
    terms = [str(entry.place), entry.fields | {"note": ""}, entry.package.sha256, last_copy]
    key = hashlib.sha256(json.dumps(terms, sort_keys=True).encode()).hexdigest()
    try:
        return _send(site, entry, "submissions", key, "Uploading")
    except Outage as outage:
        raise Failure(f"{outage} Run the same command again: the upload cannot count twice.") from outage


def _send(site: Site, entry: Entry, kind: str, key: str, label: str) -> Json:
    package = entry.package
    with transfer_bar(label) as progress:
        return site.upload(entry.place.path(kind), package.name, package.file, entry.fields, key, progress)
