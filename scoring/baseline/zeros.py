"""Zeros: a pronoun for each finite clause that lacks a subject, in languages that drop them."""

from collections.abc import Iterable, Iterator

from scoring.baseline.trees import Tree, Word
from scoring.corpus.model import Row, position
from scoring.formats.conllu.writer import empty_node

# The share of finite clauses without a subject from which a language counts as dropping them.
# English has about 0.05, Russian 0.10, Spanish news 0.19 and Czech over 0.5.
PRO_DROP_SHARE = 0.15

_CLAUSES = ("root", "ccomp", "advcl", "conj", "parataxis", "csubj", "acl")


def drops_subjects(trees: Iterable[Tree]) -> bool:
    lacking = [_lacks_subject(word) for tree in trees for word in tree.words if _is_finite_clause(word)]
    return sum(lacking) > PRO_DROP_SHARE * len(lacking)


def predict_zeros(tree: Tree) -> Iterator[tuple[int, Row]]:
    """Each zero stands right before its predicate, and has the features that the verbs agree in."""
    for word in tree.words:
        if _is_finite_clause(word) and _lacks_subject(word):
            node = position(tree.index, word.id - 1, 1)
            row = empty_node(node, position(tree.index, word.id), "nsubj", upos="PRON")
            features = {"Person": "3", **agreement(word), "PronType": "Prs"}
            yield node, row._replace(feats="|".join(f"{name}={features[name]}" for name in sorted(features)))


def agreement(predicate: Word) -> dict[str, str]:
    """What a predicate and its auxiliaries tell about their subject."""
    verbs = [predicate] if predicate.row.upos in ("VERB", "AUX") else []
    auxiliaries = predicate.dependents("aux", "cop")
    # After a finite auxiliary of the third person, a participle need not agree: "ha prometido".
    if any(auxiliary.features.get("Person") == "3" for auxiliary in auxiliaries):
        verbs = []
    return {
        name: verb.features[name]
        for verb in verbs + auxiliaries
        for name in ("Gender", "Number", "Person")
        if name in verb.features
    }


def _is_finite_clause(word: Word) -> bool:
    if word.relation not in _CLAUSES:
        return False
    return any(_is_finite(verb) for verb in (word, *word.dependents("aux", "cop")))


def _is_finite(verb: Word) -> bool:
    features = verb.features
    if verb.row.upos not in ("VERB", "AUX"):
        return False
    # Slavic past tenses are active participles that do not decline.
    is_past = (features.get("VerbForm"), features.get("Tense"), features.get("Voice")) == (
        "Part",
        "Past",
        "Act",
    )
    return features.get("VerbForm") == "Fin" or "Person" in features or (is_past and "Case" not in features)


def _lacks_subject(predicate: Word) -> bool:
    for child in predicate.children:
        if child.relation in ("nsubj", "csubj") or child.row.deprel in ("expl", "expl:impers", "expl:pass"):
            return False
    first = predicate.parent
    if predicate.relation != "conj" or first is None:
        return True
    # A later conjunct shares the subject of the first, unless the two verbs disagree.
    ours, theirs = agreement(predicate), agreement(first)
    return any(theirs.get(name, value) != value for name, value in ours.items())
