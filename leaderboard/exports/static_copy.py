"""The leaderboard, its tables and its charts as plain files, for any web server or none."""

from dataclasses import replace

from django.template.loader import render_to_string

from leaderboard.charts.figures import charts
from leaderboard.charts.heat_map import heat_map
from leaderboard.charts.plotly import drawing
from leaderboard.exports.assets import PLOTLY, asset
from leaderboard.exports.citing import BIB_NAME, citations
from leaderboard.exports.findings import signatures_json
from leaderboard.storage import files
from leaderboard.tables import archives
from leaderboard.tables.board import Board
from leaderboard.tables.catalog import TABLES
from leaderboard.tables.html import to_html
from leaderboard.tables.omitting import tables_of
from scoring.tables.render import FORMATS

_ASSETS = ("css/site.css", "css/results.css", "js/tables.js", "js/charts.js", "icon.svg", PLOTLY)


def static_zip(board: Board) -> bytes:
    """Raises Pending until the analyses are made."""
    first, *others = tables_of(board)
    tables = {"index": first} | {table.name: table for table in others if table.rows}
    tracks = [] if board.track else list(board.phase.task.tracks.all())
    boards = {f"track-{t.slug}": (t, TABLES[first.name].table(replace(board, track=t))) for t in tracks}
    by_track = {name: replace(table, name=name, title=track.name) for name, (track, table) in boards.items()}
    if archives.is_archive(board):
        by_track = {name: table for name, table in by_track.items() if table.rows}
    drawings = [drawing(chart) for chart in charts(board, analyses=True)]
    drawings += filter(None, [heat_map(board)])
    frame: dict[str, object] = {"board": board, "tables": tables, "tracks": by_track, "formats": FORMATS}
    frame |= {"winners": archives.winners(board), "charts": bool(drawings) or not archives.is_archive(board)}
    members = {f"static/{name}": asset(name) for name in _ASSETS} | {
        "signatures.json": signatures_json(board)
    }
    for name, table in (tables | by_track).items():
        context = frame | {"page": name, "table": table, "html": to_html(table, on_site=False)}
        members[f"{name}.html"] = render_to_string("results/export/static.html", context)
        members |= {f"tables/{table.name}.{ext}": kind.render(table) for ext, kind in FORMATS.items()}
    members["charts.html"] = render_to_string(
        "results/export/static.html", frame | {"page": "charts", "drawings": drawings}
    )
    cited = citations(board.phase.task, [board])
    members["cite.html"] = render_to_string(
        "results/export/static.html", frame | {"page": "cite", "citations": cited}
    )
    members[BIB_NAME] = cited.bib
    return files.zipped(members.items())
