"""The chart that Plotly and pgfplots both draw."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from leaderboard.charts import names


class Colour(NamedTuple):
    light: str
    dark: str


class Marker(NamedTuple):
    plotly: str
    pgf: str


# From Okabe and Ito's and Paul Tol's palettes for colour-blind readers, lightened for a dark page.
COLOURS = (
    Colour("#0072B2", "#5AB0F0"),
    Colour("#D55E00", "#FF8A47"),
    Colour("#009E73", "#35CFA0"),
    Colour("#CC79A7", "#F0A3CE"),
    Colour("#332288", "#A79BF5"),
    Colour("#C98A00", "#F2C14E"),
    Colour("#3D9FD6", "#B5E3FA"),
    Colour("#882255", "#E0669F"),
    Colour("#85852B", "#C9C95A"),
    Colour("#555555", "#C8C8C8"),
    Colour("#117733", "#7FBF6A"),
)
MARKERS = (
    Marker("circle", "*"),
    Marker("square", "square*"),
    Marker("triangle-up", "triangle*"),
    Marker("diamond", "diamond*"),
    Marker("pentagon", "pentagon*"),
)


class Kind(StrEnum):
    CATEGORIES = "categories"  # x is a place in `Chart.categories`
    TIME = "time"  # x is in seconds since 1970
    SCATTER = "scatter"
    BARS = "bars"  # as CATEGORIES, but lying on its side, and for Plotly alone
    HEAT = "heat"  # drawn from a table, with no series


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    system_id: int
    dashed: bool
    # A category without a score has no point, and the line breaks there.
    points: tuple[tuple[float, float], ...]

    # By the id, so that a system looks the same in every chart, whatever its rank and whoever else is shown.
    @property
    def colour(self) -> Colour:
        return COLOURS[self.system_id % len(COLOURS)]

    @property
    def marker(self) -> Marker:
        return MARKERS[self.system_id % len(MARKERS)]


@dataclass(frozen=True, slots=True)
class Chart:
    name: str
    title: str
    caption: str
    kind: Kind
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    categories: tuple[str, ...] = ()
    # For a saved image: whose results it shows, and its file's name without the extension.
    source: str = ""
    file_name: str = ""

    @property
    def legend(self) -> list[str]:
        return names.shortened([series.label for series in self.series], names.SYSTEM)

    @property
    def ticks(self) -> list[str]:
        return names.shortened(self.categories, names.DATASET)
