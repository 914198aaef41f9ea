import pytest

from scoring.analysis.empty_nodes import EmptyNodeScores, score_empty_nodes
from tests.scoring.analysis.small_files import corpus


def with_zeros(*zeros):
    nodes = ["1 dijo VERB _ 0:root", "2 viene VERB _ 1:ccomp", *(z.replace(" ", " _ PRON _ ") for z in zeros)]
    return corpus(", ".join(sorted(nodes)))


@pytest.mark.parametrize(
    ("predicted", "correct", "attached"),
    [
        (["1.1 2:nsubj"], 1, 1),
        (["1.1 1:obj", "1.2 2:nsubj"], 1, 1),
        (["1.1 2:nsubj", "1.2 2:nsubj"], 1, 1),
        (["1.1 2:obj"], 0, 1),
        (["2.1 2:nsubj"], 0, 1),
        (["1.1 1:nsubj"], 0, 0),
        (["1.1 _"], 0, 0),
        ([], 0, 0),
    ],
)
def test_a_node_is_correct_with_the_right_parent_relation_and_place(predicted, correct, attached):
    scores = score_empty_nodes(with_zeros("1.1 2:nsubj"), with_zeros(*predicted))
    assert scores == EmptyNodeScores(1, len(predicted), correct, attached)


def test_a_node_with_two_parents_leaves_the_other_node_its_only_partner():
    gold = with_zeros("1.1 1:nsubj|2:nsubj", "1.2 1:nsubj")
    assert score_empty_nodes(gold, with_zeros("1.1 1:nsubj", "1.2 2:nsubj")).correct == 2


def test_nodes_of_different_sentences_do_not_pair():
    plain, zero = "1 va VERB _ 0:root", "0.1 _ PRON _ 1:nsubj, 1 va VERB _ 0:root"
    assert score_empty_nodes(corpus(plain, zero), corpus(zero, plain)) == EmptyNodeScores(1, 1, 0, 0)


def test_the_percentages_follow_from_the_counts():
    scores = EmptyNodeScores(gold=4, predicted=6, correct=3, attached=4)
    assert (scores.recall, scores.precision, scores.f1, scores.parent_f1) == (75, 50, 60, 80)
    assert EmptyNodeScores(0, 0, 0, 0).f1 == 0
