"""Entries in the audit log for each time that someone is given secret gold or restricted data."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import AnonymousUser, User
from django.utils import timezone

from leaderboard import access, audit
from leaderboard.models import Download, Phase

# Turning the viewer's pages for this long is one reading.
ONE_READING = timedelta(minutes=30)


def downloaded(reader: access.Reader, download: Download) -> None:
    phase = download.phase
    if download.holds_gold and isinstance(reader, User) and _is_secret(phase):
        summary = f"The secret gold in “{download.title}” of {phase.name} was downloaded."
        audit.record(phase.task, reader, "gold-download", summary, about=phase)
    elif isinstance(reader, User) and phase.is_restricted:
        _once(reader, phase, "data-download", f"“{download.title}” of {phase.name} was downloaded.")


def viewed(reader: access.Reader, phase: Phase, dataset: str) -> None:
    _read(reader, phase, f"The secret gold of {dataset} in {phase.name} was read in the viewer.")


def quoted(reader: access.Reader, phase: Phase, datasets: Sequence[str]) -> None:
    if datasets:
        which = datasets[0] if len(datasets) == 1 else f"{len(datasets)} datasets"
        _read(reader, phase, f"The secret gold of {which} in {phase.name} was read in examples of errors.")


def _read(reader: access.Reader, phase: Phase, summary: str) -> None:
    if isinstance(reader, User) and _is_secret(phase):
        _once(reader, phase, "gold-view", summary)


def _once(reader: User, phase: Phase, action: str, summary: str) -> None:
    recent = phase.task.audit_entries.filter(actor=reader, at__gt=timezone.now() - ONE_READING)
    if not recent.filter(summary=summary).exists():
        audit.record(
            phase.task, reader, action, summary, about=phase, team=access.team_of(reader, phase.task)
        )


def _is_secret(phase: Phase) -> bool:
    return not (phase.task.listed and access.sight(AnonymousUser(), phase).gold_is_out)
