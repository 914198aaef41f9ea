"""The rule-based baseline as a phase's first submission."""

from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from leaderboard import files
from leaderboard.errors import Conflict
from leaderboard.models import Phase
from leaderboard.organizing import downloads
from scoring.formats import Format
from submissions import intake
from submissions.models import Submission

NAME = "Rule-based baseline"


def submit_rule_based(phase: Phase, *, actor: User | None) -> Submission:
    """Submit the very files that participants get as the third starting point."""
    tracks = [track for track in phase.task.tracks.all() if Format.CONLLU in track.accepted_formats]
    if not tracks:
        raise Conflict("The baseline writes CoNLL-U, and no track takes that format.")
    answers = files.zipped(
        (dataset.file_name, downloads.as_offered(phase, dataset).baseline)
        for dataset in phase.datasets.exclude(gold="")
    )
    track = min(tracks, key=lambda track: track.dashed)
    upload = intake.Upload(file=ContentFile(answers, name="baseline.zip"), track=track, system=NAME)
    return intake.submit_baseline(phase, actor, upload)
