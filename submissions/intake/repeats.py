"""Telling a request that is sent again from a new one, and finding a file that is already submitted."""

from leaderboard.errors import Conflict
from leaderboard.models import Phase, Team
from leaderboard.participants import systems
from leaderboard.storage import files
from scoring.names import name_key
from submissions.intake.receipt import Upload, is_key
from submissions.models import Submission
from submissions.verdicts import State


def first_try(phase: Phase, team: Team, upload: Upload, *, is_check: bool) -> Submission | None:
    """What the upload's key has already made. Refuses a key that came with another upload."""
    key = upload.idempotency_key
    earlier = team.submissions.filter(idempotency_key=key).first() if key and is_key(key) else None
    if earlier is None:
        return None
    then = (earlier.phase_id, earlier.track_id, earlier.is_check, earlier.partial, earlier.move_heads)
    if (
        then != (phase.pk, upload.track.pk, is_check, upload.partial, upload.move_heads)
        or earlier.base != upload.base
        or not is_for(earlier, upload.system)
        or earlier.blob != files.digest_of(upload.file)
    ):
        raise Conflict(
            f"That idempotency key was used for a different upload ({earlier}).", code="key-reused"
        )
    return earlier


def is_for(earlier: Submission, name: str) -> bool:
    """By the name that it was sent with too: the system may have been renamed before a retry."""
    if earlier.system is None or systems.is_named(earlier.system, name):
        return True
    return bool(earlier.sent_for) and name_key(earlier.sent_for) == name_key(name)


def times_given_back(team: Team, blob: str) -> int:
    """For the site's own keys: sending a file again after it failed is a new try, not a repeat."""
    given_back = (Submission.Status.FAILED, Submission.Status.REJECTED)
    ended = team.submissions.filter(blob=blob, status__in=given_back)
    return ended.exclude(Submission.AWAITING_ANSWER).count()


def twin(upload: Submission) -> Submission | None:
    """The team's latest attempt in the phase that has this very file, and gives what this one would."""
    charged = Submission.objects.filter(
        phase=upload.phase_id, team=upload.team_id, is_check=False, status__in=Submission.CHARGED
    )
    same = charged.filter(blob=upload.blob, move_heads=upload.move_heads).exclude(pk=upload.pk)
    if upload.partial:
        # Without that option, one that waits may yet be rejected.
        same = same.exclude(partial=False, status__in=Submission.PENDING)
    return next((each for each in same.select_related("system") if _has_same_files(each, upload)), None)


def _has_same_files(earlier: Submission, upload: Submission) -> bool:
    """Of two uploads of one zip. Their bases do not matter if it has every dataset."""
    if earlier.base == upload.base:
        return True
    verdicts = earlier.report.verdicts
    return bool(verdicts) and not any(v.carried_from or v.state is State.MISSING for v in verdicts)
