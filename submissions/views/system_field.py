"""What the field for a system's name knows of the team's systems."""

from dataclasses import dataclass

from leaderboard.models import System, Team
from submissions.rules import placing


@dataclass(frozen=True, slots=True)
class Known:
    system: System
    may_move: bool


def known_systems(team: Team) -> list[Known]:
    idle = placing.idle(team.task, team)
    return [Known(system, system.pk in idle) for system in team.systems.select_related("track")]
