"""Kinds of error as one reader may see them: of one run, and of all systems in a table.

A gain is a difference of scores, and is seen with them. Counts are statistics of gold: an empty answer
misses exactly gold's entities. Examples quote gold.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.db.models.fields.json import KeyTransform

from leaderboard import background
from leaderboard.errors import Conflict, Invalid
from leaderboard.models import Analysis, DatasetErrors
from leaderboard.results.ranking import Standing
from leaderboard.results.signatures import signature_of
from leaderboard.storage import explanations
from leaderboard.tables import rows
from leaderboard.tables.analysed import Pending, analysed, analysed_runs
from leaderboard.tables.board import Board
from scoring.analysis.errors.examples import UNIVERSAL_TAGS
from scoring.analysis.errors.explanation import Explanation, Loss, combined
from scoring.tables import errors
from scoring.tables.signing import signed
from scoring.tables.table import Cell, Column, Section, Table

_NO_COUNTS = "Counts describe gold, so they appear once gold is public or the results are published."
_NO_EXAMPLES = "Examples quote gold, and this phase's gold is not public."
_REPLACED = "A run that was scored on gold since replaced shows only its gains, until it is rescored."


@dataclass(frozen=True)
class RunErrors:
    """It holds nothing that its reader may not see."""

    board: Board
    standing: Standing
    # "missing" or "refused" stands for a dataset without an answer.
    datasets: Mapping[str, Explanation | str]
    why_no_counts: str
    why_no_examples: str

    @cached_property
    def total(self) -> Explanation:
        return combined([None if isinstance(found, str) else found for found in self.datasets.values()])

    @property
    def scope(self) -> str:
        over = "macro-averaged over datasets" if len(self.datasets) > 1 else "".join(self.datasets)
        return f"{self.board.setting_label}; {over}"

    @property
    def notes(self) -> list[str]:
        unscored = [name for name, found in self.datasets.items() if isinstance(found, str)]
        notes = errors.unscored_note(unscored, len(self.datasets))
        stored = self.standing.result.conll_by_dataset
        if any(
            abs(found.conll - stored[name][self.board.setting]) > 1e-6
            for name, found in self.datasets.items()
            if not isinstance(found, str)
        ):
            notes.append(
                "An earlier scorer gave this run's stored score. These figures are the present one's."
            )
        return notes + self.board.group_note + [self.why_no_counts] * bool(self.why_no_counts)

    @property
    def signature(self) -> str | None:
        return signature_of(self.standing.result, self.board.setting)

    @property
    def quoted(self) -> list[str]:
        """The datasets that have examples."""
        answered = {name: found for name, found in self.datasets.items() if not isinstance(found, str)}
        return [name for name, found in answered.items() if any(e.examples for e in found.errors.values())]

    def tables(self) -> dict[str, Table]:
        made = [errors.by_kind(self.total, self.scope, *self.notes), errors.by_dataset(self.datasets)]
        made = [signed(table, self.signature) for table in made]
        if self.why_no_counts:
            made = [errors.without_counts(table) for table in made]
        if not set(self.total.tags).isdisjoint(UNIVERSAL_TAGS):
            made.append(errors.by_upos(self.total))
        if not self.why_no_examples:
            made.append(errors.examples(self.total))
        return {table.name: table for table in made}

    def as_dict(self) -> dict[str, Any]:
        """Shaped as `corefboard explain --json`, with null for what is hidden."""
        hidden = ["count", "upos"] * bool(self.why_no_counts) + ["examples"] * bool(self.why_no_examples)

        def shown(found: Explanation) -> dict[str, Any]:
            data = found.as_dict()
            return data | {"errors": {k: v | dict.fromkeys(hidden) for k, v in data["errors"].items()}}

        total = shown(self.total)
        return total | {
            "notes": [*dict.fromkeys(filter(None, [*total["notes"], *self.notes, self.why_no_examples]))],
            "run": self.standing.run.pk,
            "system": self.standing.system.name,
            "setting": self.board.setting,
            "signature": self.signature,
            "datasets": {n: shown(found) for n, found in self.datasets.items() if not isinstance(found, str)},
            "unscored": {n: why for n, why in self.datasets.items() if isinstance(why, str)},
        }


def of_run(board: Board, standing: Standing, dataset: str = "", *, signed_in: bool) -> RunErrors:
    """On one dataset, or else on all. Raises Pending, Conflict and Invalid."""
    result = standing.result
    if result.citation:
        raise Conflict("This needs the system's answers, and this run has only published figures.")
    names = sorted(result.conll_by_dataset)
    if dataset and dataset not in names:
        known = ", ".join(names)
        raise Invalid(f"There is no dataset {dataset[:50]!r}. Choose from: {known}.", field="dataset")
    if not Analysis.objects.filter(result=result).exists():
        waiting = Analysis.objects.filter(status=Analysis.Status.WAITING).count()
        if waiting >= background.places(signed_in=signed_in):
            raise Pending("Many other runs are being analysed. This one will follow.")
    try:
        [found] = analysed_runs(board, [standing])
    except Pending:
        raise Pending("This run's errors are being sorted.") from None
    if found.datasets is None:
        raise Conflict(
            "The analysis of this run failed. The organizers have been told.", code="analysis-failed"
        )
    return _read(board, standing, [dataset] if dataset else names, examples=board.sight.gold)


def by_system(board: Board) -> Table:
    columns = errors.kind_columns()
    made, replaced = [], False
    for system in analysed(board):
        standing, cells = system.standing, [Cell()] * (1 + len(columns))
        if system.datasets is not None:
            found = _read(board, standing, standing.result.conll_by_dataset, examples=False)
            cells = [Cell(found.total.conll), *errors.kind_cells(found.total, counts=not found.why_no_counts)]
            replaced |= found.why_no_counts == _REPLACED
        made.append(rows.system_row(board, standing, cells, *system.marks))
    table = Table(
        f"The points of CoNLL F1 ({board.setting_label}; macro-averaged over datasets) that each kind of "
        f"error costs{', and the number of such errors in them together' * board.shows_gold}.",
        (*rows.SYSTEM_COLUMNS, Column("conll", "CoNLL F1", primary=True), *columns),
        (Section(tuple(made)),),
        (errors.METHOD, *[_REPLACED] * replaced, *[_NO_COUNTS] * (not board.shows_gold)),
        board.why_none_computed,
    )
    return table if board.shows_gold else errors.without_counts(table)


def _read(board: Board, standing: Standing, names: Collection[str], *, examples: bool) -> RunErrors:
    result = standing.result
    # A stale result's gold may be a file that was never meant to be public.
    replaced = any(result.signed["gold"][name] != board.signature.gold.get(name) for name in names)
    why_no_counts = _NO_COUNTS if not board.shows_gold else _REPLACED * replaced
    why_no_examples = _why_not_quoted(board) if not examples else why_no_counts
    kept = DatasetErrors.objects.filter(analysis__result=result, dataset__in=list(names))
    if why_no_examples:
        figures = kept.values_list("dataset", KeyTransform(board.setting, "figures"))
        found = {name: Explanation.from_dict(data) for name, data in figures}
    else:
        packed = kept.values_list("dataset", "with_examples")
        found = {name: explanations.unpack(bytes(data), board.setting) for name, data in packed}
    if why_no_counts:
        found = {name: _gains_alone(each) for name, each in found.items()}
    datasets = {name: found.get(name) or result.unscored.get(name, "missing") for name in sorted(names)}
    return RunErrors(board, standing, datasets, why_no_counts, why_no_examples)


def _why_not_quoted(board: Board) -> str:
    bar = board.sight.bar
    return f"Examples quote the data. {bar.advice}" if bar and board.sight.barred_gold else _NO_EXAMPLES


def _gains_alone(found: Explanation) -> Explanation:
    return replace(found, errors={kind: Loss(gain=loss.gain) for kind, loss in found.errors.items()})
