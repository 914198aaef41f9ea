"""The rule-based baseline as a phase's first submission."""

from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from leaderboard.errors import Conflict
from leaderboard.models import Phase
from leaderboard.organizing import downloads
from leaderboard.storage import corpora, files
from scoring.corpus.heads import lacks_heads
from scoring.formats import Format
from submissions import intake
from submissions.models import Submission

NAME = "Rule-based baseline"


def submit_rule_based(phase: Phase, *, actor: User | None) -> Submission:
    """Submit the very files that participants get as the third starting point."""
    tracks = [track for track in phase.task.tracks.all() if Format.CONLLU in track.accepted_formats]
    if not tracks:
        raise Conflict("The baseline writes CoNLL-U, and no track takes that format.")
    datasets = phase.datasets.exclude(gold="")
    answers = files.zipped((d.file_name, downloads.as_offered(phase, d).baseline) for d in datasets)
    # Its heads come from the trees, so those that gold lacks must too.
    move_heads = any(lacks_heads(corpora.load(dataset.gold)) for dataset in datasets)
    track = min(tracks, key=lambda track: track.dashed)
    file = ContentFile(answers, name="baseline.zip")
    upload = intake.Upload(file=file, track=track, system=NAME, move_heads=move_heads)
    return intake.submit_baseline(phase, actor, upload)
