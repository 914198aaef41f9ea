"""How often each system links a gold mention to its nearest antecedent, by the distance between them."""

from leaderboard.tables import rows
from leaderboard.tables.analysed import Analysed, analysed
from leaderboard.tables.board import Board
from scoring.analysis.distances import Links
from scoring.settings import ALLOWED_SETTINGS, Rules
from scoring.tables import distances
from scoring.tables.table import Section, Table

_HIDDEN = "This describes gold, so it is hidden until gold is public or the results are published."


def systems(board: Board) -> list[Analysed]:
    """None while gold is secret, as even a share tells which links it has. Raises Pending."""
    return analysed(board) if board.shows_gold else []


def scope(found: list[Analysed]) -> str:
    """The links are matched in the primary setting of gold's rules."""
    rules = {Rules(system.standing.result.signed.get("rules", Rules.COREFUD)) for system in found}
    matches = " or ".join(f"{ALLOWED_SETTINGS[r][0].match} match" for r in Rules if r in rules)
    return ", ".join(filter(None, (matches, "all datasets together")))


def pooled(system: Analysed) -> Links:
    return sum((analysis.links for analysis in (system.datasets or {}).values()), Links())


def by_distance(board: Board) -> Table:
    found = systems(board)
    labels = distances.classes(map(pooled, found))
    size = len(labels)
    made = [
        rows.pooled_row(board, system.standing, distances.share_cells(pooled(system), size), *system.marks)
        for system in found
    ]
    # Every answer to the present gold has counted that gold's links.
    current = (system.datasets or {} for system in found if not board.is_stale(system.standing))
    gold = {name: analysis.links for datasets in current for name, analysis in datasets.items()}
    counts = distances.gold_cells(sum(gold.values(), Links()), size)
    unanswered = ", ".join(sorted({*board.with_gold} - gold.keys())) if gold else ""
    return Table(
        distances.caption(scope(found)),
        (*rows.SYSTEM_COLUMNS, *distances.columns(labels)),
        (Section((rows.gold_row(distances.GOLD_ROW, counts),) if gold else ()), Section(tuple(made))),
        (*([f"Gold's links are counted without {unanswered}."] if unanswered else []), *board.headless_note),
        board.why_none_computed if board.shows_gold else _HIDDEN,
    )
