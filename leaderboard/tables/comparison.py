"""Two runs side by side."""

from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import urlencode

from leaderboard.results import caching
from leaderboard.results.ranking import Standing
from leaderboard.results.signatures import signature_of
from leaderboard.tables import rows, significance
from leaderboard.tables.board import Board
from leaderboard.times import exact
from scoring.analysis.resampling import Contrast, DocumentDifference
from scoring.settings import joint_signature
from scoring.tables.differences import Differences, Side, too_few_documents
from scoring.tables.signing import signed
from scoring.tables.table import Cell, Column, Mark, Row, Section, Style, Table


@dataclass(frozen=True, slots=True)
class _Tested:
    """What is kept of a resampling, which is itself far larger."""

    contrast: Contrast
    documents: tuple[DocumentDifference, ...]
    notes: list[str]


@dataclass(frozen=True)
class Comparison:
    board: Board
    a: Standing
    b: Standing

    @cached_property
    def _tested(self) -> _Tested | None:
        board, pair = self.board, (self.a, self.b)
        if any(standing.result.citation or board.is_stale(standing) for standing in pair):
            return None
        ids = self.a.result.pk, self.b.result.pk

        def build() -> _Tested:
            resampling = significance.resampled(board, pair)
            notes = too_few_documents(resampling)
            return _Tested(resampling.contrast(*ids), resampling.differing_documents(*ids), notes)

        return caching.remember(board.phase, board.sight, (board.key("compare"), ids), build)

    @cached_property
    def _differences(self) -> Differences:
        def side(standing: Standing) -> Side:
            cells = {name: rows.dataset_cell(self.board, standing, name) for name in self.board.dataset_names}
            return Side(rows.average_cell(self.board, standing), cells, standing.result.unscored)

        return Differences(side(self.a), side(self.b), self._tested.contrast if self._tested else None)

    @property
    def warnings(self) -> list[str]:
        return [*rows.different_data(self.a, self.b), *self._earlier]

    @property
    def _earlier(self) -> list[str]:
        pair = {"A": self.a, "B": self.b}.items()
        return [f"{name} was {Mark.EARLIER.meaning}." for name, s in pair if self.board.is_frozen_earlier(s)]

    @property
    def verdict(self) -> str:
        labels = [self.board.label(standing) for standing in (self.a, self.b)]
        said = self._differences.verdict(*(self._dated if labels[0] == labels[1] else labels))
        if (self.a.result.citation or self.b.result.citation) and None not in (self.a.score, self.b.score):
            said += " The difference is derived here from published, rounded figures."
        return said

    def differences(self) -> Table:
        pair = self.a, self.b
        derived = (Mark.DERIVED,) if any(standing.result.citation for standing in pair) else ()
        table = self._differences.table(f"CoNLL F1 ({self.board.setting_label}) of {self._names}.", *derived)
        before = *rows.sources(pair, derived="The differences"), *self._earlier
        notes = *before, *table.notes, *(self._tested.notes if self._tested else ())
        return signed(replace(table, notes=notes), self._signature)

    def documents(self) -> Table:
        found = self._tested.documents if self._tested else ()
        absent, shared = self._differences.absent, self._differences.shared
        left_out = f"Only the datasets that both answered are compared here: {absent}."
        if not self.board.shows_gold:
            # Scores this fine would let a team probe the secret gold, document by document.
            found, why_empty = (), "While gold is secret, single documents' scores wait for publication."
        elif not self._tested:
            why_empty = "There are no counts to compare."
        elif absent:
            rest = "On those, they score the same in every document." if shared else "There are none."
            why_empty = f"{left_out} {rest}"
        else:
            why_empty = "No document differs."
        table = Table(
            f"The documents that do most for the difference between {self._names}: "
            "each one's CoNLL F1 alone, and the points of the average that A gains by its answer there.",
            (
                Column("document", "Document", Style.NAME),
                Column("dataset", "Dataset", Style.TEXT),
                Column("a", "A"),
                Column("b", "B"),
                Column("effect", "Effect on the average", digits=3, primary=True),
            ),
            (Section(tuple(map(self._document_row, found))),),
            (left_out,) if absent else (),
            why_empty=why_empty,
            name="documents",
            title="Documents that differ most",
        )
        return signed(table, self._signature)

    @property
    def _signature(self) -> str | None:
        both = (signature_of(standing.result, self.board.setting) or "" for standing in (self.a, self.b))
        return joint_signature(both) or None

    def _document_row(self, found: DocumentDifference) -> Row:
        def viewed(score: float, standing: Standing) -> Cell:
            place = {"run": standing.run.pk, "dataset": found.dataset, "document": found.index + 1}
            page, query = self.board.phase.get_absolute_url(), urlencode(place | self.board.options)
            return Cell(score, link=f"{page}documents/?{query}" if self.board.sight.gold else "")

        scores = viewed(found.first, self.a), viewed(found.second, self.b)
        return Row((Cell(found.document), Cell(found.dataset), *scores, Cell(found.impact)))

    @property
    def _dated(self) -> list[str]:
        return [
            self.board.label(s) + ("" if s.result.citation else f", {exact(s.run.submitted_at)}")
            for s in (self.a, self.b)
        ]

    @property
    def _names(self) -> str:
        a, b = self._dated
        return f"A ({a}) and B ({b})"
