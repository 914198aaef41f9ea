"""Two runs side by side."""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from urllib.parse import urlencode

from leaderboard.results import caching
from leaderboard.results.ranking import Standing
from leaderboard.tables import rows, significance, verdict
from leaderboard.tables.board import Board
from leaderboard.times import exact
from scoring.analysis.randomization import ALPHA, Difference
from scoring.analysis.resampling import Contrast, DocumentDifference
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
            notes = significance.too_few_documents(resampling)
            return _Tested(resampling.contrast(*ids), resampling.differing_documents(*ids), notes)

        return caching.remember(board.phase, board.sight, (board.key("compare"), ids), build)

    @property
    def _contrast(self) -> Contrast | None:
        return self._tested.contrast if self._tested else None

    @property
    def _absent(self) -> str:
        """Who lacks which datasets, as a clause. Empty if neither lacks any."""
        return verdict.absences({"A": self.a.result.unscored, "B": self.b.result.unscored})

    @cached_property
    def _shared(self) -> list[tuple[float, float]]:
        """Both scores on each dataset that both answered."""
        absent = {*self.a.result.unscored, *self.b.result.unscored}
        names = (name for name in self.board.dataset_names if name not in absent)
        scores = ((self.board.score(self.a, name), self.board.score(self.b, name)) for name in names)
        return [(a, b) for a, b in scores if a is not None and b is not None]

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
        a, b = self._dated if labels[0] == labels[1] else labels
        names = f"A ({a})", f"B ({b})"
        if self.a.score is None or self.b.score is None:
            return f"{' and '.join(names)} have no average in common in this setting."
        gap, contrast = self.a.score - self.b.score, self._contrast
        test = contrast.average if contrast else None
        said = [f"{verdict.lead(*names, gap, test)}."]
        if self._absent:
            said.append(f"In these averages an absent dataset counts 0, and {self._absent}.")
        if one_sided := set(self.a.result.unscored) ^ set(self.b.result.unscored):
            test = contrast.shared if contrast else None
            said += self._on_shared(sorted(one_sided), gap, test)
        if test:
            said.append(verdict.outcome(test))
        elif not contrast:
            said.append("Published figures and stale results cannot be tested.")
        if self.a.result.citation or self.b.result.citation:
            said.append("The difference is derived here from published, rounded figures.")
        return " ".join(said)

    def _on_shared(self, one_sided: list[str], gap: float, test: Difference | None) -> list[str]:
        if not self._shared:
            return ["No dataset has a score from both, so there is nothing to test."]
        shared = fmean(a - b for a, b in self._shared)
        datasets = len(self._shared) + len({*self.a.result.unscored, *self.b.result.unscored})
        owed = gap - shared * len(self._shared) / datasets
        return [
            *verdict.blame(one_sided, gap, owed, test),
            f"On {verdict.both_answered(len(self._shared))}, {verdict.lead('A', 'B', shared, test)}.",
        ]

    def differences(self) -> Table:
        board, contrast, pair = self.board, self._contrast, (self.a, self.b)
        columns = [Column("dataset", "Dataset", Style.NAME), Column("a", "A"), Column("b", "B")]
        columns.append(Column("difference", "A − B", primary=True))
        if contrast:
            columns += [*significance.interval_columns(), Column("p", "p", digits=3)]
        derived = (Mark.DERIVED,) if any(standing.result.citation for standing in pair) else ()

        def row(name: str, a: Cell, b: Cell, test: Difference | None, *marks: Mark) -> Row:
            gap = None if a.value is None or b.value is None else float(a.value) - float(b.value)
            difference, *tested = significance.difference_cells(gap, test)
            difference = difference._replace(flag=a.flag or b.flag)
            if a.digits is not None and b.digits is not None:
                # Two published figures give a difference no finer than themselves.
                difference = difference._replace(digits=max(a.digits, b.digits))
            cells = (Cell(name), a, b, difference, *tested)
            return Row(cells[: len(columns)], (*marks, *(derived if gap is not None else ())))

        average, shared, tests = (
            (contrast.average, contrast.shared, contrast.datasets) if contrast else (None, None, {})
        )
        a, b = (rows.average_cell(board, standing) for standing in pair)
        means = [row("Macro-average", a, b, average, *[Mark.PARTIAL] * bool(self._absent))]
        if self._absent and self._shared:
            a, b = (Cell(fmean(scores)) for scores in zip(*self._shared, strict=True))
            means.append(replace(row("Shared datasets", a, b, shared), appended=True))
        each = []
        for name in board.dataset_names:
            a, b = (rows.dataset_cell(board, standing, name) for standing in pair)
            each.append(row(name, a, b, tests.get(name)))
        caption = f"CoNLL F1 ({board.setting_label}) of {self._names}."
        notes = [*rows.sources(pair, derived="The differences"), *self._earlier]
        if self._absent:
            notes.append(f"{self._absent}. An absent answer is not tested.")
            if self._shared:
                notes.append(f"Shared datasets: the mean over {verdict.both_answered(len(self._shared))}.")
        if self._tested:
            caption += f" Intervals and p-values come from {significance.TEST}; bold is p < {ALPHA}."
            notes += self._tested.notes
        sections = Section(tuple(means)), Section(tuple(each), "Datasets")
        return Table(caption, tuple(columns), sections, tuple(notes), name="differences", title="Differences")

    def documents(self) -> Table:
        found = self._tested.documents if self._tested else ()
        left_out = f"Only the datasets that both answered are compared here: {self._absent}."
        if not self.board.shows_gold:
            # Scores this fine would let a team probe the secret gold, document by document.
            found, why_empty = (), "While gold is secret, single documents' scores wait for publication."
        elif not self._tested:
            why_empty = "There are no counts to compare."
        elif self._absent:
            rest = "On those, they score the same in every document." if self._shared else "There are none."
            why_empty = f"{left_out} {rest}"
        else:
            why_empty = "No document differs."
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
            (left_out,) if self._absent else (),
            why_empty=why_empty,
            name="documents",
            title="Documents that differ most",
        )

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
