"""Making a phase's results public and final."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from leaderboard import audit, mail, preconditions
from leaderboard.access import ORGANIZER
from leaderboard.errors import Conflict
from leaderboard.locks import lock_phase, lock_unpublished
from leaderboard.models import Phase
from leaderboard.organizing.wording import counted
from leaderboard.preconditions import Seen
from leaderboard.results import ranking, recording
from leaderboard.times import exact, has_passed
from submissions.intake import repeats
from submissions.models import Submission
from submissions.rules import deadlines


def row_name(row: ranking.Standing) -> str:
    return f"“{row.system}” of {row.system.team}" if row.system.team else f"“{row.system}”"


def figures(row: ranking.Standing) -> str:
    """A leaderboard's row in words, for organizers."""
    score = "no score" if row.score is None else f"{row.score:.2f}"
    rank = f"rank {row.rank}" if row.rank else "unranked"
    return f"{rank}, {score} ({audit.name_of(row.run)}, {row.system.track})"


def failed(phase: Phase) -> int:
    return phase.submissions.filter(status=Submission.Status.FAILED, is_check=False).count()


def shown(phase: Phase) -> dict[str, object]:
    """What an organizer reviews before publishing or unpublishing."""
    return {
        **preconditions.state_of(phase, ["closes", "visibility", "gold_public", "counted", "published_at"]),
        **{row_name(row): figures(row) for row in ranking.standings(phase, ORGANIZER)},
        "Failed submissions": failed(phase),
        "Post-evaluation": phase.post_evaluations.all(),
    }


def effects(phase: Phase) -> list[str]:
    """What publishing does besides showing the scores, in sentences."""
    held = phase.submissions.filter(Submission.AWAITING_ANSWER).select_related("team").order_by("pk")
    return [
        f"{later.audience.capitalize()} can download the gold of {phase.name} from {later.name}, "
        "where it is public."
        for later in phase.post_evaluations.filter(gold_public=True)
        if not phase.gold_public
    ] + [
        f"{each} of “{each.team}” waits for the team's answer to a question, and can then never be scored."
        for each in held
        if not repeats.twin(each)
    ]


def obstacle(phase: Phase) -> str:
    """Why the phase cannot be published now, or empty."""
    now = timezone.now()
    if phase.is_withheld:
        return phase.why_withheld
    if phase.closes and not has_passed(phase.closes, now):
        return f"{phase.name} takes uploads until {exact(phase.closes)}. Publish then, or close it earlier."
    if (extension := deadlines.extensions(phase).last()) and not has_passed(extension.closes, now):
        return (
            f"{phase.name} takes uploads until {exact(extension.closes)} from “{extension.team}”. Publish "
            "after that, or press “Revoke an extension”."
        )
    if waiting := phase.submissions.filter(status__in=Submission.PENDING, is_check=False).count():
        return f"{phase.name} has {counted(waiting, 'submission')} still being scored. Publish after that."
    if stale := recording.stale_runs(phase).count():
        return f"{phase.name} has {counted(stale, 'stale result')}. Rescore the phase first."
    return ""


@transaction.atomic
def publish(phase: Phase, *, actor: User | None, seen: Seen | None = None) -> None:
    phase = lock_unpublished(phase)
    preconditions.check(seen, shown(phase))
    if reason := obstacle(phase):
        raise Conflict(reason)
    phase.published_at = timezone.now()
    phase.save(update_fields=["published_at"])
    summary = f"The results of {phase.name} were published and frozen."
    changes = [audit.Change("Published", None, phase.published_at)]
    audit.record(phase.task, actor, "publish", summary, about=phase, changes=changes)
    notice = f"The results of {phase} are published. Everyone can see them on its leaderboard."
    mail.to_all_teams(phase.task, "The results are published", notice)


@transaction.atomic
def unpublish(phase: Phase, *, actor: User | None, reason: str, seen: Seen | None = None) -> None:
    """Thaw the results, to correct them. The phase's own visibility holds again."""
    lock_phase(phase)
    phase.refresh_from_db()
    if not phase.is_published:
        raise Conflict(f"The results of {phase.name} are not published.")
    preconditions.check(seen, shown(phase))
    for later in map(lock_phase, phase.post_evaluations.all()):
        if later.is_published:
            raise Conflict(f"{later.name} has published results on the same data. Unpublish it first.")
    changes = [audit.Change("Published", phase.published_at, None)]
    phase.published_at = None
    phase.save(update_fields=["published_at"])
    summary = f"The results of {phase.name} were unpublished."
    audit.record(phase.task, actor, "unpublish", summary, reason=reason, about=phase, changes=changes)
    notice = f"The organizers have unpublished the results of {phase}. They may change, so do not cite them."
    mail.to_all_teams(phase.task, "The results are not final", notice)
