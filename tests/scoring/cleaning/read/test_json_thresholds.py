"""Each threshold for JSON offsets and overlaps, with a case on either side of it."""

import pytest

from scoring.cleaning.read.json.budget import Allowance
from scoring.cleaning.read.json.offsets import count_skipped_zeros, report_odd_offsets
from scoring.cleaning.read.json.parts import Part, TokenSpan, _alike_ends, lines_of
from scoring.cleaning.repairs import Log
from scoring.cleaning.source import Source
from tests.scoring.cleaning.small_inputs import input_of

UNRELATED = Source(input_of("quite other words"))
WORK = Allowance("words", 10**12, "answer", 0)


def words(count, stem="w"):
    return [f"{stem}{n}" for n in range(count)]


def part(forms, spans=(), *, line=1, name=""):
    return Part(line, name, forms, [[TokenSpan(*span) for span in spans]])


def odd_warnings(*parts):
    findings = Log("answer").findings
    report_odd_offsets(parts, findings)
    return [problem.code for problem in findings.problems()]


def at_stops(count, mentions):
    return part(["."] * count + words(mentions - count), [(n, n) for n in range(mentions)])


@pytest.mark.parametrize(("one_word", "mentions", "warned"), [(0, 19, 0), (0, 20, 1), (1, 50, 0), (1, 51, 1)])
def test_ends_look_exclusive_when_under_two_percent_of_twenty_mentions_have_one_word(
    one_word, mentions, warned
):
    spans = [(n, n + (n >= one_word)) for n in range(mentions)]
    assert odd_warnings(part(words(60), spans)) == ["exclusive-offsets"] * warned


@pytest.mark.parametrize(
    ("stops", "mentions", "warned"), [(5, 19, 0), (5, 20, 1), (4, 20, 0), (6, 300, 1), (6, 301, 0)]
)
def test_a_file_looks_shifted_when_five_mentions_and_two_percent_start_at_a_stop(stops, mentions, warned):
    assert odd_warnings(at_stops(stops, mentions)) == ["shifted-offsets"] * warned


@pytest.mark.parametrize(("mentions", "warned"), [(100, 1), (101, 0)])
def test_one_document_of_many_needs_six_percent(mentions, warned):
    assert odd_warnings(at_stops(6, mentions), at_stops(0, 400)) == ["shifted-offsets"] * warned


@pytest.mark.parametrize(("stop", "length", "warned"), [(",", 2, 1), (",", 3, 0), (".", 3, 1)])
def test_three_tokens_that_start_with_a_comma_are_an_apposition(stop, length, warned):
    spans = [(0, length - 1)] * 5 + [(1, 1)] * 15
    assert odd_warnings(part([stop, "a", "b"], spans)) == ["shifted-offsets"] * warned


def after_a_zero(as_written, once_corrected, line=1):
    """An object with this many mentions that start at a stop by either count, and one that never does."""
    spans = [(2, 2)] * as_written + [(4, 4)] * once_corrected + [(6, 6)]
    return part(["a", "##", ".", "b", "c", ".", "d", "e"], spans, line=line)


def verdict(first, *others, source=UNRELATED):
    log, written = Log("answer"), first.mentions()
    count_skipped_zeros([first, *others], source, log)
    if first.mentions() != written:
        return "corrected"
    return "warned" if any(problem.line == first.line for problem in log.findings.problems()) else "left"


@pytest.mark.parametrize(
    ("own", "others", "expected"),
    [
        ((2, 0), (0, 0), "left"),
        ((3, 0), (0, 9), "warned"),
        ((7, 0), (0, 0), "warned"),
        ((8, 0), (0, 9), "corrected"),
        ((20, 1), (0, 9), "warned"),
        ((15, 5), (0, 0), "corrected"),
        ((14, 5), (0, 0), "left"),
        ((1, 0), (2, 0), "warned"),
        ((0, 0), (3, 0), "left"),
        ((0, 2), (30, 0), "corrected"),
        ((0, 3), (30, 0), "left"),
    ],
)
def test_skipped_zeros_are_judged_by_the_object_and_by_the_rest_of_the_file(own, others, expected):
    assert verdict(after_a_zero(*own), after_a_zero(*others, line=2)) == expected


@pytest.mark.parametrize(("hit", "zeros", "expected"), [(3, 5, "left"), (3, 6, "corrected")])
def test_offsets_that_hit_most_zeros_count_them(hit, zeros, expected):
    forms = ["a", "##", ".", "b", *["##"] * (zeros - 1), *words(9)]
    assert verdict(part(forms, [(2, 2)] * 8 + [(4 + n, 4 + n) for n in range(hit)])) == expected


def test_hashes_that_are_a_word_of_the_input_were_not_skipped():
    assert verdict(after_a_zero(8, 0), source=Source(input_of("a ## b"))) == "left"


def joined(earlier, later, source=UNRELATED, names=("", "")):
    parts = part(earlier, name=names[0]), part(later, name=names[1])
    return len(lines_of(parts, source, Log("answer"), WORK).line_starts) == 1


BEFORE, AFTER = words(10, "before"), words(10, "after")


@pytest.mark.parametrize(("length", "expected"), [(7, False), (8, True), (4999, True), (5000, False)])
def test_an_overlap_that_the_input_does_not_confirm_needs_eight_words(length, expected):
    assert joined(BEFORE + words(length), words(length) + AFTER) == expected


@pytest.mark.parametrize(("distance", "expected"), [(3, False), (4, True)])
@pytest.mark.parametrize("length", [1, 2, 3])
def test_a_short_overlap_needs_three_words_of_the_input_before_it(length, distance, expected):
    source, earlier = Source(input_of(" ".join(BEFORE + words(length) + AFTER))), BEFORE.copy()
    earlier[-distance] = "oops"
    assert joined(earlier + words(length), words(length) + AFTER, source) == expected


@pytest.mark.parametrize(
    ("length", "changed", "expected"),
    [
        (40, range(10, 20), True),
        (40, range(10, 21), False),
        (120, range(21), True),
        (120, range(22), False),
        (120, range(2, 24, 3), False),
        (120, [*range(3), *range(6, 24)], True),
    ],
)
def test_an_overlap_may_differ_by_a_quarter_if_three_early_words_in_a_row_agree(length, changed, expected):
    later = ["oops" if n in changed else word for n, word in enumerate(words(length))]
    assert joined(BEFORE + words(length), later + AFTER) == expected


def test_an_overlap_is_up_to_eight_tokens_longer_or_shorter_in_the_later_object():
    text = words(60)
    assert _alike_ends(BEFORE + text, text[:30] + ["oops"] * 9 + text[30:] + AFTER) == [(10, 68)]
    assert _alike_ends(BEFORE + text, text[:30] + text[39:] + AFTER) == [(10, 52)]


@pytest.mark.parametrize(("decoys", "expected"), [(7, True), (8, False)])
def test_only_eight_places_of_a_frequent_phrase_are_tried(decoys, expected):
    earlier = [word for n in range(decoys) for word in (*words(3), *words(9, f"x{n}"))]
    later = [*words(3), "oops", "w4", "w5", "oops", "w7", "w8", "oops", "w10", "w11"]
    assert joined(BEFORE + earlier + words(12), later + AFTER) == expected


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (words(4) + words(40)[5:], False),
        (words(30)[2:], False),
        (words(30)[3:], True),
        (words(40)[2:], True),
        (["oops", *words(40)[1:]], False),
    ],
    ids=["same start", "two words lost", "three words on", "goes further", "first word changed"],
)
def test_an_object_that_starts_like_the_one_before_is_a_retry(later, expected):
    assert joined(words(30), later) == expected


@pytest.mark.parametrize(
    ("documents", "names", "expected"),
    [
        ([["a"], ["b"]], ("d1", "d1"), True),
        ([["a"], ["b"]], ("d1", "d2"), False),
        ([BEFORE + words(9)], ("", ""), False),
        ([words(9) + AFTER], ("", ""), False),
    ],
)
def test_whole_documents_and_those_with_different_ids_are_not_joined(documents, names, expected):
    source = Source(input_of(*map(" ".join, documents)))
    assert joined(BEFORE + words(9), words(9) + AFTER, source, names) == expected


def test_a_long_passage_that_the_input_has_twice_is_no_overlap():
    source = Source(input_of(" ".join(BEFORE + words(9) * 2 + AFTER)))
    assert not joined(BEFORE + words(9), words(9) + AFTER, source)


@pytest.mark.parametrize(("extra", "best"), [(2, (18, 6)), (4, (10, 16))])
def test_of_two_overlaps_an_edit_weighs_as_much_as_three_more_words(extra, best):
    """The longer overlap has three edits, and is eight or ten words longer than the exact one."""
    middle = words(extra, "m")
    earlier, later = [*words(6), *middle, *words(6)], [*words(6), *middle, "x", "y", "z", *words(6)[3:]]
    assert _alike_ends(BEFORE + earlier, later)[0] == best


def test_offsets_that_would_run_past_the_end_once_corrected_are_left():
    assert verdict(part(["a", "##", ".", "b"], [(2, 2)] * 8 + [(3, 3)])) == "left"


def test_mentions_before_the_first_zero_are_no_evidence_and_are_not_counted_as_corrected():
    log, shifted = Log("answer"), part([".", "##", ".", "b"], [(0, 0)] + [(2, 2)] * 8)
    count_skipped_zeros([shifted], UNRELATED, log)
    assert [(repair.kind, repair.count) for repair in log.close()] == [("skipped-zeros", 8)]
    assert verdict(part([".", "##", ".", "b"], [(0, 0)] * 9 + [(2, 2)] * 8)) == "corrected"


def test_longer_mentions_that_start_at_a_zero_do_not_show_that_zeros_were_counted():
    forms = ["a", "##", ".", "b", "##", "##", "##", *words(9)]
    assert verdict(part(forms, [(2, 2)] * 8 + [(4, 7), (5, 7), (6, 7)])) == "corrected"


@pytest.mark.parametrize(("inner", "codes"), [((1, 3), []), ((1, 4), ["crossing-mentions"]), ((3, 4), [])])
def test_only_mentions_that_overlap_in_two_words_without_nesting_cross(inner, codes):
    log = Log("answer")
    lines_of([part(words(5), [(0, 3), inner])], UNRELATED, log, WORK)
    assert [repair.kind for repair in log.close()] == codes
