"""An answer's errors by kind: how many, what they cost, and examples."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from math import fsum
from typing import Any, Self

from scoring.analysis.errors.examples import TAGS, UNKNOWN, ZERO, Example, Text
from scoring.analysis.errors.kinds import Kind
from scoring.analysis.errors.mending import conll, mended
from scoring.analysis.errors.steps import find_steps
from scoring.corpus.collector import collector_paused
from scoring.corpus.heads import gold_for
from scoring.corpus.model import Corpus
from scoring.metrics.comparison import Comparison
from scoring.metrics.evaluate import comparisons
from scoring.settings import SETTINGS, Setting, ZeroMatch

EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class Loss:
    """One kind of error."""

    count: int = 0
    gain: float = 0.0  # the CoNLL F1 points that mending this kind alone regains
    upos: Mapping[str, int] = field(default_factory=dict)  # the count by the head's tag, "zero" or "unknown"
    examples: tuple[Example, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        examples = [example.as_dict() for example in self.examples]
        return {"count": self.count, "gain": self.gain, "upos": dict(self.upos), "examples": examples}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        examples = tuple(map(Example.from_dict, data.get("examples", ())))
        return cls(data["count"], data["gain"], _in_order(data["upos"]), examples)


@dataclass(frozen=True, slots=True)
class Explanation:
    """One answer in one setting, on one dataset or averaged over several."""

    conll: float
    mended: float  # the CoNLL F1 with every kind mended
    errors: Mapping[Kind, Loss]

    @property
    def tags(self) -> list[str]:
        """Those that any error has. Empty if none is known, so that there is no breakdown."""
        found = {tag for loss in self.errors.values() for tag in loss.upos}
        return [] if found == {UNKNOWN} else [tag for tag in TAGS if tag in found]

    @property
    def why_untagged(self) -> str:
        """What to say of the errors whose head has no known tag, if there are any."""
        unknown = sum(loss.upos.get(UNKNOWN, 0) for loss in self.errors.values())
        why = "gold gives no UPOS, or the mention has no head and gold no tree to derive one from"
        if unknown and set(self.tags) <= {ZERO, UNKNOWN}:
            return f"There is no breakdown by UPOS: {why}."
        return f"The tag is unknown where {why}." if unknown else ""

    def as_dict(self) -> dict[str, Any]:
        errors = {kind.value: loss.as_dict() for kind, loss in self.errors.items()}
        notes = [self.why_untagged] if self.why_untagged else []
        return {"conll": self.conll, "mended": self.mended, "errors": errors, "notes": notes}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["conll"], data["mended"], {k: Loss.from_dict(data["errors"][k]) for k in Kind})


def explain_answer(
    gold: Corpus,
    answer: Corpus,
    *,
    settings: Sequence[Setting] = SETTINGS,
    zeros: ZeroMatch = ZeroMatch.DEPENDENT,
    examples: int = EXAMPLES,
    dataset: str = "",
) -> dict[str, Explanation]:
    """Explain a checked answer, by the name of each setting, with so many examples of each kind."""
    with collector_paused():
        gold = gold_for(gold, answer)
        text = Text(dataset, gold, answer)
        return {
            setting.name: _explain(comparison, setting, text, examples)
            for setting, comparison in zip(settings, comparisons(gold, answer, settings, zeros), strict=True)
        }


def _explain(comparison: Comparison, setting: Setting, text: Text, examples: int) -> Explanation:
    steps, score = find_steps(comparison), conll(comparison)

    def score_after(*kinds: Kind) -> float:
        return conll(mended(steps, kinds, singletons=setting.singletons))

    losses = dict.fromkeys(Kind, Loss())
    for kind, errors in steps.errors.items():
        if tags := text.tags(comparison, errors):
            shown = text.examples(comparison, errors, examples)
            losses[kind] = Loss(len(tags), score_after(kind) - score, _in_order(Counter(tags)), shown)
    return Explanation(score, score_after(*Kind), losses)


def combined(datasets: Sequence[Explanation | None], examples: int = EXAMPLES) -> Explanation:
    """Counts add up. Scores and gains are macro-averages, in which None, an unscored dataset, counts 0."""
    present = [explanation for explanation in datasets if explanation]

    def mean(figures: Iterable[float]) -> float:
        return fsum(figures) / max(len(datasets), 1)

    def total(losses: list[Loss]) -> Loss:
        tags = sum((Counter(loss.upos) for loss in losses), Counter[str]())
        # By turns, starting with the dataset where this kind costs most.
        turns = zip_longest(*(loss.examples for loss in sorted(losses, key=lambda loss: -loss.gain)))
        shown = tuple(filter(None, chain.from_iterable(turns)))[:examples]
        return Loss(tags.total(), mean(loss.gain for loss in losses), _in_order(tags), shown)

    errors = {kind: total([explanation.errors[kind] for explanation in present]) for kind in Kind}
    return Explanation(mean(e.conll for e in present), mean(e.mended for e in present), errors)


def _in_order(counts: Mapping[str, int]) -> dict[str, int]:
    return {tag: counts[tag] for tag in TAGS if tag in counts}
