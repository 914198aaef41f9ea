import pytest

from scoring.cleaning.cleaner import clean
from scoring.formats import Format
from tests.scoring.cleaning.align.test_edges import HEAD, TAIL
from tests.scoring.cleaning.small_inputs import cleaned, input_of


@pytest.mark.parametrize(
    ("document", "answer", "expected"),
    [
        ("del=de/ADP+el/DET", "del|[e1,e1]", "de|[e1 el|e1]"),
        ("my Mom's=Mom/PROPN+'s/PART", "my|[e1 Mom's|e1]", "my|[e1 Mom 's|e1]"),
        ("! ?", "!?|[e1]", "!|[e1] ?"),
        ("lleva pan", "lleva ##_ pan", "lleva ## pan"),
        ("lleva pan", "lleva\n## pan", "lleva ## pan"),
    ],
)
def test_tags_and_zeros_are_put_on_the_likely_word(document, answer, expected):
    lines, _ = cleaned(f"{HEAD} {answer} {TAIL}", input_of(f"{HEAD} {document} {TAIL}"))
    assert lines == [f"{HEAD} {expected} {TAIL}"]


def test_a_heading_between_documents_is_no_zero():
    assert cleaned(f"{HEAD}\n## {TAIL}", input_of(HEAD, TAIL)) == ([HEAD, TAIL], {"stray-zero"})


def test_a_document_may_begin_with_the_word_of_two_hashes():
    assert cleaned(f"##|[e1] {TAIL}", input_of(f"## {TAIL}")) == ([f"##|[e1] {TAIL}"], set())


@pytest.mark.parametrize(("dropped", "zeros"), [("a b", 0), ("a b c", 1)])
def test_hashes_are_the_inputs_word_after_up_to_two_dropped_words(dropped, zeros):
    result = clean(f"{HEAD} ## {TAIL}", "answer", Format.TEXT, input_of(f"{HEAD} {dropped} ## {TAIL}"))
    assert len(result.documents[0].zeros) == zeros
