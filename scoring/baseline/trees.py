"""A sentence's basic dependency tree, in the shape that the rules read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from scoring.corpus.model import Row, Sentence
from scoring.limits import cached_if_short


@cached_if_short
def parse_features(feats: str) -> Mapping[str, str]:
    return {name: value for name, _, value in (pair.partition("=") for pair in feats.split("|")) if value}


@dataclass(slots=True, eq=False)
class Word:
    id: int
    row: Row
    relation: str  # without its subtype
    features: Mapping[str, str]
    parent: "Word | None" = None
    children: list["Word"] = field(default_factory=list)

    @property
    def lemma(self) -> str:
        return (self.row.form if self.row.lemma in ("_", "") else self.row.lemma).casefold()

    def dependents(self, *relations: str) -> list["Word"]:
        return [child for child in self.children if child.relation in relations]

    def ancestors(self, limit: int) -> Iterator["Word"]:
        """The nearest first. The limit also ends the climb in a tree that has a cycle."""
        word = self.parent
        for _ in range(limit):
            if word is None:
                return
            yield word
            word = word.parent


class Tree:
    def __init__(self, index: int, sentence: Sentence) -> None:
        self.index = index
        self.words = [
            Word(number, row, row.deprel.partition(":")[0], parse_features(row.feats))
            for number, row in enumerate(sentence.words(), 1)
        ]
        self.by_id = {word.row.id: word for word in self.words}
        for word in self.words:
            word.parent = self.by_id.get(word.row.head)
            if word.parent:
                word.parent.children.append(word)

    def take_apart(self) -> None:
        """Words without cycles are freed at once, far sooner than the garbage collector finds them."""
        for word in self.words:
            word.parent = None
            word.children.clear()
