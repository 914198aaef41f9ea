"""An organizer's upload, outside deadlines, quotas and ranks."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from leaderboard import audit
from leaderboard.locks import lock_unpublished
from leaderboard.models import Phase, System
from submissions.intake import receipt
from submissions.intake.receipt import Upload
from submissions.models import Submission
from submissions.rules import placing


def submit_baseline(
    phase: Phase, actor: User | None, upload: Upload, *, at: datetime | None = None
) -> Submission:
    with transaction.atomic():
        _admit(phase, upload)
    submission = receipt.store(phase, actor, upload, team=None, at=at or timezone.now())
    with transaction.atomic():
        system = _admit(phase, upload)
        placing.place(submission, system)
        receipt.enqueue(submission)
        summary = f"The baseline “{system.name}” was uploaded to {phase.name}."
        audit.record(phase.task, actor, "baseline", summary, about=submission)
    return submission


def _admit(phase: Phase, upload: Upload) -> System:
    receipt.check_acceptable(lock_unpublished(phase), upload)
    return placing.plan(phase.task, None, upload.system, upload.track)
