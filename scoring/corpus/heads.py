"""A mention's head from the dependency tree, as udapi's `corefud.MoveHead` chooses it."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from scoring.corpus.model import (
    WORD_SHIFT,
    Corpus,
    Document,
    Entity,
    Mention,
    Row,
    is_empty,
    position,
    position_of,
)
from scoring.settings import Heads, Rules


class Tree:
    """The parents of one sentence's nodes, by position. Tolerates blank columns and cycles."""

    def __init__(self, sentence: int, rows: Iterable[Row]) -> None:
        self._sentence = sentence
        self._root = position(sentence, 0)
        self._rows = {node: row for row in rows if (node := position_of(sentence, row.id)) is not None}
        self._parents = {
            node: position_of(sentence, row.head) or self._root
            for node, row in self._rows.items()
            if not is_empty(node)
        }

    @classmethod
    def of_parents(cls, sentence: int, parents: Sequence[int], empty_nodes: Iterable[Row]) -> "Tree":
        """For words without DEPS, whose columns need not be read. `parents` has their HEAD column."""
        tree = cls(sentence, empty_nodes)
        root = tree._root
        tree._parents = {
            root | n << WORD_SHIFT: root | head << WORD_SHIFT for n, head in enumerate(parents, 1)
        }
        return tree

    def head(self, nodes: Sequence[int], current: int | None = None) -> int:
        """The highest of a mention's nodes. Among equals `current` stays, and failing that the first wins."""
        inside = set(nodes)
        tops = [node for node in nodes if self._parents.get(node) not in inside]
        if len(tops) > 1:
            # Enhanced dependencies may attach the others, empty nodes above all, inside the mention.
            attached = {node: [parent in inside for parent in self._enhanced_parents(node)] for node in tops}
            tops = [n for n in tops if not any(attached[n])] or [n for n in tops if not all(attached[n])]
        if not tops:
            return nodes[0] if current is None else current
        if len(tops) > 1 and (governor := self._governor(tops)) in tops:
            return governor
        return current if current is not None and current in tops else tops[0]

    def _enhanced_parents(self, node: int) -> list[int]:
        row = self._rows.get(node)
        if row and (dependencies := row.dependencies):
            found = (position_of(self._sentence, parent) for parent, _ in dependencies)
            return [parent for parent in found if parent is not None]
        return [self._parents[node]] if node in self._parents else []

    def _governor(self, nodes: Sequence[int]) -> int:
        """The word where the paths from these nodes to the root meet, as udapi finds it.

        The paths grow in turn until one is left. That is not always the lowest common ancestor: once a
        short path has passed the root, a long one is not waited for.
        """
        words = {node for node in nodes if not is_empty(node)}
        for node in filter(is_empty, nodes):
            words.update([parent for parent in self._enhanced_parents(node) if not is_empty(parent)][:1])
        climbers = deque(sorted(words))
        came_from: dict[int, int | None] = dict.fromkeys(words)  # None where a path starts or two meet
        passed_root = False
        while len(climbers) > 1:
            word = climbers.popleft()
            parent = self._parents.get(word, self._root)
            if word == self._root:
                passed_root = True
            elif parent in came_from:
                came_from[parent] = None
            else:
                came_from[parent] = word
                climbers.append(parent)
        top = climbers[0] if climbers and not passed_root else self._root
        while (below := came_from.get(top)) is not None:
            top = below
        return top


def input_tree(answer: Document, reference: Document, sentence: int) -> Tree:
    """The input's words with the answer's empty nodes. Nothing of the reference's empty nodes is used."""
    words = [_without_empty_parents(row) for row in reference.sentences[sentence].words()]
    return Tree(sentence, [*words, *answer.sentences[sentence].empty_nodes])


def _without_empty_parents(row: Row) -> Row:
    if "." not in row.deps:
        return row
    return row._replace(deps="|".join(d for d in row.deps.split("|") if "." not in d.partition(":")[0]))


def move_heads(answer: Corpus, reference: Corpus) -> Corpus:
    """The answer with every head taken from the reference's trees. Its raw lines stay as they are."""
    moved = _derived(answer, reference, lambda mention: len(mention.nodes) > 1)
    return replace(moved, heads_from=reference, heads=Heads.MOVED)


def has_trees(corpus: Corpus) -> bool:
    """Whether any word has a parent in the HEAD column."""
    sentences = (sentence for document in corpus.documents for sentence in document.sentences)
    return any(row.head.isdigit() for sentence in sentences for row in sentence.words())


def lacks_heads(corpus: Corpus) -> bool:
    """Whether some mention of several nodes names no valid head."""
    return any(mention.lacks_head for document in corpus.documents for mention in document.mentions())


def fill_heads(corpus: Corpus, reference: Corpus) -> Corpus:
    """The corpus with its missing and invalid heads taken from the reference's trees. The others stay."""
    return _derived(corpus, reference, lambda mention: mention.lacks_head) if lacks_heads(corpus) else corpus


def gold_for(gold: Corpus, answer: Corpus) -> Corpus:
    """Gold as this answer is compared with it: if the answer's heads were derived, so are those it lacks."""
    reference = answer.heads_from
    if reference is None or gold.rules is not Rules.COREFUD:
        return gold
    # Only the latest is kept: answers to one gold come with one input.
    kept = gold.cache.get(gold_for)
    if not isinstance(kept, _Filled) or kept.reference is not reference:
        if not lacks_heads(gold):
            return gold
        kept = gold.cache[gold_for] = _Filled(reference, fill_heads(gold, reference))
    return kept.gold


class _Filled(NamedTuple):
    reference: Corpus
    gold: Corpus


def _derived(corpus: Corpus, reference: Corpus, is_wanted: Callable[[Mention], bool]) -> Corpus:
    pairs = zip(corpus.documents, reference.documents, strict=True)
    return replace(corpus, documents=tuple(_with_heads(*pair, is_wanted) for pair in pairs))


def _with_heads(document: Document, reference: Document, is_wanted: Callable[[Mention], bool]) -> Document:
    sentences = {mention.sentence for mention in document.mentions() if is_wanted(mention)}
    trees = {sentence: input_tree(document, reference, sentence) for sentence in sentences}

    def headed(mention: Mention) -> Mention:
        if not is_wanted(mention):
            return mention
        return Mention(mention.nodes, trees[mention.sentence].head(mention.nodes, mention.head), mention.line)

    entities = (Entity(entity.id, tuple(map(headed, entity.mentions))) for entity in document.entities)
    return replace(document, entities=tuple(entities))
