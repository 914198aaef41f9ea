"""`corefboard leaderboard`: show a phase's leaderboard."""

import argparse
from collections.abc import Sequence

from scoring.cli.client import selection, terminal
from scoring.cli.client.site import Json, connect
from scoring.cli.client.terminal import figure, say
from scoring.cli.reporting import print_json
from scoring.settings import SETTINGS

_EPILOG = """\
A public leaderboard needs no token: set COREFBOARD_SITE, or log in.

examples:
  corefboard leaderboard --track llm --datasets
  corefboard leaderboard --phase dev --setting exact --json"""

_HIDDEN = {
    "own": "Until the results are published, a team sees only its own scores.",
    "blind": "Until the results are published, only organizers see scores.",
}
# A sign after a system's name: the field of its row that calls for it, and what it means.
_MARKS = {
    "*": ("unscored", "Some datasets were missing or refused, and count 0."),
    "^": ("citation", "Published figures, not computed on the site: {}"),
    "~": ("derived", "The score is the mean of the published figures for the datasets, taken on the site."),
    "!": ("other_data", "Scored on other data, so not directly comparable with the rest: {}"),
}


def main(argv: Sequence[str]) -> int:
    parser = terminal.parser("leaderboard", "Show a phase's leaderboard.", _EPILOG)
    selection.add_options(parser)
    parser.add_argument("--track", help="rank one track alone (default: all together)")
    parser.add_argument(
        "--setting",
        choices=[setting.name for setting in SETTINGS],
        metavar="SETTING",
        help="one of %(choices)s (default: the task's primary one)",
    )
    parser.add_argument("--group", help="average one group of datasets alone, such as zeros or long-range")
    parser.add_argument("--datasets", action="store_true", help="add a column for each dataset")
    options = parser.parse_args(argv)
    return terminal.run(lambda: _leaderboard(options))


def _leaderboard(options: argparse.Namespace) -> int:
    with connect(signed_in=False) as site:
        place = selection.find_place(site, options, selection.own_teams(site))
        query = {"setting": options.setting or place.task["primary"]}
        if options.track:
            query["track"] = selection.pick("track", options.track, place.task["tracks"])["slug"]
        if options.group:
            query["group"] = options.group
        board = site.get(place.path("leaderboard"), **query)
    if options.json:
        print_json(board)
        return 0
    say(f"{place.task['title']}, {place.phase['name']}: CoNLL F1 ({query['setting']})")
    for group in board.get("groups", []):
        if group["slug"] == options.group:
            say(f"Only {group['name']}: {', '.join(group['datasets'])}")
    hidden = None if place.phase["state"] == "published" else _HIDDEN.get(place.phase["visibility"])
    if board["rows"]:
        _print_rows(board["rows"], with_datasets=options.datasets)
    if hidden or not board["rows"]:
        say(hidden or "No run has been scored yet.")
    return 0


def _print_rows(rows: Sequence[Json], *, with_datasets: bool) -> None:
    datasets = sorted({name for row in rows for name in row["datasets"]}) if with_datasets else []
    lines = [
        [
            str(row["rank"] or "-"),
            row["system"] + "".join(sign for sign, (key, _) in _MARKS.items() if row.get(key)),
            row["team"] or f"({row['kind']})",
            row["track"],
            figure(row["score"]),
            *(row["unscored"].get(name) or figure(row["datasets"].get(name)) for name in datasets),
        ]
        for row in rows
    ]
    terminal.table(["rank", "system", "team", "track", "score", *datasets], lines, text_columns=range(1, 4))
    for sign, (key, meaning) in _MARKS.items():
        for line in dict.fromkeys(meaning.format(row[key]) for row in rows if row.get(key)):
            say(f"{sign} {line}")
    terminal.cite(row.get("signature") for row in rows)
