"""What the systems are (Tables 3 to 5), and what their results were computed with."""

from dataclasses import replace

from leaderboard import times
from leaderboard.models import FactField
from leaderboard.results.ranking import Standing
from leaderboard.results.signatures import signature_of
from leaderboard.tables import rows
from leaderboard.tables.board import Board
from scoring.tables import signing
from scoring.tables.table import Cell, Column, Row, Section, Style, Table

# The columns of system, team and track.
_BEFORE_ANSWERS = 3


def fact_sheet(board: Board, part: str) -> Table:
    """`part` is a FactField.Table."""
    fields = list(board.phase.task.fact_fields.filter(table=part))
    columns = [Column(field.slug, field.label, Style.TEXT) for field in fields]

    def row(standing: Standing) -> Row:
        system = standing.system
        cells = (
            rows.name_cell(board, system, board.label(standing)),
            Cell(system.team.name if system.team else None),
            Cell(system.track.name),
            *(Cell(system.facts.get(field.slug) or None) for field in fields),
        )
        return Row(cells, team_id=system.team_id)

    described = [s for s in board.standings if fields and (s.system.team or s.system.facts)]
    about = [
        Column(key, key.capitalize(), Style.TEXT if part == "techniques" else Style.DATA)
        for key in ("team", "track")
    ]
    return Table(
        f"The systems' {part}, as their teams describe them.",
        (Column("system", "System", Style.NAME), *about, *columns),
        (Section(tuple(map(row, described))),),
        why_empty="No system here has such a fact sheet." if board.standings else board.why_empty,
    )


def is_blank(table: Table) -> bool:
    """Whether this is a fact sheet's table in which no system has answered anything."""
    answers = (cell for row in table.rows for cell in row.cells[_BEFORE_ANSWERS:])
    return table.name in FactField.Table.values and not any(cell.value for cell in answers)


def signatures(board: Board) -> Table:
    def row(standing: Standing) -> Row:
        result = standing.result
        figures = (
            str(standing.run.pk),
            times.exact(standing.run.submitted_at),
            result.signed["scorer"],
            result.signature,
            signature_of(result, board.setting),
        )
        return rows.system_row(board, standing, map(Cell, figures))

    return Table(
        "The run that counts for each system, and the signature to cite with its score. The digest covers "
        "the scorer's version, its settings and the data: results with equal digests are comparable. So is a "
        "result of an earlier scorer that has no mark for it: no later correction affects it.",
        (
            *rows.SYSTEM_COLUMNS,
            *(Column(key, key.capitalize(), Style.TEXT) for key in ("run", "submitted", "scorer")),
            # Scripts know the digest by this key.
            Column("signature", "Digest", Style.TEXT),
            replace(signing.COLUMN, style=Style.TEXT),
        ),
        (Section(tuple(map(row, board.computed))),),
        why_empty=board.why_none_computed,
    )
