"""Changed words next to a long run of equal ones, so that the document is surely found by its passages."""

import pytest

from tests.scoring.cleaning.align.test_heuristics import words
from tests.scoring.cleaning.small_inputs import blind, cleaned, input_of

HEAD, TAIL = words(20, "h"), words(20, "t")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Here it is : Anna|[e1] typed {t}", "Zoë|[e1] typed {t}"),
        ("Here it is : ,|[e1] typed {t}", "Zoë typed {t}"),
        ("Here it is : Martha|[e1] typd {t}", "Marta|[e1] typed {t}"),
        ("Martha|[e1] typd {t}", "one two three four five Marta|[e1] typed {t}"),
        ("{h} the boi|[e1] wavd and the boy waved {t}", "{h} the boy|[e1] waved {t}"),
        ("{h} boi|[e1] wavd so boy waved {t}", "{h} boy|[e1] waved {t}"),
        ("{h} boi|[e1] wavd boy waved {t}", "{h} boy waved {t}"),
        ("{h} boi|[e1] and so on boy waved {t}", "{h} boy waved {t}"),
    ],
)
def test_a_changed_word_keeps_its_tag_only_where_its_place_is_clear(answer, expected):
    answer, expected = (text.format(h=HEAD, t=TAIL) for text in (answer, expected))
    assert cleaned(answer, input_of(blind(expected)))[0] == [expected]
