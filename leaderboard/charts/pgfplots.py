"""A chart as a LaTeX figure."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from math import ceil, floor

from leaderboard.charts.chart import Chart, Kind, Series
from scoring.tables.render.latex_floats import FIT_LINE, caption, floating, needs, wrapped
from scoring.tables.render.latex_text import escape, lines, width

_STYLE = (
    r"grid=major, grid style={black!10}, tick label style={font=\footnotesize}, label style={font=\small}",
    "legend columns=3, legend cell align=left, legend style={nodes={text depth={}, inner ysep=1pt}}",
    # Below whatever the tick labels take up.
    r"legend style={at={(xticklabel cs:0.5,18pt)}, anchor=north, draw=none, font=\footnotesize}",
)
_TIME_TICKS, _DAY = 5, 86400
# In seconds. Longer steps are whole days.
_STEPS = (1, 2, 5, 10, 20, 30, *(60 * minutes for minutes in (1, 2, 5, 10, 20, 30, 60, 120, 180, 360, 720)))
# Longer names, in ems, or more names than these would touch when slanted. They stand upright, and wrap.
_SLANTED_WIDTH, _SLANTED_NAMES, _UPRIGHT_WIDTH = 14, 22, 20
# In points: the plot's width, and a line of a tick's label.
_PLOT, _LINE = 420, 10


def to_pgfplots(chart: Chart) -> str:
    xs = [x for series in chart.series for x, _ in series.points]
    # TeX cannot count to the seconds since 1970, so time runs from 0 to 1.
    start, span = (min(xs), max(xs) - min(xs) or 1) if chart.kind is Kind.TIME else (0, 1)
    options = [*_STYLE, f"xlabel={{{escape(chart.x_label)}}}, ylabel={{{escape(chart.y_label)}}}"]
    body = [
        FIT_LINE,
        r"\begin{tikzpicture}",
        "\\begin{axis}[\n  " + ",\n  ".join([*options, *_axis(chart, xs)]) + "]",
        *(
            _plot(chart, *named, lambda x: (x - start) / span)
            for named in zip(chart.series, chart.legend, strict=True)
        ),
        *(
            [r"\addplot[black!40, forget plot] coordinates {(-10,-10) (110,110)};"]
            * (chart.kind is Kind.SCATTER)
        ),
        r"\end{axis}",
        r"\end{tikzpicture}}",
        caption(chart.title, chart.caption, escape(chart.caption)),
        rf"\label{{fig:{chart.name}}}",
    ]
    source = floating("figure", [r"\pgfplotsset{compat=1.16}"], body, tall=True)
    return needs("pgfplots", source) + source


def _axis(chart: Chart, xs: list[float]) -> Iterator[str]:
    if chart.kind is Kind.SCATTER:
        figures = [figure for series in chart.series for point in series.points for figure in point]
        low, high = f"{min(figures) - 2:.0f}", f"{max(figures) + 2:.0f}"
        yield rf"width=.6\linewidth, height=.6\linewidth, xmin={low}, xmax={high}, ymin={low}, ymax={high}"
        return
    if chart.kind is Kind.CATEGORIES:
        yield f"xmin=-0.5, xmax={len(chart.categories) - 0.5}, unbounded coords=jump"
        layout, labels = _category_labels(chart.ticks)
        yield layout
        ticks = {float(place): label for place, label in enumerate(labels)}
    else:
        yield r"width=.97\linewidth, height=.5\linewidth, xmin=-0.05, xmax=1.05"
        ticks = _time_ticks(min(xs), max(xs))
    yield f"xtick={{{','.join(f'{place:.4f}' for place in ticks)}}}"
    yield f"xticklabels={{{','.join('{' + label + '}' for label in ticks.values())}}}"


def _time_ticks(first: float, last: float) -> dict[float, str]:
    """Round times by their share of the span, each written as finely as tells it from the next."""
    span = last - first
    step = next(
        (step for step in _STEPS if span < step * _TIME_TICKS), ceil(span / _TIME_TICKS / _DAY) * _DAY
    )
    form = "%d %b %Y" if step >= _DAY else "%d %b %H:%M" if step >= 60 else "%d %b %H:%M:%S"
    times = range(ceil(first / step) * step, floor(last) + 1, step) or [first]
    return {(time - first) / (span or 1): datetime.fromtimestamp(time, UTC).strftime(form) for time in times}


def _category_labels(names: Sequence[str]) -> tuple[str, list[str]]:
    """The axis options that make room for the names, and the label of each."""
    if len(names) <= _SLANTED_NAMES and all(width(name) <= _SLANTED_WIDTH for name in names):
        layout = r"width=.97\linewidth, height=.5\linewidth, x tick label style={rotate=45, anchor=east}"
        return layout, [escape(name) for name in names]
    wanted = _LINE * max(lines(name, _UPRIGHT_WIDTH) for name in names) + 4
    # A plot of more than twice the line's width could not be read. Then the longest labels shrink instead.
    plot = min(max(_PLOT, wanted * len(names)), 2 * _PLOT)
    size = f"scale only axis, width={plot}pt, height={plot * 0.4:.0f}pt"
    room = f"{0.9 * plot / len(names):.1f}pt"
    labels = [rf"\cbshrink{{{room}}}{{{wrapped(name, _UPRIGHT_WIDTH, 'c')}}}" for name in names]
    return size + ", x tick label style={rotate=90, anchor=east}", labels


def _coordinates(chart: Chart, series: Series, scale: Callable[[float], float]) -> Iterator[str]:
    """A dataset without a score leaves a gap: a line across it would show a score there."""
    for place, (x, y) in enumerate(series.points):
        if chart.kind is Kind.CATEGORIES and place and x - series.points[place - 1][0] > 1:
            yield f"({x - 1:.4f},nan)"
        yield f"({scale(x):.4f},{y:.2f})"


def _plot(chart: Chart, series: Series, name: str, scale: Callable[[float], float]) -> str:
    red, green, blue = bytes.fromhex(series.colour.light[1:])
    line = (
        "only marks, mark size=3pt" if chart.kind is Kind.SCATTER else "dashed" if series.dashed else "solid"
    )
    style = (
        f"color={{rgb,255:red,{red};green,{green};blue,{blue}}}, semithick, mark size=1.6pt, {line}, "
        f"mark={series.marker.pgf}, mark options={{solid{', fill=white' * series.dashed}}}"
    )
    points = " ".join(_coordinates(chart, series, scale))
    legend = rf"\parbox{{13em}}{{\raggedright\hyphenpenalty10000 \strut {escape(name)}\strut}}"
    return f"\\addplot[{style}] coordinates {{{points}}};\n\\addlegendentry{{{legend}}}"
