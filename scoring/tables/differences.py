"""Two systems side by side: the table of their differences, and the verdict."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, NamedTuple

from scoring.analysis.randomization import ALPHA, FEWEST_DOCUMENTS, Difference, p_digits
from scoring.analysis.resampling import MIN_DOCUMENTS, RESAMPLES, Contrast, Resampling
from scoring.tables import verdict
from scoring.tables.table import Cell, Column, Mark, Row, Section, Style, Table

TEST = f"a paired randomization test with {RESAMPLES:,} seeded swaps of the two answers in random documents"


class Side(NamedTuple):
    """One system's CoNLL F1."""

    average: Cell
    datasets: Mapping[str, Cell]
    unscored: Mapping[str, str]  # "missing" or "refused", by dataset

    def mean(self, datasets: Iterable[str]) -> Cell:
        return Cell(fmean(float(self.datasets[name].value or 0) for name in datasets))


@dataclass(frozen=True, slots=True)
class Differences:
    a: Side
    b: Side
    contrast: Contrast | None  # None where there are no counts to test

    @property
    def absent(self) -> str:
        """Who lacks which datasets, as a clause. Empty if neither lacks any."""
        return verdict.absences({"A": self.a.unscored, "B": self.b.unscored})

    @property
    def shared(self) -> list[str]:
        """The datasets on which both have a score."""
        return [
            name
            for name in self.a.datasets
            if all(name not in s.unscored and s.datasets[name].value is not None for s in (self.a, self.b))
        ]

    def verdict(self, a: str, b: str) -> str:
        """Who leads, and what the test says of that. `a` and `b` are the systems' names."""
        names, gap = (f"A ({a})", f"B ({b})"), _gap(self.a.average, self.b.average)
        if gap is None:
            return f"{' and '.join(names)} have no average in common in this setting."
        test = self.contrast.average if self.contrast else None
        said = [f"{verdict.lead(*names, gap, test)}."]
        if self.absent:
            said.append(f"In these averages an absent dataset counts 0, and {self.absent}.")
        if one_sided := set(self.a.unscored) ^ set(self.b.unscored):
            test = self.contrast.shared if self.contrast else None
            said += self._on_shared(sorted(one_sided), gap, test)
        if test:
            said.append(verdict.outcome(test))
        elif not self.contrast:
            said.append("Without both runs' counts on the present gold, the difference cannot be tested.")
        return " ".join(said)

    def _on_shared(self, one_sided: list[str], gap: float, test: Difference | None) -> list[str]:
        if not (both := self.shared):
            return ["No dataset has a score from both, so there is nothing to test."]
        shared = _gap(self.a.mean(both), self.b.mean(both)) or 0.0
        owed = gap - shared * len(both) / (len(both) + len({*self.a.unscored, *self.b.unscored}))
        return [
            *verdict.blame(one_sided, gap, owed, test),
            f"On {verdict.both_answered(len(both))}, {verdict.lead('A', 'B', shared, test)}.",
        ]

    def table(self, caption: str, *marks: Mark) -> Table:
        """The macro-average and each dataset. The rows that have a difference get the `marks`."""
        contrast, both, absent = self.contrast, self.shared, self.absent
        columns = [Column("dataset", "Dataset", Style.NAME), Column("a", "A"), Column("b", "B")]
        columns.append(Column("difference", "A − B", primary=True))
        if contrast:
            columns += [*interval_columns(), Column("p", "p", digits=3)]
            caption += f" Intervals and p-values come from {TEST}; bold is p < {ALPHA}."

        def row(name: str, a: Cell, b: Cell, test: Difference | None, *own: Mark) -> Row:
            gap = _gap(a, b)
            difference, *tested = difference_cells(gap, test)
            difference = difference._replace(flag=a.flag or b.flag)
            if a.digits is not None and b.digits is not None:
                # Two published figures give a difference no finer than themselves.
                difference = difference._replace(digits=max(a.digits, b.digits))
            cells = (Cell(name), a, b, difference, *tested)
            return Row(cells[: len(columns)], (*own, *(marks if gap is not None else ())))

        average, shared, tests = (
            (contrast.average, contrast.shared, contrast.datasets) if contrast else (None, None, {})
        )
        means = [
            row("Macro-average", self.a.average, self.b.average, average, *[Mark.PARTIAL] * bool(absent))
        ]
        notes = [f"{absent}. An absent answer is not tested."] if absent else []
        if absent and both:
            made = row("Shared datasets", self.a.mean(both), self.b.mean(both), shared)
            means.append(replace(made, appended=True))
            notes.append(f"Shared datasets: the mean over {verdict.both_answered(len(both))}.")
        each = (row(name, a, self.b.datasets[name], tests.get(name)) for name, a in self.a.datasets.items())
        sections = Section(tuple(means)), Section(tuple(each), "Datasets")
        return Table(caption, tuple(columns), sections, tuple(notes), name="differences", title="Differences")


def _gap(a: Cell, b: Cell) -> float | None:
    return None if a.value is None or b.value is None else float(a.value) - float(b.value)


def stacked(tables: Sequence[tuple[str, str, Table]]) -> Table:
    """Several pairs' tables as one, for a spreadsheet. Its last columns name each row's A and B."""
    first = tables[0][2]
    names = (Column(f"{key} name", key.upper(), Style.DATA, appended=True) for key in "ab")
    rows = (
        replace(row, cells=(*row.cells, Cell(a), Cell(b)), appended=False)
        for a, b, table in tables
        for row in sorted(table.rows, key=lambda row: row.appended)
    )
    return replace(first, columns=(*first.columns, *names), sections=(Section(tuple(rows)),))


def interval_columns() -> list[Column]:
    return [Column("low", "From", group="95% interval"), Column("high", "To", group="95% interval")]


def difference_cells(gap: float | None, test: Difference | None) -> list[Cell]:
    """A difference, its bounds and its p-value, with enough decimals that rounding shows no conflict."""
    if not test:
        return [Cell(gap), Cell(), Cell(), Cell()]
    bounds = (Cell(bound, digits=test.digits) for bound in (test.low, test.high))
    p_value = Cell(test.p_value, digits=p_digits(test.p_value))
    return [Cell(gap, best=test.significant, digits=test.digits), *bounds, p_value]


def too_few_documents(resampling: Resampling[Any]) -> list[str]:
    sizes = resampling.small_datasets
    if not sizes:
        return []
    small = ", ".join(f"{name} ({size})" for name, size in sizes.items())
    note = f"Too few documents (under {MIN_DOCUMENTS}) for reliable intervals and tests: {small}."
    if min(sizes.values()) < FEWEST_DOCUMENTS:
        note += f" Under {FEWEST_DOCUMENTS} documents alone rule out no difference, however large."
    return [note]
