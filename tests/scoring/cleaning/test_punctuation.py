"""Whose tag it is in `word.|e1]`."""

import pytest

from tests.scoring.cleaning.small_inputs import blind, cleaned, input_of


def answer(inside):
    """Mentions of one word and of two before a full stop, and `inside` more that take the full stop in."""
    sentences = [f"v{n} it|[e1] . the|[e2 w{n}|e2] ." for n in range(30)]
    return " ".join(sentences + [f"a|[e3 x{n} .|e3]" for n in range(inside)])


@pytest.mark.parametrize("glue", [" .|", " ."], ids=["only tagged stops", "all stops"])
def test_an_answer_that_tags_words_before_their_punctuation_means_the_punctuation(glue):
    text = answer(6)
    assert cleaned(text.replace(glue, glue[1:]), input_of(blind(text))) == ([text], {"glued-words"})


@pytest.mark.parametrize("tags", [["e2]"], ["e2]", "[e1]"]], ids=["all closings", "all tags"])
def test_an_answer_that_always_puts_tags_last_means_the_word_and_is_warned(tags):
    text = glued = answer(0)
    for tag in tags:
        glued = glued.replace(f"|{tag} .", f".|{tag}")
    assert cleaned(glued, input_of(blind(text))) == ([text], {"glued-words", "tag-after-punctuation"})


@pytest.mark.parametrize(("closings", "one_word"), [(4, 0), (8, 8)])
def test_occasional_slips_are_no_habit(closings, one_word):
    text = answer(0)
    glued = text.replace("|e2] .", ".|e2]", closings).replace("|[e1] .", ".|[e1]", one_word)
    assert cleaned(glued, input_of(blind(text))) == ([text], {"glued-words", "tag-after-punctuation"})


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("see a|[e1 boy ( Tom).|e1]", "see a|[e1 boy ( Tom )|e1] ."),
        ("see ( a|[e1 boy).|e1]", "see ( a|[e1 boy|e1] ) ."),
        ('see the|[e1 film " Up"|e1] .', 'see the|[e1 film " Up "|e1] .'),
        ('see " the|[e1 film"|e1] .', 'see " the|[e1 film|e1] " .'),
    ],
)
def test_a_bracket_that_opens_inside_a_mention_closes_inside_it(written, meant):
    assert cleaned(written, input_of(blind(meant)))[0] == [meant]
