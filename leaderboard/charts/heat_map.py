"""The table of systems by datasets as a Plotly heat map. It is drawn from that table, so the two agree."""

import plotly.graph_objects as go

from leaderboard.charts import names
from leaderboard.charts.chart import Chart, Kind
from leaderboard.charts.figures import MAX_SERIES
from leaderboard.charts.plotly import Drawing, literal, two_lines
from leaderboard.tables.board import Board
from leaderboard.tables.catalog import TABLES
from scoring.tables.table import Cell, Mark, Row, display

TABLE = "datasets"
# A cell is a drawn shape, and thousands of them make a page slow.
MAX_ROWS = 2 * MAX_SERIES


def heat_map(board: Board) -> Drawing | None:
    table = TABLES[TABLE].table(board)
    if not (rows := table.rows[:MAX_ROWS]):
        return None
    columns = [(place, column) for place, column in enumerate(table.columns) if not column.is_text]
    caption = [table.caption, *table.notes]
    if len(table.rows) > MAX_ROWS:
        caption.append(f"Only the first {MAX_ROWS} of {len(table.rows)} systems are drawn.")
    caption += [f"Every row {Mark.DERIVED.meaning}."] * (Mark.DERIVED in table.common_marks)
    marks = [mark for mark in table.row_marks if any(mark in row.marks for row in rows)]
    caption += [f"({mark.sign}): {mark.meaning}." for mark in marks]

    def name(row: Row, short: str) -> str:
        signs = "".join(mark.sign for mark in marks if mark in row.marks)
        return two_lines(short) + (f" ({signs})" if signs else "")

    def axis(labels: list[str]) -> dict[str, object]:
        # By place, since two labels may read alike.
        return {"tickvals": list(range(len(labels))), "ticktext": labels, "showgrid": False, "ticks": ""}

    scores = [[_shade(row.cells[place]) for place, _ in columns] for row in rows]
    known = sorted(score for line in scores for score in line if score is not None) or [0]
    cells = go.Heatmap(
        z=scores,
        # The lowest twentieth is left pale, as in the table.
        zmin=known[len(known) // 20],
        zmax=known[-1],
        text=[[display(row.cells[place], column) for place, column in columns] for row in rows],
        hovertext=[[literal(f"{row.cells[0].value}, {c.label}") for _, c in columns] for row in rows],
        texttemplate="%{text}",
        hovertemplate="%{hovertext}: %{text}<extra></extra>",
        colorscale=["#f7fbff", "#4f9fd4"],
        textfont={"color": "#1d2329"},
        showscale=False,
        xgap=1,
        ygap=1,
    )
    systems = names.shortened([str(row.cells[0].value) for row in rows], names.SYSTEM)
    datasets = names.shortened([column.label for _, column in columns], names.DATASET)
    layout = go.Layout(
        xaxis=axis([*map(literal, datasets)]) | {"side": "top"},
        yaxis=axis([*map(name, rows, systems)]) | {"autorange": "reversed"},
        template="none",
    )
    phase = board.phase
    chart = Chart(
        "heat-map",
        "Heat map",
        " ".join(caption),
        Kind.HEAT,
        x_label="",
        y_label="",
        series=(),
        source=f"{phase.task.title}, {phase.name}" + (f", {board.track.name}" if board.track else ""),
        file_name="-".join([phase.task.slug, phase.slug, *board.options.values(), "heat-map"]),
    )
    return Drawing(chart, go.Figure([cells], layout).to_dict())


def _shade(cell: Cell) -> float | None:
    """An absent answer has no colour: as a 0 it would squeeze all other scores into one shade."""
    return None if cell.flag or isinstance(cell.value, str) else cell.value
