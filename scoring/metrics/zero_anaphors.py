"""The anaphor-decomposable score of the CRAC 2022 findings, over zero anaphors."""

import numpy as np

from scoring.matching.arrays import Flags, Floats, flags, is_first, pair_keys, starts_run
from scoring.matching.sides import Side
from scoring.metrics.comparison import Comparison, Measure, Ratio


def zero_anaphors(comparison: Comparison) -> Measure:
    """A zero is resolved when the answer puts it in one entity with any of its gold antecedents."""
    gold, answer = comparison.gold, comparison.answer
    if not gold.table.dependencies and not answer.table.dependencies:
        nothing = Ratio(*np.zeros((2, comparison.documents)))
        return Measure(nothing, nothing)
    identities = len(answer.home)
    # Unlike the other metrics, this one prefers the same mention to the matched one.
    partner = np.where(answer.home[gold.mention] >= 0, gold.mention, comparison.counterpart[gold.mention])
    partner_entity = answer.home[partner]
    opens_answer_entity = flags(answer.mention[starts_run(answer.entity)], identities)

    anaphor = gold.table.is_zero[gold.rows] & ~starts_run(gold.entity)
    linked = anaphor & (partner_entity >= 0) & ~opens_answer_entity[partner]
    resolved = linked & ~is_first(pair_keys(gold.entity, partner_entity + 1))
    accounted_for = opens_answer_entity | flags(partner[anaphor], identities)
    spurious = answer.table.is_zero[answer.rows] & ~accounted_for[answer.mention]

    def total(side: Side, members: Flags) -> Floats:
        documents = side.table.document[side.rows[members]]
        return np.bincount(documents, minlength=comparison.documents).astype(float)

    right = total(gold, resolved)
    return Measure(
        recall=Ratio(right, total(gold, anaphor)),
        precision=Ratio(right, total(gold, linked) + total(answer, spurious)),
    )
