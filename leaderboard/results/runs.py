"""Changes to a run's standing."""

from django.contrib.auth.models import User
from django.db import transaction

from leaderboard import audit
from leaderboard.errors import Conflict
from leaderboard.locks import lock_unpublished
from leaderboard.models import Phase, Run


@transaction.atomic
def choose(run: Run, *, actor: User) -> None:
    """Make this the run that counts for its system."""
    phase = lock_unpublished(run.phase)
    if phase.counted != Phase.Counted.CHOSEN:
        raise Conflict(f"In {phase.name} the {phase.counted} run counts; teams do not choose.")
    run.refresh_from_db()
    if run.standing != Run.Standing.VALID:
        raise Conflict(f"This run is {run.standing} and cannot count.")
    phase.runs.filter(system=run.system, chosen=True).update(chosen=False)
    run.chosen = True
    run.save(update_fields=["chosen"])
    audit.record(phase.task, actor, "choose", f"{run} was chosen to count in {phase.name}.")


@transaction.atomic
def set_standing(run: Run, standing: Run.Standing, *, actor: User | None, reason: str = "") -> None:
    """Withdraw, disqualify or reinstate a run. Its attempt stays used."""
    phase = lock_unpublished(run.phase)
    run.standing, run.standing_reason, run.chosen = standing, reason[:500], False
    run.save(update_fields=["standing", "standing_reason", "chosen"])
    audit.record(
        phase.task, actor, standing.value, f"{run} in {phase.name} is now {standing}.", reason=reason
    )
