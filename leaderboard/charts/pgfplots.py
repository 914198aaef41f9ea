"""A chart as a LaTeX figure."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from leaderboard.charts.chart import Chart, Kind, Series
from leaderboard.tables.render.latex_text import PLAIN_CBTEXT, escape

_STYLE = (
    r"grid=major, grid style={black!10}, tick label style={font=\footnotesize}, label style={font=\small}",
    "legend columns=3, legend cell align=left, legend style={nodes={text depth={}, inner ysep=1pt}}",
    # Below whatever the tick labels take up.
    r"legend style={at={(xticklabel cs:0.5,18pt)}, anchor=north, draw=none, font=\footnotesize}",
)
_TIME_TICKS = 5


def to_pgfplots(chart: Chart) -> str:
    xs = [x for series in chart.series for x, _ in series.points]
    # TeX cannot count to the seconds since 1970, so time runs from 0 to 1.
    start, span = (min(xs), max(xs) - min(xs) or 1) if chart.kind is Kind.TIME else (0, 1)
    options = [*_STYLE, f"xlabel={{{escape(chart.x_label)}}}, ylabel={{{escape(chart.y_label)}}}"]
    body = [
        r"\begin{tikzpicture}",
        "\\begin{axis}[\n  " + ",\n  ".join([*options, *_axis(chart, xs)]) + "]",
        *(_plot(chart, series, lambda x: (x - start) / span) for series in chart.series),
        *(
            [r"\addplot[black!40, forget plot] coordinates {(-10,-10) (110,110)};"]
            * (chart.kind is Kind.SCATTER)
        ),
        r"\end{axis}",
        r"\end{tikzpicture}",
        rf"\caption[{escape(chart.title)}]{{{escape(chart.caption)}}}",
        rf"\label{{fig:{chart.name}}}",
    ]
    macros = [PLAIN_CBTEXT] if any(r"\cbtext" in line for line in body) else []
    lines = [
        r"% Needs \usepackage{pgfplots}",
        r"\begin{figure*}[tp]",
        *macros,
        r"\centering",
        *body,
        r"\end{figure*}",
    ]
    return "\n".join(lines) + "\n"


def _axis(chart: Chart, xs: list[float]) -> Iterator[str]:
    if chart.kind is Kind.SCATTER:
        figures = [figure for series in chart.series for point in series.points for figure in point]
        low, high = f"{min(figures) - 2:.0f}", f"{max(figures) + 2:.0f}"
        yield rf"width=.6\linewidth, height=.6\linewidth, xmin={low}, xmax={high}, ymin={low}, ymax={high}"
        return
    yield r"width=.97\linewidth, height=.5\linewidth"
    if chart.kind is Kind.CATEGORIES:
        yield f"xmin=-0.5, xmax={len(chart.categories) - 0.5}, x tick label style={{rotate=45, anchor=east}}"
        ticks = {float(place): escape(name) for place, name in enumerate(chart.categories)}
    else:
        yield "xmin=-0.05, xmax=1.05"
        span = max(xs) - min(xs)
        form = "%d %b %Y" if span > _TIME_TICKS * 86400 else "%d %b %H:%M"
        shares = [step / (_TIME_TICKS - 1) for step in range(_TIME_TICKS if span else 1)]
        ticks = {
            share: datetime.fromtimestamp(min(xs) + share * span, UTC).strftime(form) for share in shares
        }
    yield f"xtick={{{','.join(f'{place:g}' for place in ticks)}}}"
    yield f"xticklabels={{{','.join('{' + label + '}' for label in ticks.values())}}}"


def _plot(chart: Chart, series: Series, scale: Callable[[float], float]) -> str:
    red, green, blue = bytes.fromhex(series.colour.light[1:])
    line = (
        "only marks, mark size=3pt" if chart.kind is Kind.SCATTER else "dashed" if series.dashed else "solid"
    )
    style = (
        f"color={{rgb,255:red,{red};green,{green};blue,{blue}}}, semithick, mark size=1.6pt, {line}, "
        f"mark={series.marker.pgf}, mark options={{solid{', fill=white' * series.dashed}}}"
    )
    points = " ".join(f"({scale(x):.4f},{y:.2f})" for x, y in series.points)
    legend = rf"\parbox{{12em}}{{\raggedright\strut {escape(series.label)}\strut}}"
    return f"\\addplot[{style}] coordinates {{{points}}};\n\\addlegendentry{{{legend}}}"
