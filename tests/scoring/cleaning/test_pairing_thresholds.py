"""Each threshold for tags after punctuation and for mentions, with a case on either side of it."""

import pytest

from scoring.cleaning.cleaner import clean
from scoring.formats import Format
from scoring.limits import Limits
from tests.scoring.cleaning.small_inputs import blind, cleaned, input_of
from tests.scoring.cleaning.test_punctuation import answer


@pytest.mark.parametrize(
    ("inside", "slips", "habit"),
    [(4, 0, False), (5, 0, True), (10, 1, True), (10, 2, False), (29, 0, True), (30, 0, False)],
)
def test_tags_after_stops_are_meant_when_five_thrice_the_slips_and_under_half(inside, slips, habit):
    text = answer(inside)
    glued = text.replace(" .|", ".|").replace("|[e1] .", ".|[e1]", slips)
    assert (".|e3]" in cleaned(glued, input_of(blind(text)))[0][0]) == habit


@pytest.mark.parametrize(("between", "inside"), [(198, True), (199, False)])
def test_a_mentions_opening_is_looked_for_two_hundred_words_back(between, inside):
    text = " ".join(["a|[e1", *(f"w{n}" for n in range(between)), "( Tom )|e1]"])
    assert (cleaned(text.replace(" )", ")"), input_of(blind(text)))[0] == [text]) == inside


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("a|[e1 ( the|[e2 boy)|e1] left|e2]", "a|[e1 ( the|[e2 boy )|e1] left|e2]"),
        ('a|[e1 " b " c " d"|e1]', 'a|[e1 " b " c " d "|e1]'),
        ('a|[e1 " b " c " d " e"|e1]', 'a|[e1 " b " c " d " e|e1] "'),
        ("a|[e1] ( boy)|e2]", "a|[e1] ( boy|[e2] )"),
        ("a|[e1] ( boy)|[e2]", "a|[e1] ( boy|[e2] )"),
    ],
)
def test_only_a_bracket_left_open_in_the_tags_own_mention_takes_the_tag(written, meant):
    assert cleaned(written, input_of(blind(meant)))[0] == [meant]


def test_a_zero_that_lost_its_closing_does_not_take_another_mentions():
    written = "a|[e1 ##|[e1 b oops|e1] c|e1] ."
    assert cleaned(written, input_of("a b c ."))[0] == ["a|[e1 ##|[e1] b c|e1] ."]


def test_a_word_has_no_more_zeros_than_conllu_ids_can_number():
    limits = Limits(max_mentions_per_word=2000)
    result = clean("a b" + " ##" * 1001, "answer", Format.TEXT, input_of("a b"), limits=limits)
    assert len(result.documents[0].zeros) == 999


def test_opening_tags_are_not_counted_as_mentions_of_one_word():
    text = answer(6) + " so|[e5 , far|e5]" * 3
    glued = text.replace(" .|", ".|").replace("|[e5 ,", ",|[e5")
    assert ".|e3]" in cleaned(glued, input_of(blind(text)))[0][0]
