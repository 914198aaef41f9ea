"""The answers of the runs that count, as they were scored."""

import zipfile
from typing import IO

from django.utils.text import slugify

from leaderboard import background
from leaderboard.exports.findings import signatures_json
from leaderboard.models import Result
from leaderboard.results import recording
from leaderboard.storage import corpora, files
from leaderboard.tables.analysed import Pending
from leaderboard.tables.board import Board


def kept_as_sent(board: Board) -> list[tuple[Result, str]]:
    """The results and datasets whose answers `write_outputs` would have to parse."""
    lacking = []
    for result in (standing.result for standing in board.computed):
        done = _normal_forms(result)
        answers = recording.stored_answers(result).items()
        lacking += [(result, name) for name, stored in answers if stored.is_as_sent and name not in done]
    return lacking


def require_normal_forms(board: Board) -> None:
    """For a request, which parses nothing. If any is lacking, asks a worker for it and raises Pending."""
    if lacking := kept_as_sent(board):
        track = board.track.pk if board.track else None
        background.request("normalise", task=board.phase.task, once=True, phase=board.phase.pk, track=track)
        raise Pending(f"The answers from an earlier release are being rewritten. Files left: {len(lacking)}.")


def _normal_forms(result: Result) -> dict[str, str]:
    return dict(result.datasets.exclude(normal_answer="").values_list("dataset", "normal_answer"))


def write_outputs(board: Board, target: IO[bytes]) -> None:
    """A folder for each system. An edition's outputs can take gigabytes, so they pass one file at a time."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("signatures.json", signatures_json(board))
        for standing in board.computed:
            name = slugify(standing.system.name) or "system"
            folder = f"{standing.system.track.slug}/{name}-run-{standing.run.pk}"
            normal = _normal_forms(standing.result)
            for dataset, stored in recording.stored_answers(standing.result).items():
                text = files.read_text(normal[dataset]) if dataset in normal else corpora.answer_text(stored)
                archive.writestr(f"{folder}/{dataset}.conllu", text)
