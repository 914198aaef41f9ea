"""The columns that describe a corpus, and the table of datasets' sizes."""

import re
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from scoring.analysis.statistics import HEAD_TAGS, LONG, Lengths, Statistics
from scoring.tables.table import Cell, Column, Row, Section, Style, Table

_Figure = tuple[Column, Callable[[Statistics], float | None]]
_Lengths = Callable[[Statistics], Lengths]
_MENTION_LENGTHS = "A mention's length is its number of words, so a zero has length 0."


class Description(NamedTuple):
    """A table's figures, whatever its rows are. The caption has `{scope}` for what is described."""

    title: str
    caption: str
    figures: Sequence[_Figure]

    @property
    def columns(self) -> list[Column]:
        return [column for column, _ in self.figures]

    def cells(self, found: Statistics | None) -> list[Cell]:
        return [Cell(figure(found) if found else None) for _, figure in self.figures]

    def as_dict(self, found: Statistics) -> dict[str, float | None]:
        """Unrounded, by the columns' keys as identifiers."""
        keys = (re.sub(r"[ /-]", "_", column.key).replace("+", "_or_more") for column in self.columns)
        return {key: figure(found) for key, (_, figure) in zip(keys, self.figures, strict=True)}

    def by_dataset(self, scope: str, datasets: Sequence[tuple[str, Statistics]]) -> Table:
        """A row for each labelled dataset, and one for all together."""
        each = [Row((Cell(label), *self.cells(found))) for label, found in datasets]
        total = Row((Cell("Total"), *self.cells(sum((found for _, found in datasets), Statistics()))))
        return Table(
            self.caption.format(scope=scope),
            (Column("dataset", "Dataset", Style.NAME), *self.columns),
            (Section(tuple(each)), Section((total,) if len(each) > 1 else ())),
            title=self.title,
        )


def _if_any(lengths: _Lengths, figure: Callable[[Statistics], float]) -> Callable[[Statistics], float | None]:
    """The mean or the shares of nothing are not 0."""
    return lambda found: figure(found) if lengths(found).count else None


def _summary(group: str, attribute: str) -> list[_Figure]:
    lengths: _Lengths = attrgetter(attribute)

    def column(label: str, digits: int) -> Column:
        return Column(f"{group} {label}".lower().replace(".", ""), label, digits=digits, group=group)

    return [
        (column("Count", 0), lambda found: lengths(found).count),
        (column("Per 1k words", 0), lambda found: found.per_1000_words(lengths(found).count)),
        (column("Max. length", 0), _if_any(lengths, lambda found: lengths(found).longest)),
        (column("Avg. length", 1), _if_any(lengths, lambda found: lengths(found).mean)),
    ]


def _lengths(group: str, attribute: str, *, shortest: int) -> list[_Figure]:
    lengths: _Lengths = attrgetter(attribute)

    def share(length: int) -> _Figure:
        label = f"{length}+" if length == LONG else str(length)
        column = Column(f"length {label}", label, digits=1, group="Distribution of lengths [%]")
        return column, _if_any(lengths, lambda found: lengths(found).share(length))

    return [*_summary(group, attribute), *map(share, range(shortest, LONG + 1))]


def _sizes() -> list[_Figure]:
    totals = {"documents": "Docs", "sentences": "Sentences", "words": "Words", "empty_nodes": "Empty nodes"}
    return [
        *((Column(key.replace("_", " "), label, digits=0), attrgetter(key)) for key, label in totals.items()),
        *_summary("Entities", "chains"),
        *_summary("Mentions", "mentions.lengths"),
        (Column("range_p95", "Range p95", digits=0, appended=True), attrgetter("range_p95")),
    ]


def _types() -> list[_Figure]:
    lengths: _Lengths = attrgetter("mentions.lengths")

    def kind(field: str, label: str) -> _Figure:
        column = Column(label, label, digits=1, group="Mention type [%]")
        return column, _if_any(lengths, lambda found: found.mentions.percent(getattr(found.mentions, field)))

    def head(tag: str) -> _Figure:
        column = Column(f"head {tag}", tag, digits=1, group="Head UPOS [%]")
        return column, _if_any(lengths, lambda found: found.mentions.head_share(tag))

    kinds = [kind("with_empty", "w/empty"), kind("with_gap", "w/gap"), kind("non_tree", "non-tree")]
    return [*kinds, *map(head, HEAD_TAGS)]


DESCRIPTIONS: Mapping[str, Description] = {
    "sizes": Description(
        "Dataset sizes",
        "Sizes of {scope}. Entities and mentions exclude singletons. "
        "An entity's length is in mentions, a mention's in words. An entity's range is the number of nodes "
        "from the head of its first mention to the head of its last; p95 is the 95th percentile.",
        _sizes(),
    ),
    "entities": Description(
        "Entities",
        "Entities in {scope}. An entity's length is its number of mentions, so a singleton has length 1.",
        _lengths("Entities", "entities", shortest=1),
    ),
    "mentions": Description(
        "Non-singleton mentions",
        "Non-singleton mentions in {scope}. " + _MENTION_LENGTHS,
        _lengths("Mentions", "mentions.lengths", shortest=0),
    ),
    "singletons": Description(
        "Singletons",
        "Singleton mentions in {scope}. " + _MENTION_LENGTHS + " Not every corpus annotates them.",
        _lengths("Singletons", "singletons.lengths", shortest=0),
    ),
    "mention-types": Description(
        "Mention types",
        "Non-singleton mentions that have an empty node (w/empty), are discontinuous (w/gap) or are not "
        "connected in the dependency tree (non-tree); these may overlap. "
        "On the right, the UPOS of their heads.",
        _types(),
    ),
}
