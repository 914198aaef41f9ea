"""From gold and a checked answer to counts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pkgutil import resolve_name

import numpy as np

from scoring.corpus.collector import collector_paused
from scoring.corpus.heads import gold_for
from scoring.corpus.model import Corpus, Document, Mention
from scoring.matching.arrays import Floats, Memo
from scoring.matching.mention_table import mention_table
from scoring.matching.pairing import match_mentions
from scoring.matching.sides import Side, by_span, by_span_and_head, sides
from scoring.metrics import CONLL_METRICS, METRICS, shared_spans
from scoring.metrics.comparison import Comparison
from scoring.metrics.counts import PARTS, Counts
from scoring.settings import ALLOWED_SETTINGS, SETTINGS, Match, Method, Rules, Setting, ZeroMatch

_resolved = cache(resolve_name)


def count(
    gold: Corpus,
    answer: Corpus,
    *,
    settings: Sequence[Setting] | None = None,
    zeros: ZeroMatch = ZeroMatch.DEPENDENT,
    metrics: Collection[str] = METRICS,
) -> Counts:
    """Count an answer that has gold's documents and sentences, as `check_answer` returns it.

    The default settings are all that gold's rules allow.
    If the answer's heads were derived, so are those that gold lacks.
    A metric that is not asked for counts 0. Asking for one of CoNLL's three counts them all.
    """
    metrics, allowed = chosen_metrics(metrics), ALLOWED_SETTINGS[gold.rules]
    settings = allowed if settings is None else settings
    if gold.rules is Rules.CONLL2012 and any(setting.match != Match.EXACT for setting in settings):
        raise ValueError(f"{gold.name} has no heads, so it allows only exact match.")
    if not same_text(gold, answer):
        raise ValueError(
            f"{answer.name} lacks the documents and words of {gold.name}: use check_answer first."
        )
    array = np.zeros((len(settings), len(gold.documents), len(PARTS), 4))
    with collector_paused():
        gold = gold_for(gold, answer)
        for counts, comparison in zip(array, comparisons(gold, answer, settings, zeros), strict=True):
            counts[:] = measure(comparison, metrics)
    method = Method(gold.rules, ZeroMatch(zeros), answer.heads)
    return Counts(tuple(document.id for document in gold.documents), tuple(settings), array, method)


def chosen_metrics(names: Collection[str], among: Collection[str] = METRICS) -> frozenset[str]:
    """These metrics, and all three of CoNLL's if one is named. Raises ValueError for an unknown one."""
    if unknown := sorted(set(names) - set(among)):
        raise ValueError(f"Unknown metric {unknown[0]!r}; choose from {', '.join(among)}.")
    return CONLL_METRICS.union(names) if CONLL_METRICS.intersection(names) else frozenset(names)


def measure(comparison: Comparison, metrics: Collection[str]) -> Floats:
    """One setting's part of `Counts.array`."""
    counts = np.zeros((comparison.documents, len(PARTS), 4))
    gold = comparison.gold
    shares_spans = comparison.rules is Rules.CONLL2012 and len(gold.rows) > len(gold.distinct)
    special = shared_spans.PARTS if shares_spans else {}
    for name in metrics:
        for part, function in METRICS[name].parts.items():
            recall, precision = (special.get(part) or _resolved(f"{__package__}.{function}"))(comparison)
            counts[:, PARTS.index(part)].T[:] = (*recall, *precision)
    return counts


def has_zero_anaphors(gold: Corpus) -> bool:
    """What `Counts.has_zero_anaphors` would say, for a dataset that has no answer to count."""
    return count(gold, gold, settings=ALLOWED_SETTINGS[gold.rules][:1], metrics=("zero",)).has_zero_anaphors


def for_counting(gold: Corpus) -> Corpus:
    """Gold without its lines, in under half the memory. It serves `count` alone."""
    mention_table(gold, [document.id for document in gold.documents])
    documents = tuple(
        replace(document, sentences=tuple(replace(s, comments=(), body="") for s in document.sentences))
        for document in gold.documents
    )
    lean = replace(gold, documents=documents)
    lean.cache.update(gold.cache)
    return lean


def matched_mentions(
    gold: Document,
    answer: Document,
    setting: Setting = SETTINGS[0],
    zeros: ZeroMatch = ZeroMatch.DEPENDENT,
    rules: Rules = Rules.COREFUD,
) -> list[tuple[Mention, Mention]]:
    """One document's (gold, answer) pairs in reading order. Of a mention's copies, the first is given."""
    [comparison] = comparisons(
        Corpus("gold", (gold,), rules=rules), Corpus("answer", (answer,)), [setting], zeros
    )
    golds, answers = comparison.gold.table.mentions, comparison.answer.table.mentions
    return sorted((golds[g], answers[a]) for g, a in zip(*comparison.pairs, strict=True))


def same_text(one: Corpus, other: Corpus) -> bool:
    """Whether two corpora have the same words in the same sentences and documents."""
    spellings = [[[s.spelling for s in d.sentences] for d in corpus.documents] for corpus in (one, other)]
    return spellings[0] == spellings[1]


def comparisons(
    gold: Corpus, answer: Corpus, settings: Sequence[Setting], zeros: ZeroMatch
) -> Iterator[Comparison]:
    """Gold and answer with their mentions matched, in each setting."""
    ids = [document.id for document in gold.documents]
    golds, answers = mention_table(gold, ids), mention_table(answer, ids)
    spans = by_span(golds, answers)
    headed = by_span_and_head(golds, answers, spans)
    memo = Memo()

    @cache
    def taking_part(by_head: bool, singletons: bool) -> tuple[Side, Side]:
        return sides(golds, answers, headed if by_head else spans, singletons=singletons, rules=gold.rules)

    for setting in settings:
        match = Match(setting.match)
        gold_side, answer_side = taking_part(match is Match.HEAD, setting.singletons)
        pairs = match_mentions(gold_side, answer_side, match, ZeroMatch(zeros), memo)
        yield Comparison(gold_side, answer_side, pairs, spans, len(ids), memo, gold.rules)
