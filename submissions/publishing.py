"""Making a phase's results public and final."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from leaderboard import audit, results
from leaderboard.errors import Conflict
from leaderboard.models import Phase
from leaderboard.runs import lock_unpublished
from leaderboard.times import exact
from submissions.models import Submission


@transaction.atomic
def publish(phase: Phase, *, actor: User | None) -> None:
    phase = lock_unpublished(phase)
    now = timezone.now()
    extended = phase.extensions.aggregate(last=Max("closes"))["last"]
    if phase.closes and (last := max(phase.closes, extended or phase.closes)) > now:
        raise Conflict(
            f"{phase.name} takes uploads until {exact(last)}. Publish after that, or close it earlier."
        )
    if waiting := phase.submissions.filter(status__in=Submission.PENDING, is_check=False).count():
        raise Conflict(f"{waiting} submission(s) are still being scored. Publish when they are done.")
    if stale := results.stale_runs(phase).count():
        raise Conflict(f"{stale} result(s) are stale. Rescore the phase first.")
    phase.published_at = now
    phase.save(update_fields=["published_at"])
    audit.record(phase.task, actor, "publish", f"The results of {phase.name} were published and frozen.")


@transaction.atomic
def unpublish(phase: Phase, *, actor: User | None, reason: str) -> None:
    """Thaw the results, to correct them. The phase's own visibility holds again."""
    if not phase.is_published:
        raise Conflict(f"The results of {phase.name} are not published.")
    phase.published_at = None
    phase.save(update_fields=["published_at"])
    audit.record(
        phase.task, actor, "unpublish", f"The results of {phase.name} were unpublished.", reason=reason
    )
