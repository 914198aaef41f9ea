"""A task's dates, as they hold for one team."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Self

from django.utils import timezone

from leaderboard import access
from leaderboard.models import Phase, Task, Team
from leaderboard.times import has_passed


class Date(NamedTuple):
    at: datetime
    what: str
    extended: bool = False

    @property
    def is_past(self) -> bool:
        return has_passed(self.at, timezone.now())


@dataclass(frozen=True, slots=True)
class Schedule:
    phases: list[tuple[Phase, access.Timing]]
    next_deadline: Date | None
    # All but that one, in order.
    other_dates: list[Date]
    # Some phase takes uploads, or may yet.
    is_live: bool

    @classmethod
    def of(cls, task: Task, team: Team | None) -> Self:
        phases = [(phase, access.timing(team, phase)) for phase in task.phases.all()]
        if task.archived:
            # An archive's phases are dated by the day of its import.
            return cls(phases, None, [], is_live=False)
        dates, deadlines = [], []
        for phase, when in phases:
            dates.append(Date(phase.opens, f"{phase.name} {'opened' if phase.has_opened else 'opens'}"))
            closes = when.closes
            if closes and has_passed(closes, timezone.now()):
                dates.append(Date(closes, f"{phase.name} closed", when.extended))
            elif closes and when.state in ("open", "upcoming"):
                deadlines.append(Date(closes, f"{phase.name} closes", when.extended))
            if phase.published_at and when.state == "published":
                dates.append(Date(phase.published_at, f"Results of {phase.name} published"))
        deadlines.sort()
        is_live = not phases or any(when.state in ("open", "upcoming") for _, when in phases)
        return cls(phases, next(iter(deadlines), None), sorted(dates + deadlines[1:]), is_live)
