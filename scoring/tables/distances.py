"""The columns and words of the table of links by distance."""

from collections.abc import Iterable

from scoring.analysis.distances import CLASSES, Links
from scoring.tables.table import Cell, Column

TITLE = "Links by distance"
DISTANCE = "Distance to the nearest antecedent, in nodes"
GOLD_ROW = "Links in gold"


def caption(scope: str) -> str:
    return (
        "The percentage of gold mentions that a system links to their nearest antecedent, by the number of "
        f"nodes between the two heads ({scope}). A system that forgets beyond its window shows a cliff."
    )


def classes(found: Iterable[Links]) -> tuple[str, ...]:
    """The classes up to the longest distance that gold has."""
    used = (place for links in found for place, count in enumerate(links.gold) if count)
    return CLASSES[: 1 + max(used, default=-1)]


def columns(labels: Iterable[str]) -> list[Column]:
    return [Column(label.replace("–", "-"), label, digits=1, group=DISTANCE) for label in labels]


def share_cells(links: Links, size: int) -> list[Cell]:
    return [Cell(share) for share in links.shares[:size]]


def gold_cells(links: Links, size: int) -> list[Cell]:
    return [Cell(count, digits=0) for count in links.gold[:size]]


def bars(links: Links) -> list[str]:
    """The chart for a terminal: a line for each class in which gold has links."""
    drawn = ((label, share) for label, share in zip(CLASSES, links.shares, strict=True) if share is not None)
    return [f"{label:>12} {share:5.1f} |{'#' * round(share / 2)}" for label, share in drawn]
