"""Gold with the errors of a coreference system put in."""

from collections.abc import Iterator, Mapping
from random import Random

from scoring.corpus.model import Document, Mention, Row, id_of, is_empty, position, sentence_of, word_of
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.conllu.writer import Annotated, write_conllu

# The chance of each error at quality 0.
_MISSED, _WRONG_LINK, _TRIMMED, _SPURIOUS, _ZERO_LOST, _ZERO_MOVED = 0.45, 0.6, 0.6, 0.1, 0.35, 0.6


def degrade(gold: bytes, *, quality: float, seed: int) -> bytes:
    """A valid CoNLL-U answer. Quality 1 is gold; with one seed, a lower quality adds errors to a higher."""
    if not 0 <= quality <= 1:
        raise ValueError(f"Expected a quality from 0 to 1, found {quality}.")
    documents = read_corpus(gold, "gold").documents
    return write_conllu(_Degrader(document, quality, seed).answer() for document in documents).encode()


class _Degrader:
    def __init__(self, document: Document, quality: float, seed: int) -> None:
        self._document, self._quality, self._seed = document, quality, seed
        self._nodes = document.nodes()

    def _random(self, *about: object) -> Random:
        """Each decision has its own generator, so that none depends on how the others fell."""
        return Random(repr((self._seed, self._document.id, about)))

    def _errs(self, chance: float, *about: object) -> bool:
        return self._random(*about).random() < chance * (1 - self._quality)

    def answer(self) -> Annotated:
        fates = self._fates_of_zeros()
        entities: list[list[Mention]] = [[] for _ in self._document.entities]
        taken = {mention.nodes for mention in self._document.mentions()}
        for index, entity in enumerate(self._document.entities):
            for mention in entity.mentions:
                if changed := self._changed(mention, fates, taken):
                    taken.add(changed.nodes)
                    wrong = self._errs(_WRONG_LINK, "link", mention.nodes)
                    entities[self._any_entity(mention.head) if wrong else index].append(changed)
        for mention in self._spurious() if entities else ():
            if mention.nodes not in taken:
                entities[self._any_entity(mention.head)].append(mention)
        return Annotated(self._document, dict(self._empty_nodes(fates)), entities)

    def _any_entity(self, node: int) -> int:
        return self._random("entity", node).randrange(len(self._document.entities))

    def _changed(
        self, mention: Mention, fates: Mapping[int, int | None], taken: set[tuple[int, ...]]
    ) -> Mention | None:
        head = fates.get(mention.head, mention.head)
        if head is None or self._errs(_MISSED, "missed", mention.nodes):
            return None
        if head != mention.head or (self._errs(_TRIMMED, "trim", mention.nodes) and (head,) not in taken):
            return Mention((head,), head)
        return mention

    def _spurious(self) -> Iterator[Mention]:
        heads = {mention.head for mention in self._document.mentions()}
        for node in self._nodes:
            if node not in heads and not is_empty(node) and self._is_spurious(node):
                yield Mention((node,), node)

    def _is_spurious(self, node: int) -> bool:
        return self._nodes[node].upos in ("NOUN", "VERB", "ADJ", "ADV") and self._errs(
            _SPURIOUS, "extra", node
        )

    def _fates_of_zeros(self) -> dict[int, int | None]:
        """Where zeros move, or None for lost ones. Only those that nothing else depends on are touched."""
        covered = {node for m in self._document.mentions() if len(m.nodes) > 1 for node in m.nodes}
        fates: dict[int, int | None] = {}
        for node in filter(is_empty, self._nodes):
            if node in covered or node + 1 in self._nodes or self._has_empty_child(node):
                continue
            following = position(sentence_of(node), word_of(node) + 1)
            target = following + 1
            is_free = following in self._nodes and following not in covered and target not in self._nodes
            if self._errs(_ZERO_LOST, "lost", node):
                fates[node] = None
            elif is_free and target not in fates.values() and self._errs(_ZERO_MOVED, "moved", node):
                fates[node] = target
        return fates

    def _has_empty_child(self, node: int) -> bool:
        rows = self._document.sentences[sentence_of(node)].empty_nodes
        return any(parent == id_of(node) for row in rows for parent, _ in row.dependencies)

    def _empty_nodes(self, fates: Mapping[int, int | None]) -> Iterator[tuple[int, Row]]:
        for node in filter(is_empty, self._nodes):
            if (target := fates.get(node, node)) is not None:
                yield target, self._nodes[node]._replace(id=id_of(target))
