"""A mention's head from the dependency tree, as udapi's `corefud.MoveHead` chooses it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from scoring.corpus import Corpus, Document, Entity, Row, is_empty, position, position_of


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
        """The lowest word that governs all these nodes. An empty node stands for its first overt parent."""
        words = [node for node in nodes if not is_empty(node)]
        for node in filter(is_empty, nodes):
            words += [parent for parent in self._enhanced_parents(node) if not is_empty(parent)][:1]
        if not words:
            return self._root
        # Each word climbs until it meets a path that is already known, so a sentence is walked once.
        path = list(self._ancestry(words[0], {}))
        meets = {node: height for height, node in enumerate(path)}
        for word in words[1:]:
            climbed = self._ancestry(word, meets)
            meets |= dict.fromkeys(climbed, meets.get(climbed[-1], len(path) - 1))
        return path[max(meets[word] for word in words)]

    def _ancestry(self, word: int, known: dict[int, int]) -> list[int]:
        """The word and its ancestors, up to a known one or the root."""
        path = {word: None}
        while word not in known and word != self._root:
            word = self._parents.get(word, self._root)
            if word in path:
                word = self._root
            path[word] = None
        return list(path)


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
    pairs = zip(answer.documents, reference.documents, strict=True)
    return replace(answer, documents=tuple(_with_moved_heads(*pair) for pair in pairs))


def _with_moved_heads(answer: Document, reference: Document) -> Document:
    sentences = {mention.sentence for mention in answer.mentions() if len(mention.nodes) > 1}
    trees = {sentence: input_tree(answer, reference, sentence) for sentence in sentences}
    entities = tuple(
        Entity(
            entity.id,
            tuple(
                m._replace(head=trees[m.sentence].head(m.nodes, m.head)) if len(m.nodes) > 1 else m
                for m in entity.mentions
            ),
        )
        for entity in answer.entities
    )
    return replace(answer, entities=entities)
