"""Making a phase's results public and final."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from leaderboard import audit
from leaderboard.errors import Conflict
from leaderboard.locks import lock_phase, lock_unpublished
from leaderboard.models import Phase
from leaderboard.organizing.wording import counted
from leaderboard.results import recording
from leaderboard.times import exact
from submissions.models import Submission


def obstacle(phase: Phase) -> str:
    """Why the phase cannot be published now, or empty."""
    now = timezone.now()
    if phase.closes and phase.closes > now:
        return f"{phase.name} takes uploads until {exact(phase.closes)}. Publish then, or close it earlier."
    if phase.closes and (extension := phase.extensions.filter(closes__gt=now).order_by("closes").last()):
        return (
            f"{phase.name} takes uploads until {exact(extension.closes)} from “{extension.team}”. Publish "
            "after that, or give that team an earlier time with “Extend the deadline”."
        )
    if waiting := phase.submissions.filter(status__in=Submission.PENDING, is_check=False).count():
        return f"{phase.name} has {counted(waiting, 'submission')} still being scored. Publish after that."
    if stale := recording.stale_runs(phase).count():
        return f"{phase.name} has {counted(stale, 'stale result')}. Rescore the phase first."
    return ""


@transaction.atomic
def publish(phase: Phase, *, actor: User | None) -> None:
    phase = lock_unpublished(phase)
    if reason := obstacle(phase):
        raise Conflict(reason)
    phase.published_at = timezone.now()
    phase.save(update_fields=["published_at"])
    audit.record(phase.task, actor, "publish", f"The results of {phase.name} were published and frozen.")


@transaction.atomic
def unpublish(phase: Phase, *, actor: User | None, reason: str) -> None:
    """Thaw the results, to correct them. The phase's own visibility holds again."""
    if not lock_phase(phase).is_published:
        raise Conflict(f"The results of {phase.name} are not published.")
    phase.published_at = None
    phase.save(update_fields=["published_at"])
    audit.record(
        phase.task, actor, "unpublish", f"The results of {phase.name} were unpublished.", reason=reason
    )
