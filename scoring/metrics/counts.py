"""Per-document counts, and the scores that their sums give."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, make_dataclass
from math import fsum
from typing import Any, NamedTuple

import numpy as np

from scoring.matching.arrays import Floats
from scoring.metrics import METRICS
from scoring.settings import SETTINGS, Heads, Method, Rules, Setting, ZeroMatch, joint_signature

PARTS = tuple(part for metric in METRICS.values() for part in metric.parts)

_MAGIC = b"corefboard counts 1\n"


class Score(NamedTuple):
    """In percent."""

    recall: float = 0.0
    precision: float = 0.0
    f1: float = 0.0


_NOTHING = Score()
_FIELDS = [("conll", float, 0.0), *((metric, Score, _NOTHING) for metric in METRICS)]
_Figures = make_dataclass("_Figures", _FIELDS, frozen=True, slots=True)
_Figures.__module__ = __name__


@dataclass(frozen=True, slots=True)
class Scores(_Figures):  # type: ignore[misc, valid-type]
    """One setting's figures in percent: `conll`, and a `Score` a metric. `scores["muc"]` is `scores.muc`."""

    conll: float = 0.0
    # False if gold has none: `zero` is then 0 for every answer, and is shown as a dash. Not in `as_dict`.
    has_zero_anaphors: bool = field(default=True, compare=False, kw_only=True)
    # How the figures were computed, to cite with them. Empty if that is not known. Not in `as_dict`.
    signature: str = field(default="", compare=False, kw_only=True)

    def __getitem__(self, metric: str) -> Score:
        if metric not in METRICS:
            raise KeyError(metric)
        score: Score = getattr(self, metric)
        return score

    def as_dict(self) -> dict[str, Any]:
        return {"conll": self.conll} | {metric: self[metric]._asdict() for metric in METRICS}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Scores":
        figures: dict[str, Any] = {metric: Score(**data.get(metric, {})) for metric in METRICS}
        return cls(data["conll"], **figures)


@dataclass(frozen=True, slots=True, eq=False)
class Counts:
    """One dataset's counts: `array[setting, document, part]` is recall's numerator and denominator,
    then precision's."""

    document_ids: tuple[str, ...]
    settings: tuple[Setting, ...]
    array: Floats
    method: Method | None = None  # None in counts that were stored without it

    def scores(self) -> dict[str, Scores]:
        totals = self.array.sum(axis=1)
        return {
            s.name: scores_of(total, s, self.method) for s, total in zip(self.settings, totals, strict=True)
        }

    @property
    def has_zero_anaphors(self) -> bool:
        """Whether gold has any. A score of 0 cannot tell, but the denominator of its recall can."""
        return bool(self.array[:, :, PARTS.index("zero"), 1].any())

    def conll_counts(self, setting: Setting) -> Floats:
        """A row of 12 counts for each document. Sum any choice of rows, and pass it to `conll_f1`."""
        return self.array[self.settings.index(setting), :, :3].reshape(-1, 12)

    def to_bytes(self) -> bytes:
        method = astuple(self.method) if self.method else None
        header = json.dumps(
            {"documents": self.document_ids, "settings": [s.name for s in self.settings], "method": method}
        )
        return _MAGIC + zlib.compress(header.encode() + b"\n" + self.array.astype("<f8").tobytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> "Counts":
        """Raises ValueError for bytes that `to_bytes` did not write."""
        data = bytes(data)
        if not data.startswith(_MAGIC):
            raise ValueError("These are not stored counts, or a later release wrote them.")
        try:
            line, _, numbers = zlib.decompress(data[len(_MAGIC) :]).partition(b"\n")
        except zlib.error as error:
            raise ValueError("The stored counts are damaged.") from error
        header = json.loads(line)
        documents, settings = tuple(header["documents"]), tuple(map(Setting.parse, header["settings"]))
        stored = np.frombuffer(numbers, "<f8")
        parts = stored.size // (4 * len(settings) * len(documents)) if stored.size else len(PARTS)
        if parts > len(PARTS):
            raise ValueError("A later release wrote these counts.")
        # Metrics that were added since count 0.
        array = np.zeros((len(settings), len(documents), len(PARTS), 4))
        array[:, :, :parts] = stored.reshape(len(settings), len(documents), parts, 4)
        if not header.get("method"):
            return cls(documents, settings, array)
        rules, zeros, heads, version = header["method"]
        return cls(documents, settings, array, Method(Rules(rules), ZeroMatch(zeros), Heads(heads), version))


def conll_f1(summed: Floats) -> Floats:
    """CoNLL F1 in percent, for an array of any shape whose last axis is a sum of `Counts.conll_counts`."""
    f1: Floats = _percentages(summed.reshape(*summed.shape[:-1], 3, 4))[..., 2].mean(axis=-1)
    return f1


def macro_average(
    per_dataset: Sequence[Mapping[str, Scores] | None], *, zero_anaphors: Sequence[bool] | None = None
) -> dict[str, Scores]:
    """The unweighted mean over datasets. None, for a missing or refused one, counts 0.

    The zero-anaphor score is the mean over the datasets whose gold has zero anaphors. `zero_anaphors`
    says that of each dataset. Without it the scores say it, and a missing dataset is taken to have some.
    """
    present = [scores for scores in per_dataset if scores is not None]
    if zero_anaphors is None:
        zero_anaphors = [not d or any(s.has_zero_anaphors for s in d.values()) for d in per_dataset]
    with_zeros = [scores for scores, has in zip(per_dataset, zero_anaphors, strict=True) if has]

    def average(name: str) -> Scores:
        figures: dict[str, Any] = {}
        for metric in METRICS:
            among = with_zeros if metric == "zero" else per_dataset
            each = [_NOTHING if scores is None else scores[name][metric] for scores in among]
            figures[metric] = Score(*map(_mean, zip(*each, strict=True)))
        conll = _mean([0.0 if scores is None else scores[name].conll for scores in per_dataset])
        signature = joint_signature(scores[name].signature for scores in present)
        return Scores(conll, **figures, has_zero_anaphors=bool(with_zeros), signature=signature)

    return {name: average(name) for name in (present[0] if present else [s.name for s in SETTINGS])}


def _mean(values: Sequence[float]) -> float:
    # An exact sum, so that the order of the datasets cannot break a tie.
    return fsum(values) / len(values) if values else 0.0


def scores_of(totals: Floats, setting: Setting, method: Method | None) -> Scores:
    """The scores of one setting's counts, summed over the documents."""
    # BLANC averages the kinds of link that either side has, or by the CoNLL-2012 rules those that gold has.
    by_gold = method and method.rules is Rules.CONLL2012
    present = np.count_nonzero(totals[:, 1:2] if by_gold else totals, axis=1).tolist()
    rows = _percentages(totals).tolist()
    counted = {part: row for part, row, has in zip(PARTS, rows, present, strict=True) if has}
    scores: dict[str, Any] = {
        name: Score(*[sum(column) / len(parts) for column in zip(*parts, strict=True)])
        for name, metric in METRICS.items()
        if (parts := [counted[part] for part in metric.parts if part in counted])
    }
    anaphors = bool(totals[PARTS.index("zero"), 1])
    signature = method.signature(setting) if method else ""
    return Scores(
        float(conll_f1(totals[:3].ravel())), **scores, has_zero_anaphors=anaphors, signature=signature
    )


def _percentages(counts: Floats) -> Floats:
    """Recall, precision and F1 from four counts, along the last axis."""
    recall, precision = _share(counts[..., 0], counts[..., 1]), _share(counts[..., 2], counts[..., 3])
    return 100 * np.stack([recall, precision, _share(2 * recall * precision, recall + precision)], axis=-1)


def _share(part: Floats, whole: Floats) -> Floats:
    share: Floats = np.divide(part, whole, out=np.zeros(part.shape), where=whole != 0)
    return share
