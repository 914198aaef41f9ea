"""The findings pack: every table and figure, and a document that compiles them."""

import json

from django.conf import settings
from django.template.loader import render_to_string

from leaderboard.charts.figures import charts
from leaderboard.charts.heat_map import heat_map
from leaderboard.charts.pgfplots import to_pgfplots
from leaderboard.charts.plotly import Drawing, drawing
from leaderboard.exports.assets import PLOTLY, asset
from leaderboard.exports.citing import BIB_NAME, citations
from leaderboard.exports.document import main_tex
from leaderboard.results.signatures import signatures_of
from leaderboard.storage import files
from leaderboard.tables.analysed import analysed, failed
from leaderboard.tables.board import Board
from leaderboard.tables.facts import is_blank
from leaderboard.tables.omitting import omissions, tables_of
from scoring.tables.render import FORMATS

SIGNATURES_VERSION = 1


def findings_zip(board: Board) -> bytes:
    """Raises Pending until the analyses are made."""
    analysed(board)
    tables = [table for table in tables_of(board) if not is_blank(table)]
    members = {
        f"tables/{table.name}.{extension}": kind.render(table)
        for table in tables
        for extension, kind in FORMATS.items()
    }
    included = [f"tables/{table.name}.tex" for table in tables if table.rows]
    for chart in charts(board, analyses=True):
        members[f"figures/{chart.name}.tex"] = to_pgfplots(chart)
        members[f"figures/{chart.name}.html"] = _figure_page(board, drawing(chart))
        included.append(f"figures/{chart.name}.tex")
    if heat := heat_map(board):
        members["figures/heat-map.html"] = _figure_page(board, heat)
    subtitle = (
        f"{board.phase.name}: {board.track.name if board.track else 'all tracks'}; {board.setting_label}"
    ) + (f"; {board.group.name}" if board.group else "")
    # With nothing to show, the leaderboard says why.
    parts = {path: members[path] for path in included or ["tables/leaderboard.tex"]}
    about = {"board": board, "subtitle": subtitle, "tables": tables, "failed": failed(board)}
    about["omissions"] = omissions(board)
    first = {
        "README.txt": render_to_string("results/export/readme.txt", about | {"version": settings.VERSION}),
        "main.tex": main_tex(board.phase.task.title, subtitle, parts),
        BIB_NAME: citations(board.phase.task, [board]).bib,
        "signatures.json": signatures_json(board),
    }
    return files.zipped((first | members).items())


def signatures_json(board: Board) -> str:
    """What each result was computed with."""
    results = [
        {
            "system": standing.system.name,
            "team": standing.system.team.name if standing.system.team else None,
            "run": standing.run.pk,
            "signature": standing.result.signature or None,
            "cite": signatures_of(standing.result),
            "stale": board.is_stale(standing),
            "heads_moved": standing.result.heads_moved,
            "citation": standing.result.citation or None,
        }
        for standing in board.standings
    ]
    document = {
        "version": SIGNATURES_VERSION,
        "results": results,
        "signatures": {s.result.signature: s.result.signed for s in board.computed},
    }
    if not board.shows_gold:
        # The hash of a hidden file would let anyone test guesses at it.
        document["signatures"] = {
            s.result.signature: {key: s.result.signed[key] for key in ("scorer", "settings", "zeros")}
            for s in board.computed
        }
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def _figure_page(board: Board, drawn: Drawing) -> str:
    context = {
        "board": board,
        "drawing": drawn,
        "styles": [asset("css/site.css"), asset("css/results.css")],
        "scripts": [asset(PLOTLY), asset("js/charts.js")],
    }
    return render_to_string("results/export/figure.html", context)
