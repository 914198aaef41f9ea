"""Linking each candidate mention to an earlier one, by one rule for each kind."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping

from scoring.baseline.mentions import Candidate, Kind
from scoring.baseline.trees import Word
from scoring.corpus.model import SENTENCE_SHIFT, Mention

# How many sentences back a pronoun, and a repeated noun, may find its antecedent.
_PRONOUN_REACH, _NOUN_REACH = 3, 8
_ROLE_SALIENCE = {"nsubj": 2.0, "obj": 0.7, "iobj": 0.7}
_KIND_SALIENCE = {Kind.NAME: 1.0, Kind.PERSONAL: 1.5}
_SENTENCE_COST = 1.2
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl")


def link(candidates: Iterable[Candidate]) -> list[list[Mention]]:
    """One document's entities of two or more mentions. The candidates come in reading order."""
    linker = _Linker()
    for candidate in candidates:
        linker.add(candidate)
    return [entity for entity in linker.entities if len(entity) > 1]


class _Linker:
    def __init__(self) -> None:
        self.entities: list[list[Mention]] = []
        self._entity_of: dict[Candidate, list[Mention]] = {}
        # What an entity's pronouns have told about it, by its first head: once "she", never "it".
        self._told: defaultdict[int, dict[str, str]] = defaultdict(dict)
        self._by_word: dict[Word, Candidate] = {}
        self._latest: dict[Hashable, Candidate] = {}
        self._recent: deque[Candidate] = deque(maxlen=60)

    def add(self, candidate: Candidate) -> None:
        keys = _keys(candidate)
        antecedent = self._antecedent(candidate, keys)
        if antecedent is None:
            self.entities.append([])
        entity = self._entity_of[antecedent] if antecedent else self.entities[-1]
        entity.append(candidate.mention)
        self._entity_of[candidate] = entity
        if candidate.kind is Kind.PERSONAL:
            self._told[entity[0].head].update(candidate.features)
        for key in keys:
            self._latest[key] = candidate
        self._recent.append(candidate)
        if candidate.word:
            self._by_word[candidate.word] = candidate

    def _antecedent(self, candidate: Candidate, keys: list[Hashable]) -> Candidate | None:
        if candidate.kind is Kind.RELATIVE:
            return self._modified_noun(candidate)
        if candidate.kind is Kind.REFLEXIVE and not _is_participant(candidate):
            return self._subject(candidate)
        if candidate.kind is Kind.PERSONAL and not _is_participant(candidate):
            return self._most_salient(candidate)
        earlier = next(filter(None, map(self._latest.get, keys)), None)
        if earlier and candidate.kind is Kind.NOUN and not _repeats(candidate, earlier):
            return None
        return earlier

    def _modified_noun(self, pronoun: Candidate) -> Candidate | None:
        ancestors = pronoun.word.ancestors(3) if pronoun.word else ()
        clause = next((word for word in ancestors if word.relation == "acl"), None)
        return self._by_word.get(clause.parent) if clause and clause.parent else None

    def _subject(self, reflexive: Candidate) -> Candidate | None:
        for word in reflexive.word.ancestors(4) if reflexive.word else ():
            for earlier in reversed(self._recent):
                if earlier.governor is word and earlier.relation == "nsubj":
                    return earlier
        return None

    def _most_salient(self, pronoun: Candidate) -> Candidate | None:
        # In "Ida saw her", the two arguments are different people.
        others = {self._entity_of[other][0].head for other in _other_arguments(pronoun, self._recent)}
        for earlier in self._by_salience(pronoun):
            if (
                _may_refer_to(pronoun, earlier)
                and (first := self._entity_of[earlier][0].head) not in others
                and _agree(pronoun.features, {**self._told[first], **earlier.features})
            ):
                return earlier
        return None

    def _by_salience(self, pronoun: Candidate) -> list[Candidate]:
        """The candidates within reach. Of equals the latest comes first."""
        saliences = {}
        for earlier in reversed(self._recent):
            if (distance := _distance(pronoun, earlier)) > _PRONOUN_REACH:
                break
            role, kind = _ROLE_SALIENCE.get(earlier.relation, 0.0), _KIND_SALIENCE.get(earlier.kind, 0.0)
            saliences[earlier] = role + kind - _SENTENCE_COST * distance
        return sorted(saliences, key=saliences.__getitem__, reverse=True)


def _is_participant(candidate: Candidate) -> bool:
    """Whether it is the speaker or the addressee."""
    return candidate.features.get("Person") in ("1", "2")


def _keys(candidate: Candidate) -> list[Hashable]:
    """What two mentions share when one repeats the other, the surest first."""
    word, features = candidate.word, candidate.features
    if word and candidate.kind is Kind.NAME:
        parts = sorted([word, *word.dependents("flat", "compound")], key=lambda part: part.id)
        names = [part.lemma for part in parts if part.row.upos == "PROPN"]
        return [tuple(names), (names[-1],), (names[0],)]
    if word and candidate.kind is Kind.NOUN:
        return [(Kind.NOUN, word.lemma, features.get("Number"))]
    if _is_participant(candidate):
        number = features.get("Number") if features["Person"] == "1" else None
        return [(Kind.PERSONAL, features["Person"], number)]
    return []


def _distance(later: Candidate, earlier: Candidate) -> int:
    return (later.mention.head >> SENTENCE_SHIFT) - (earlier.mention.head >> SENTENCE_SHIFT)


def _repeats(noun: Candidate, earlier: Candidate) -> bool:
    """A repeated noun refers back unless it is indefinite, far away or newly described."""
    if noun.word is None or earlier.word is None or _distance(noun, earlier) > _NOUN_REACH:
        return False
    if any(word.features.get("Definite") == "Ind" for word in (noun.word, *noun.word.dependents("det"))):
        return False
    return _modifiers(noun.word) <= _modifiers(earlier.word)


def _modifiers(noun: Word) -> set[str]:
    return {word.lemma for word in noun.dependents("amod", "nmod", "nummod", "compound")}


def _may_refer_to(pronoun: Candidate, earlier: Candidate) -> bool:
    return (
        not _is_participant(earlier)
        and earlier.kind not in (Kind.RELATIVE, Kind.REFLEXIVE)
        and pronoun.mention.head not in earlier.mention.nodes
    )


def _other_arguments(argument: Candidate, among: Iterable[Candidate]) -> list[Candidate]:
    """Of the same predicate."""
    if argument.relation not in _ARGUMENTS:
        return []
    return [other for other in among if other.governor is argument.governor and other.relation in _ARGUMENTS]


def _agree(ours: Mapping[str, str], theirs: Mapping[str, str]) -> bool:
    for name in ("Gender", "Number"):
        if name in ours and name in theirs and set(ours[name].split(",")).isdisjoint(theirs[name].split(",")):
            return False
    return True
