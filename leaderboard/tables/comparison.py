"""Two runs side by side."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from leaderboard.ranking import Standing
from leaderboard.tables import rows, significance
from leaderboard.tables.board import Board
from leaderboard.tables.table import Cell, Column, Row, Section, Style, Table
from leaderboard.times import exact
from scoring.analysis.resampling import ALPHA, Difference, DocumentDifference, Resampling


@dataclass(frozen=True)
class Comparison:
    board: Board
    a: Standing
    b: Standing

    @cached_property
    def _resampling(self) -> Resampling[int] | None:
        pair = (self.a, self.b)
        if any(standing.result.citation or self.board.is_stale(standing) for standing in pair):
            return None
        return significance.resampled(self.board, pair)

    def _test(self, dataset: str | None = None) -> Difference | None:
        if not self._resampling or (dataset and dataset not in self.board.signature.gold):
            return None
        return self._resampling.difference(self.a.result.pk, self.b.result.pk, dataset)

    @property
    def verdict(self) -> str:
        if self.a.score is None or self.b.score is None:
            return "These two have no average in common in this setting."
        gap = self.a.score - self.b.score
        lead = (
            f"{'A' if gap > 0 else 'B'} leads by {abs(gap):.2f} points" if gap else "A and B score the same"
        )
        if not (test := self._test()):
            return f"{lead}. Published figures and stale results cannot be tested."
        meaning = "The difference is significant" if test.p_value < ALPHA else "The two cannot be told apart"
        return f"{lead}. {meaning} (p = {test.p_value:.3f})."

    def differences(self) -> Table:
        board = self.board
        columns = [Column("dataset", "Dataset", Style.NAME), Column("a", "A"), Column("b", "B")]
        columns.append(Column("difference", "A − B", primary=True))
        if self._resampling:
            columns += [*significance.interval_columns(), Column("p", "p", digits=3)]

        def row(dataset: str | None, a: Cell, b: Cell) -> Row:
            test = self._test(dataset)
            gap = None if a.value is None or b.value is None else float(a.value) - float(b.value)
            tested = [Cell(test.low), Cell(test.high), Cell(test.p_value)] if test else [Cell()] * 3
            significant = test is not None and test.p_value < ALPHA
            cells = (Cell(dataset or "Macro-average"), a, b, Cell(gap, best=significant), *tested)
            return Row(cells[: len(columns)])

        each = (
            row(name, rows.dataset_cell(board, self.a, name), rows.dataset_cell(board, self.b, name))
            for name in board.dataset_names
        )
        caption = f"CoNLL F1 ({board.setting_label}) of {self._names}."
        notes = rows.sources((self.a, self.b))
        if self._resampling:
            caption += f" Intervals and paired tests come from {significance.METHOD}; bold is p < {ALPHA}."
            notes += significance.too_few_documents(self._resampling)
        sections = (
            Section((row(None, Cell(self.a.score), Cell(self.b.score)),)),
            Section(tuple(each), "Datasets"),
        )
        return Table(caption, tuple(columns), sections, tuple(notes), name="differences", title="Differences")

    def documents(self) -> Table:
        pair = (self.a.result.pk, self.b.result.pk)
        why_empty = "No document differs." if self._resampling else "There are no counts to compare."
        found = self._resampling.differing_documents(*pair) if self._resampling else ()
        if not self.board.shows_gold:
            # Scores this fine would let a team probe the secret gold, document by document.
            found, why_empty = (), "While gold is secret, single documents' scores wait for publication."
        return Table(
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
            why_empty=why_empty,
            name="documents",
            title="Documents that differ most",
        )

    def _document_row(self, found: DocumentDifference) -> Row:
        def viewed(score: float, standing: Standing) -> Cell:
            place = {"run": standing.run.pk, "dataset": found.dataset, "document": found.index + 1}
            address = (
                f"{self.board.phase.get_absolute_url()}documents/?{urlencode(place | self.board.options)}"
            )
            return Cell(score, link=address if self.board.sight.gold else "")

        scores = viewed(found.first, self.a), viewed(found.second, self.b)
        return Row((Cell(found.document), Cell(found.dataset), *scores, Cell(found.impact)))

    @property
    def _names(self) -> str:
        a, b = (
            self.board.label(s) + ("" if s.result.citation else f", {exact(s.run.submitted_at)}")
            for s in (self.a, self.b)
        )
        return f"A ({a}) and B ({b})"
