import pytest

from scoring.analysis.upos import UPOS, conll_by_upos
from tests.scoring.analysis.small_files import corpus


def story(he="(e1--1)", it="(e2--1)", relation="flat"):
    return corpus(
        f"1 Mr. NOUN _ 3:nsubj (e1--1, 2 Brown PROPN _ 1:{relation} e1), "
        "3 saw VERB _ 0:root, 4 rain NOUN _ 3:obj (e2--1)",
        f"1 He PRON _ 2:nsubj {he}, 2 hated VERB _ 0:root, 3 it PRON _ 2:obj {it}",
        "1 Brown PROPN _ 2:nsubj (e1--1), 2 left VERB _ 0:root",
    )


def nonzero(scores):
    assert tuple(scores) == UPOS
    return {tag: round(score, 2) for tag, score in scores.items() if score}


@pytest.mark.parametrize("relation", ["flat", "flat:name"])
def test_a_flat_child_lends_its_tag_and_a_lone_mention_becomes_a_singleton(relation):
    scores = conll_by_upos(story(relation=relation), story(relation=relation))
    assert nonzero(scores.entities) == {"NOUN": 100, "PRON": 100, "PROPN": 100}
    assert nonzero(scores.mentions) == {"PROPN": 100}


def test_other_children_lend_nothing():
    assert nonzero(conll_by_upos(story(relation="appos"), story(relation="appos")).mentions) == {}


def test_a_missed_pronoun_costs_its_whole_entity_but_not_the_names_alone():
    scores = conll_by_upos(story(), story(he=""))
    muc, b_cubed, ceaf_e = 2 / 3, 8 / 13, 4 / 5
    assert scores.entities["PROPN"] == pytest.approx(100 * (muc + b_cubed + ceaf_e) / 3)
    assert scores.mentions["PROPN"] == pytest.approx(100)


def test_an_error_in_an_entity_without_the_tag_costs_nothing():
    scores = conll_by_upos(story(), story(it=""))
    assert scores.entities["PROPN"] == pytest.approx(100)
    assert scores.entities["NOUN"] < 80
