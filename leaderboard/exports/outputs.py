"""The answers of the runs that count, as they were scored."""

import zipfile
from typing import IO

from django.utils.text import slugify

from leaderboard.exports.findings import signatures_json
from leaderboard.results import recording
from leaderboard.storage import corpora
from leaderboard.tables.board import Board


def write_outputs(board: Board, target: IO[bytes]) -> None:
    """A folder for each system. An edition's outputs can take gigabytes, so they pass one file at a time."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("signatures.json", signatures_json(board))
        for standing in board.computed:
            name = slugify(standing.system.name) or "system"
            folder = f"{standing.system.track.slug}/{name}-run-{standing.run.pk}"
            for dataset, stored in recording.stored_answers(standing.result).items():
                archive.writestr(f"{folder}/{dataset}.conllu", corpora.answer_text(stored))
