import tracemalloc

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from scoring.analysis.marking import Mark, _counterparts, compare_document
from scoring.formats.conllu.reader import read_corpus
from scoring.metrics.evaluate import count
from scoring.sample import degrade, gold_files
from scoring.settings import SETTINGS, Setting
from tests.scoring.analysis.small_files import corpus


def letters(*entities):
    """The words a, b, c... as one-word mentions of the given entities, 0 for none."""
    nodes = (
        f"{n} {chr(96 + n)} NOUN _ 0:root {f'(e{e}--1)' if e else ''}" for n, e in enumerate(entities, 1)
    )
    return corpus(", ".join(nodes)).documents[0]


def marks(side):
    return {mention.text: (mention.entity, mention.mark) for mention in side.mentions}


def test_missed_spurious_and_wrongly_linked_mentions_are_marked():
    view = compare_document(letters(1, 1, 1, 2, 2, 2, 0, 3), letters(9, 9, 0, 9, 4, 4, 4, 0))
    both = {"a": (1, Mark.CORRECT), "b": (1, Mark.CORRECT), "e": (2, Mark.CORRECT), "f": (2, Mark.CORRECT)}
    assert marks(view.gold) == both | {
        "c": (1, Mark.MISSED),
        "d": (2, Mark.WRONG_LINK),
        "h": (3, Mark.UNSCORED),
    }
    assert marks(view.answer) == both | {"d": (1, Mark.WRONG_LINK), "g": (2, Mark.SPURIOUS)}


def test_the_smaller_half_of_a_split_entity_is_wrongly_linked_and_gets_its_own_number():
    view = compare_document(letters(1, 1, 1, 1, 1), letters(1, 1, 2, 2, 2))
    assert list(marks(view.answer).values()) == [(2, Mark.WRONG_LINK)] * 2 + [(1, Mark.CORRECT)] * 3


def test_singletons_are_judged_where_the_setting_keeps_them():
    view = compare_document(letters(1, 0), letters(0, 1), Setting(singletons=True))
    assert (marks(view.gold), marks(view.answer)) == ({"a": (1, Mark.MISSED)}, {"b": (2, Mark.SPURIOUS)})


def test_a_zero_is_shown_where_each_side_put_it_and_matched_by_its_parent():
    start = "1 Ana PROPN _ 0:root (e1--1)"
    gold = corpus(start, "0.1 _ PRON _ 1:nsubj (e1--1), 1 va VERB _ 0:root")
    answer = corpus(start, "1 va VERB _ 0:root, 1.1 _ PRON _ 1:nsubj (e1--1)")
    view = compare_document(gold.documents[0], answer.documents[0])
    assert [(token.text, token.is_empty) for token in view.gold.sentences[1]] == [("∅", True), ("va", False)]
    assert [token.text for token in view.answer.sentences[1]] == ["va", "∅"]
    assert view.answer.count(Mark.CORRECT) == 2


def test_brackets_nest_and_each_part_of_a_discontinuous_mention_has_its_own():
    letter = read_corpus(gold_files()["en_demo-corefud-dev.conllu"], "gold").documents[1]
    shown = " ".join(
        "".join([*(f"[{m.entity}" for m in token.opens), token.text, *(f"{m.entity}]" for m in token.closes)])
        for token in compare_document(letter, letter).gold.sentences[0]
    )
    assert shown == "[1A letter1] arrived yesterday [1from [2the city museum2]1] ."


@pytest.mark.parametrize("name", gold_files())
def test_the_marks_agree_with_the_scorer_in_every_setting(name):
    data = gold_files()[name]
    gold, answer = read_corpus(data, name), read_corpus(degrade(data, quality=0.4, seed=2), name)
    scores = count(gold, answer).scores()
    for setting in SETTINGS:
        views = [
            compare_document(*pair, setting) for pair in zip(gold.documents, answer.documents, strict=True)
        ]
        correct = sum(view.gold.count(Mark.CORRECT) for view in views)
        scored = sum(len(view.gold.mentions) - view.gold.count(Mark.UNSCORED) for view in views)
        assert 100 * correct / scored == pytest.approx(scores[setting.name].ceafm.recall)
        assert {view.right_to_left for view in views} == {name.startswith("he_")}


def test_entities_are_paired_as_on_their_whole_matrix():
    rng = np.random.default_rng(0)
    for _ in range(200):
        links = rng.integers(rng.integers(1, 12, 2), size=(rng.integers(1, 30), 2))
        (gold, rows), (predicted, columns) = (np.unique(side, return_inverse=True) for side in links.T)
        shared = np.zeros((len(gold), len(predicted)))
        np.add.at(shared, (rows, columns), 1)
        best = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
        expected = {predicted[column]: gold[row] for row, column in best if shared[row, column]}
        assert _counterparts(map(tuple, links.tolist())) == expected


def test_pairing_a_novels_entities_needs_no_matrix_of_them_all():
    entities = 8000
    links = [
        *((n, n) for n in range(entities) for _ in range(2)),
        *((n, n - 1) for n in range(1, entities, 2)),
    ]
    tracemalloc.start()
    try:
        found, peak = _counterparts(links), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert found == {n: n for n in range(entities)}
    assert peak < entities**2
