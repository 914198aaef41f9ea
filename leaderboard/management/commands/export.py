from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from leaderboard.access import ORGANIZER
from leaderboard.exports.findings import findings_zip
from leaderboard.exports.outputs import write_outputs
from leaderboard.exports.static_copy import static_zip
from leaderboard.management.base import SiteCommand, find_phase
from leaderboard.storage.local import replacing
from leaderboard.tables.analysed import make_now
from leaderboard.tables.board import Board


class Command(SiteCommand):
    help = "Write a phase's findings pack, with every score, published or not. It needs no running worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("task")
        parser.add_argument("phase")
        parser.add_argument("-o", "--output", type=Path, help="The zip to write, or a folder for it.")
        parser.add_argument("--track", default="", help="One track instead of all.")
        parser.add_argument("--setting", default="", help="Such as exact, instead of the primary setting.")
        parser.add_argument("--group", default="", help="One group of datasets instead of all.")
        instead = parser.add_mutually_exclusive_group()
        for kind, what in (
            ("outputs", "the counted runs' answers"),
            ("static", "a static copy of the pages"),
        ):
            instead.add_argument(
                f"--{kind}", dest="kind", action="store_const", const=kind, help=f"Write {what} instead."
            )

    def handle(
        self, *, task: str, phase: str, output: Path | None, track: str, kind: str | None, **options: Any
    ) -> None:
        chosen = {"track": track, "setting": options["setting"], "group": options["group"]}
        if kind == "outputs" and chosen["group"]:
            raise CommandError("--outputs writes every dataset's answers. Leave --group out.")
        board = Board.of(find_phase(task, phase), ORGANIZER, chosen)
        target = output or Path()
        if target.is_dir():
            target /= f"{kind or 'findings'}.zip"
        if not target.parent.is_dir():
            raise CommandError(f"There is no folder {target.parent}.")
        if kind != "outputs":
            make_now(board, progress=lambda name: self.stdout.write(f"Analysing {name}"))
        with replacing(target) as file:
            if kind == "outputs":
                write_outputs(board, file)
            else:
                file.write(static_zip(board) if kind else findings_zip(board))
        self.stdout.write(str(target))
