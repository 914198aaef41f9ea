"""The rule-based baseline as a phase's first submission."""

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction

from leaderboard import background
from leaderboard.errors import Conflict
from leaderboard.locks import lock_unpublished
from leaderboard.models import Dataset, Phase
from leaderboard.organizing.download_kinds import BASELINE
from leaderboard.organizing.gold import inspection
from leaderboard.participants import systems
from leaderboard.storage import files
from scoring.formats import Format
from submissions import intake
from submissions.models import Submission

NAME = "Rule-based baseline"


def submit_rule_based(phase: Phase, *, actor: User | None) -> Submission | None:
    """Submit the very files that participants get as the third starting point.

    Returns None if a job has to make them first. That job then submits them.
    """
    tracks = [track for track in phase.task.tracks.all() if Format.CONLLU in track.accepted_formats]
    if not tracks:
        raise Conflict("The baseline writes CoNLL-U, and no track takes that format.")
    if inspection.uninspected(phase).exists():
        with transaction.atomic():
            lock_unpublished(phase)
            background.request(
                "baseline", task=phase.task, once=True, phase=phase.pk, actor=actor and actor.pk
            )
        return None
    datasets = list(phase.datasets.exclude(gold=""))
    if faulty := [dataset.name for dataset in datasets if "texts" not in dataset.prepared]:
        raise Conflict(f"The data of {', '.join(faulty)} cannot be used. “Check readiness” says why.")
    if treeless := [dataset.name for dataset in datasets if BASELINE.part not in dataset.prepared["texts"]]:
        raise Conflict(
            f"The baseline needs dependency trees, and the input of {', '.join(treeless)} has none. Give a "
            "reparsed input under “Prepare the data”, or upload a baseline of your own."
        )
    # Its heads come from the trees, so those that gold lacks must too.
    move_heads = any(dataset.prepared["lacks_heads"] for dataset in datasets)
    earlier = systems.find(phase.task, None, NAME)
    track = earlier.track if earlier else min(tracks, key=lambda track: track.dashed)
    with _answers(phase, datasets) as file:
        upload = intake.Upload(file=file, track=track, system=NAME, move_heads=move_heads)
        return intake.submit_baseline(phase, actor, upload)


def _answers(phase: Phase, datasets: list[Dataset]) -> "File[bytes]":
    if offered := phase.downloads.filter(slug=BASELINE.slug).first():
        return File(files.open_blob(offered.blob), "baseline.zip")
    members = ((d.file_name, files.read_text(d.prepared["texts"][BASELINE.part])) for d in datasets)
    return ContentFile(files.zipped(members), "baseline.zip")
