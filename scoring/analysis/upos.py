"""The primary score on only those entities, or mentions, whose head has a given part of speech."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from scoring.analysis.syntax import UPOS, tagged_nodes
from scoring.corpus.model import Corpus, Document, Entity, Mention, position_of, sentence_of
from scoring.metrics import CONLL_METRICS
from scoring.metrics.counts import conll_f1
from scoring.metrics.evaluate import count
from scoring.settings import Rules, Setting

__all__ = ["UPOS", "UposScores", "conll_by_upos", "scorable_tags"]

_PRIMARY = Setting()

_HeadTags = Mapping[int, Set[str]]
_Filter = Callable[[Entity, _HeadTags, str], tuple[Mention, ...]]


@dataclass(frozen=True, slots=True)
class UposScores:
    """CoNLL F1 (head match, no singletons) for each tag of UPOS."""

    entities: dict[str, float]  # of whole entities with at least one such mention
    mentions: dict[str, float]  # of such mentions alone


def conll_by_upos(gold: Corpus, answer: Corpus) -> UposScores:
    """Both files are filtered, each by its own tags, and then scored as usual. Gold without heads has 0."""
    if gold.rules is not Rules.COREFUD:
        return UposScores(dict.fromkeys(UPOS, 0.0), dict.fromkeys(UPOS, 0.0))
    gold_tags = [_head_tags(document) for document in gold.documents]
    answer_tags = [_head_tags(*pair) for pair in zip(answer.documents, gold.documents, strict=True)]

    def score(keep: _Filter, tag: str) -> float:
        kept = _filtered(gold, gold_tags, keep, tag), _filtered(answer, answer_tags, keep, tag)
        counts = count(*kept, settings=(_PRIMARY,), metrics=CONLL_METRICS)
        return float(conll_f1(counts.conll_counts(_PRIMARY).sum(axis=0)))

    return UposScores(
        entities={tag: score(_whole_entity, tag) for tag in UPOS},
        mentions={tag: score(_tagged_mentions, tag) for tag in UPOS},
    )


def scorable_tags(gold: Corpus) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The tags for which gold keeps more than singletons: filtered by entities, and by mentions."""
    if gold.rules is not Rules.COREFUD:
        return (), ()
    once: set[str] = set()
    twice: set[str] = set()
    for document in gold.documents:
        tags = _head_tags(document)
        for _, mentions in document.entities:
            if len(mentions) > 1:
                counts = Counter([tag for mention in mentions for tag in tags[mention.head]])
                once.update(counts)
                twice.update([tag for tag, times in counts.items() if times > 1])
        if twice.issuperset(UPOS):
            break
    return tuple(tag for tag in UPOS if tag in once), tuple(tag for tag in UPOS if tag in twice)


def _head_tags(document: Document, fallback: Document | None = None) -> _HeadTags:
    """Each head's own tag and those of its `flat` children: "Mr. Brown" is both NOUN and PROPN."""
    nodes = tagged_nodes(document, fallback)
    tags = {mention.head: {nodes[mention.head].upos} for mention in document.mentions()}
    for node, row in nodes.items():
        if row.deprel[:5] in ("flat", "flat:"):
            parent = position_of(sentence_of(node), row.head)
            if parent is not None and parent in tags:
                tags[parent].add(row.upos)
    return tags


def _tagged_mentions(entity: Entity, tags: _HeadTags, tag: str) -> tuple[Mention, ...]:
    return tuple(mention for mention in entity.mentions if tag in tags[mention.head])


def _whole_entity(entity: Entity, tags: _HeadTags, tag: str) -> tuple[Mention, ...]:
    return entity.mentions if _tagged_mentions(entity, tags, tag) else ()


def _filtered(corpus: Corpus, tags: Sequence[_HeadTags], keep: _Filter, tag: str) -> Corpus:
    documents = []
    for document, head_tags in zip(corpus.documents, tags, strict=True):
        kept = [Entity(e.id, mentions) for e in document.entities if (mentions := keep(e, head_tags, tag))]
        # The order in which the filtered file would be read, since an entity may have lost its start.
        kept.sort(
            key=lambda e: (e.mentions[0].nodes[0], -len(e.mentions[0].nodes), e.mentions[0].nodes[-1], e.id)
        )
        documents.append(replace(document, entities=tuple(kept)))
    return replace(corpus, documents=tuple(documents))
