"""Every table of a phase, by name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from leaderboard.models import FactField
from leaderboard.results import caching
from leaderboard.tables import (
    archives,
    diagnostics,
    distances,
    errors,
    facts,
    progress,
    scores,
    significance,
    statistics,
)
from leaderboard.tables.board import Board
from scoring.tables.signing import signed
from scoring.tables.table import Table

_TRACK = ("track", "group")
_SETTING = (*_TRACK, "setting")


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    title: str
    build: Callable[[Board], Table]
    # The reader's choices that bear on it.
    options: tuple[str, ...] = _TRACK

    def table(self, board: Board) -> Table:
        """Raises Pending while an analysis that it needs is being made."""

        def build() -> Table:
            grouped = "group" in self.options
            table = self.build(board if grouped or not board.group else replace(board, group=None))
            notes = (*board.group_note, *table.notes) if grouped else table.notes
            table = archives.trimmed(board, replace(table, name=self.name, title=self.title, notes=notes))
            # A table that depends on the setting shows scores, or what follows from them.
            return signed(table) if "setting" in self.options else table

        return caching.remember(board.phase, board.sight, board.key("table", self.name), build)


GROUPS = {
    "Scores": (
        Entry("leaderboard", "Leaderboard", scores.leaderboard, _SETTING),
        Entry("main", "Main results", scores.main, _SETTING),
        Entry("metrics", "Other metrics", scores.metrics, _SETTING),
        Entry("datasets", "Scores by dataset", scores.datasets, (*_SETTING, "metric", "measure")),
        Entry("zeros", "Zero anaphors", scores.zeros, _SETTING),
        Entry("spread", "Spread of each track", progress.spread, _SETTING),
        Entry("editions", "Gain over the baseline", lambda board: signed(progress.editions(board)), ()),
    ),
    "Significance": (
        Entry("intervals", "Confidence intervals", significance.intervals, _SETTING),
        Entry("pairwise", "Paired tests", significance.pairwise, _SETTING),
        Entry("leave-one-out", "Ranks with a dataset left out", significance.leave_one_out, _SETTING),
    ),
    "Error analysis": (
        Entry("errors", "Kinds of error", errors.by_system, _SETTING),
        Entry("upos-entities", "Entities by head UPOS", diagnostics.upos_entities),
        Entry("upos-mentions", "Mentions by head UPOS", diagnostics.upos_mentions),
        Entry("empty-nodes", "Empty nodes", diagnostics.empty_nodes),
        Entry("distances", "Links by distance", distances.by_distance),
    ),
    "Statistics": (
        Entry("sizes", "Dataset sizes", statistics.sizes, ("group",)),
        Entry("entities", "Entities", statistics.entities),
        Entry("mentions", "Non-singleton mentions", statistics.mentions),
        Entry("singletons", "Singletons", statistics.singletons),
        Entry("mention-types", "Mention types", statistics.mention_types),
    ),
    "Systems": (
        *(
            Entry(part.value, part.label, partial(facts.fact_sheet, part=part.value), ("track",))
            for part in FactField.Table
        ),
        Entry("signatures", "Runs and signatures", facts.signatures, ("track",)),
    ),
}
TABLES = {entry.name: entry for entries in GROUPS.values() for entry in entries}
