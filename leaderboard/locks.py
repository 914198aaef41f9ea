"""Row locks. Take them in the order team, phase, task, inside a transaction."""

from leaderboard.errors import Conflict
from leaderboard.models import Phase, Team


def lock_team(team: Team) -> Team:
    """The team as it is now. Its row is the lock for everything counted per team."""
    if current := Team.objects.select_for_update(no_key=True).filter(pk=team.pk).first():
        return current
    raise Conflict(f"The team “{team.name}” has just been deleted.", code="deleted")


def lock_phase(phase: Phase) -> Phase:
    """The phase as it is now. Nobody else publishes or unpublishes it until the transaction ends."""
    if current := Phase.objects.select_for_update(no_key=True).filter(pk=phase.pk).first():
        return current
    raise Conflict(f"The phase {phase.name} has just been deleted.", code="deleted")


def lock_unpublished(phase: Phase) -> Phase:
    phase = lock_phase(phase)
    if phase.is_published:
        raise Conflict(f"The results of {phase.name} are published and frozen.", code="published")
    return phase
