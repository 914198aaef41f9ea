import random
import unicodedata

import pytest

from tests.scoring.cleaning.small_inputs import ANSWER, BAKERY, KEEPER, TERMINAL, blind, cleaned, input_of

TEXT = "\n".join(ANSWER)


@pytest.mark.parametrize(
    ("right", "wrong", "code"),
    [
        ("for a week", "for week", "dropped-word"),
        ("scraped it", "carefully scraped it", "added-word"),
        ("She|[e3]", "She|[e3] herself|[e3]", "tag-on-added-word"),
        ("She|[e3]", "Woman|[e3]", "changed-word"),
        ("hired a|[e3 painter|e3]", "hired hmm a|[e3 um paintr|e3]", "changed-word"),
        ("the|[e4 boy", "the the|[e4 boy", "added-word"),
        ("the|[e4 boy", "the|[e4 the boy", "added-word"),
        ("Zoë|[e1]", "Zoë|[e1] Zoë", "added-word"),
        ("la|[e2 panadería", "la|[e2 la panadería", "added-word"),
        ("a|[e2 long", "a|[e2 a long", "added-word"),
        ("into the terminal . It", "into It", "dropped-word"),
        ("Zoë|[e1]", "Here : Anna|[e1]", "changed-word"),
        ("Zoë|[e1]", "<answer>Zoë|[e1]", "changed-word"),
        ("painter|e3] .", "painter.|e3]", "glued-words"),
        ("painter|e3] .", "paintr.|e3]", "changed-word"),
        ("painter|e3] . She", "painter|e3].She", "glued-words"),
        ("her|[e3] ,", "her|[e3],", "glued-words"),
        ("lighthouse|e1],e2]", "light house|e1],e2]", "split-word"),
        ("lleva ##", "lleva##", "glued-words"),
        ("lleva ##", "lleva hoy ##", "added-word"),
        ("sighed .", "sighed .<|im_end|>", "changed-word"),
    ],
)
def test_a_slip_in_the_words_costs_no_tag(right, wrong, code):
    lines, warnings = cleaned(TEXT.replace(right, wrong))
    assert lines == ANSWER
    assert code in warnings


@pytest.mark.parametrize("change", [str.lower, str.upper, lambda text: unicodedata.normalize("NFD", text)])
def test_case_and_accents_do_not_hide_a_document(change):
    assert cleaned(change(TEXT))[0] == ANSWER


def test_a_document_with_every_other_word_misspelt_keeps_its_tags():
    tokens = [
        token.replace(blind(token), blind(token) + "x" * (i % 2), 1) for i, token in enumerate(KEEPER.split())
    ]
    assert cleaned("\n".join([" ".join(tokens), BAKERY, TERMINAL]))[0] == ANSWER


@pytest.mark.parametrize("turns", [1, 2, 500])
@pytest.mark.parametrize("after", ["for a week .", "waved .", "lleva ##|[e1] pan", "lleva ##|[e1]"])
@pytest.mark.parametrize("length", [2, 5, 12])
def test_a_loop_with_other_tags_leaves_the_first_turn_as_it_was(turns, after, length):
    head, _, tail = TEXT.partition(after)
    phrase = " ".join((head + after).split("\n")[-1].split()[-length:])
    phrase = phrase.replace("[e", "[e7").replace("|e", "|e7").replace(",e", ",e7").removeprefix("##|[e71] ")
    assert cleaned(head + after + f" {phrase}" * turns + tail)[0] == ANSWER


def test_a_perfect_loop_does_not_drag_tags_from_a_misspelt_ending():
    damaged = KEEPER.replace("boy|e4] waved", "boi|e4] wavd") + " and the boy waved ." * 50
    assert cleaned("\n".join([damaged, BAKERY, TERMINAL]))[0] == ANSWER


def test_a_loop_that_ends_the_output_gives_no_tags_to_the_words_that_never_came():
    start = "She|[e1] left the|[e2 house|e2] ."
    rest = "He left the yard . They sold the house ."
    written = f"{start}{start.removeprefix('She|[e1]') * 40} left the|[e2"
    assert cleaned(written, input_of(f"{blind(start)} {rest}")) == (
        [f"{start} {rest}"],
        {"loop", "incomplete-document"},
    )


def test_a_loop_that_begins_with_a_zero_adds_no_zero():
    phrase = "##|[e1] pan fresco . "
    assert cleaned(TEXT.replace(phrase, phrase * 30)) == (ANSWER, {"loop"})


def test_a_repetition_that_the_input_has_is_no_loop():
    line = "They|[e1] sang " + " ".join(f"la|[e{n}] di" for n in range(2, 20))
    assert cleaned(line, input_of(blind(line))) == ([line], set())


def test_a_first_word_keeps_its_tag_before_a_skip():
    lines, _ = cleaned(TEXT.replace("abrió la|[e2 panadería|e2] . Cada ", ""))
    assert lines[1] == BAKERY.replace("la|[e2 panadería|e2]", "la panadería")


def test_a_few_words_after_a_loop_keep_their_tags():
    assert cleaned(TEXT.replace("so she", "so " * 300 + "she"))[0] == ANSWER


def test_a_dropped_sentence_does_not_take_the_tags_of_one_that_begins_alike():
    kept = "It rained all day . The keeper read a book . The|[e1 keeper|e1] fell asleep at last ."
    assert cleaned(kept.replace("The keeper read a book . ", ""), input_of(blind(kept)))[0] == [kept]


def test_a_capital_tells_which_of_two_like_words_was_dropped():
    reference = input_of("They scraped it for a week . A letter came today .")
    assert cleaned("They scraped it for A|[e1 letter|e1] came today .", reference) == (
        ["They scraped it for a week . A|[e1 letter|e1] came today ."],
        {"dropped-word"},
    )


def test_a_short_loop_at_a_cut_does_not_tag_the_next_word():
    reference = input_of("The old dog always meets her at the door of the bakery .")
    lines, _ = cleaned("The old dog always meets her|[e1] her|[e1] her|[e1]", reference)
    assert lines == ["The old dog always meets her|[e1] at the door of the bakery ."]


def test_swapped_sentences_keep_their_tags():
    sentences = [f"w{n}|[e{n}] " + " ".join(f"v{n}x{i}" for i in range(40)) + " ." for n in range(1, 5)]
    answer = " ".join(sentences)
    swapped = " ".join(sentences[i] for i in (0, 2, 1, 3))
    assert cleaned(swapped, input_of(blind(answer))) == ([answer], {"moved-text"})


def test_a_mention_that_loses_one_end_keeps_the_other_as_one_word():
    assert "The keeper|[e1] thanked" in cleaned(TEXT.replace("The|[e1 keeper|e1]", "keeper|e1]"))[0][0]


@pytest.mark.parametrize(
    ("words", "fused", "split"),
    [
        ("del=de/ADP+el/DET barrio", "del|[e1 barrio|e1]", "de el|[e1 barrio|e1]"),
        ("I'm=I/PRON+'m/AUX here", "I'm|[e1] here", "I|[e1] 'm here"),
        ("Mom's=Mom/PROPN+'s/PART car", "Mom's|[e1,e1] car", "Mom|[e1 's|e1] car"),
        ("verlo=ver/VERB+lo/PRON", "verlo|[e1] ##|[e2]", "ver ##|[e2] lo|[e1]"),
        ("del=de/_+el/_ barrio", "del|[e1 barrio|e1]", "de el|[e1 barrio|e1]"),
        ("dáselo=da/VERB+se/PRON+lo/PRON", "dáselo|[e1],[e2]", "da se|[e1] lo|[e2]"),
        ("בבית=ב/ADP+ה/DET+בית/NOUN", "בבית|[e1]", "ב ה בית|[e1]"),
    ],
)
def test_a_fused_token_gives_its_tags_to_the_likely_word(words, fused, split):
    reference = input_of(f"one two three {words} four five .")
    assert cleaned(f"one two three {fused} four five .", reference) == (
        [f"one two three {split} four five ."],
        {"fused-token"},
    )


CHINESE = "玛丽|[e1] 买 了 一|[e2 本 新 书|e2] 。 她|[e1] 非常 喜欢 它|[e2] ， 朋友|[e3] 也 想 看 。"


@pytest.mark.parametrize(
    "written",
    [
        CHINESE.replace(" ", ""),
        CHINESE.replace(" ", "").replace("非常", "非尝"),
        CHINESE.replace("玛丽", "玛 丽").replace("非常 喜欢", "非 常喜 欢"),
        CHINESE.replace("|", "｜").replace("[", "［").replace("]", "］"),
    ],
)
def test_a_script_without_spaces_is_segmented_as_the_input_is(written):
    lines, warnings = cleaned(written, input_of(blind(CHINESE)))
    assert lines == [CHINESE]
    assert warnings


def test_direction_marks_and_mirrored_brackets_do_not_hide_tags():
    answer = "נועה|[e1] קראה ספר|[e2 חדש|e2] . היא|[e1] אהבה אותו|[e2] ."
    written = "\u202b" + answer.replace("|", "\u200f|\u200e").replace("[e2] .", "]e2[ .") + "\u202c"
    assert cleaned(written, input_of(blind(answer)))[0] == [answer]


def test_a_long_damaged_document_keeps_every_tag():
    rng = random.Random(1)
    tokens = ["." if i % 15 == 14 else f"w{int(rng.paretovariate(0.4))}" for i in range(20_000)]
    tokens[::7] = [f"name{i}|[e{i % 90}]" for i in range(len(tokens[::7]))]
    damaged = []
    for token in tokens:
        slips = [[token, "hmm"], [f"x{token}"], [token] * ("|" in token)]
        damaged += rng.choice(slips) if rng.random() < 0.05 else [token]
    answer = " ".join(tokens)
    assert cleaned(" ".join(damaged), input_of(blind(answer)))[0] == [answer]
