"""A chart as a Plotly figure. On a page, static/js/charts.js fits it to the width and the colour scheme."""

from collections.abc import Sequence
from datetime import UTC, datetime
from html import escape
from typing import NamedTuple

import plotly.graph_objects as go

from leaderboard.charts.chart import Chart, Kind, Series

# The characters in a line of a name.
_LINE = 26


class Drawing(NamedTuple):
    chart: Chart
    figure: dict[str, object]


def drawing(chart: Chart) -> Drawing:
    return Drawing(chart, figure(chart).to_dict())


def figure(chart: Chart) -> "go.Figure":
    if chart.kind is Kind.BARS:
        return _bars(chart)
    layout = {"xaxis": _x_axis(chart), "xaxis_title": chart.x_label, "yaxis_title": chart.y_label}
    traces = [_trace(chart, *named) for named in zip(chart.series, chart.legend, strict=True)]
    drawn = go.Figure(traces, go.Layout(layout, template="none"))
    if chart.kind is Kind.SCATTER:
        scores = [score for series in chart.series for point in series.points for score in point]
        low, high = min(scores) - 2, max(scores) + 2
        drawn.add_shape(type="line", x0=low, y0=low, x1=high, y1=high, layer="below")
    return drawn


def literal(name: str) -> str:
    """Plotly reads a few HTML tags in any label, links among them."""
    return escape(name, quote=False)


def two_lines(name: str) -> str:
    """A shortened name, broken near its middle if it is long: after a separator, where there is one."""
    if len(name) <= _LINE:
        return literal(name)
    places = range(max(len(name) - _LINE, 1), _LINE + 1)
    middle = len(name) // 2
    place = min(places, key=lambda p: (name[p - 1] not in " -_/…", abs(p - middle)), default=middle)
    return f"{literal(name[:place])}<br>{literal(name[place:])}"


def _bars(chart: Chart) -> "go.Figure":
    [series] = chart.series
    values = [y for _, y in series.points]
    bars = go.Bar(
        orientation="h",
        x=values,
        y=[literal(chart.categories[int(x)]) for x, _ in series.points],
        marker={"color": series.colour.light},
        texttemplate="%{x:.2f}",
        textposition="outside",
        hoverinfo="skip",
    )
    # With room for the figure at the end of a bar, which may be negative.
    room = 0.2 * (max(map(abs, values)) or 5)
    span = [min(values) - room if min(values) < 0 else 0, max(0, *values) + room]
    layout = {"xaxis": {"title": chart.x_label, "range": span}, "yaxis": {"autorange": "reversed"}}
    return go.Figure([bars], go.Layout(layout, template="none"))


def _x_axis(chart: Chart) -> dict[str, object]:
    if chart.kind is Kind.CATEGORIES:
        names = [literal(name) for name in chart.categories]
        order = {"categoryorder": "array", "categoryarray": names}
        ticks = {"tickvals": list(range(len(names))), "ticktext": [*map(literal, chart.ticks)]}
        # The range is given, lest a gap at either end be cropped away.
        return {"type": "category", **order, **ticks, "range": [-0.5, len(names) - 0.5]}
    if chart.kind is not Kind.TIME:
        return {"type": "linear"}
    times = [x for series in chart.series for x, _ in series.points]
    if times and max(times) - min(times) < 60:
        # Around a single moment, Plotly would count in microseconds.
        return {"type": "date", "range": [_x(chart, min(times) - 60), _x(chart, max(times) + 60)]}
    return {"type": "date"}


def _x(chart: Chart, x: float) -> str | float:
    if chart.kind is Kind.TIME:
        return f"{datetime.fromtimestamp(x, UTC):%Y-%m-%d %H:%M:%S}"
    return literal(chart.categories[int(x)]) if chart.kind is Kind.CATEGORIES else x


def _with_gaps(chart: Chart, series: Series) -> Sequence[tuple[float, float | None]]:
    """Plotly breaks a line only at a None."""
    if chart.kind is not Kind.CATEGORIES:
        return series.points
    known = dict(series.points)
    return [(place, known.get(place)) for place in range(len(chart.categories))]


def _trace(chart: Chart, series: Series, name: str) -> "go.Scatter":
    is_scatter = chart.kind is Kind.SCATTER
    scores = "recall %{x:.2f}, precision %{y:.2f}" if is_scatter else "%{x}: %{y:.2f}"
    points = _with_gaps(chart, series)
    return go.Scatter(
        mode="markers" if is_scatter else "lines+markers",
        name=two_lines(name),
        hovertext=literal(series.label),
        x=[_x(chart, x) for x, _ in points],
        y=[y for _, y in points],
        line={"dash": "dash" if series.dashed else "solid", "width": 1.8, "color": series.colour.light},
        marker={"symbol": series.marker.plotly + "-open" * series.dashed, "size": 12 if is_scatter else 7},
        # The name is looked up, not written in: it may itself hold "%{...}". With `meta` set, Plotly would
        # fill that in, in the legend too.
        hovertemplate=f"%{{hovertext}}<br>{scores}<extra></extra>",
    )
