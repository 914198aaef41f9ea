"""Changes to a run's standing, and to the choice of it."""

from django.db import transaction

from leaderboard.errors import Conflict
from leaderboard.locks import lock_unpublished
from leaderboard.models import Phase, Run


@transaction.atomic
def choose(run: Run) -> None:
    """Make this the run that counts for its system, in place of any earlier choice."""
    phase = lock_unpublished(run.phase)
    if phase.counted != Phase.Counted.CHOSEN:
        raise Conflict(f"In {phase.name} the {phase.counted} run counts; teams do not choose.")
    run.refresh_from_db()
    if run.standing != Run.Standing.VALID:
        raise Conflict(f"This run is {run.standing} and cannot count.")
    phase.runs.filter(system=run.system, chosen=True).update(chosen=False)
    run.chosen = True
    run.save(update_fields=["chosen"])


@transaction.atomic
def set_standing(run: Run, standing: Run.Standing, *, reason: str = "", with_team: bool = False) -> None:
    """Withdraw or disqualify a valid run, or reinstate one. Its attempt stays used.

    A chosen run stays chosen, so it counts again once reinstated, unless the team has chosen another since.
    """
    lock_unpublished(run.phase)
    run.refresh_from_db()
    if run.standing == standing:
        raise Conflict(f"This run is already {standing}.")
    if Run.Standing.VALID not in (run.standing, standing):
        raise Conflict(f"This run is {run.standing} (“{run.standing_reason}”). Reinstate it first.")
    run.standing, run.standing_reason = standing, "" if standing == Run.Standing.VALID else reason[:500]
    run.out_with_team = with_team and standing != Run.Standing.VALID
    run.save(update_fields=["standing", "standing_reason", "out_with_team"])
