from dataclasses import replace

import numpy as np
import pytest

from scoring import Format, Refused, check_answer, count, read_corpus, read_gold
from scoring.corpus.spans import SpanDocument, WordSpan
from scoring.formats.convert import write
from scoring.formats.spans import corpus_of
from scoring.limits import DEFAULT_LIMITS
from scoring.metrics.counts import PARTS
from scoring.problems import Findings
from scoring.settings import Rules
from tests.scoring import naive_scorer, random_corpora
from tests.scoring.random_spans import (
    ROWS,
    clusters_of,
    columns,
    expected_clusters,
    for_naive_scorer,
    random_texts,
)


def document(*cells, name="(d); part 000", words="abcdefgh"):
    rows = "".join(f"d\t0\t{n}\t{words[n]}\t{cell}\n" for n, cell in enumerate(cells))
    return f"#begin document {name}\n{rows}\n#end document\n"


GOLD = document("(0", "0)", "(1)", "(0)")


def gold_of(text):
    return read_gold(text.encode(), "gold.conll")


def checked(text, gold=GOLD, **options):
    return check_answer(text.encode(), "answer.conll", gold_of(gold), **options)


def codes(answer):
    return [problem.code for problem in answer.problems]


@pytest.mark.parametrize("dialect", ROWS)
def test_every_dialect_gives_the_same_words_and_mentions(dialect):
    for seed in range(8):
        texts, _ = random_texts(seed)
        corpus = gold_of(columns(texts, dialect))
        assert (corpus.rules, corpus.problems) == (Rules.CONLL2012, ())
        assert clusters_of(corpus) == expected_clusters(texts)
        words = [[s.spelling.split("\t") for s in d.sentences] for d in corpus.documents]
        assert words == [text.sentences for text in texts]


@pytest.mark.parametrize("seed", range(30))
def test_counts_are_those_of_the_naive_scorer(seed):
    golds, answers = random_texts(seed)
    gold = gold_of(columns(golds))
    counts = count(gold, check_answer(columns(answers[::-1], "litbank").encode(), "a", gold).corpus)
    assert [setting.name for setting in counts.settings] == ["exact+singletons", "exact"]
    for setting, found in zip(counts.settings, counts.array, strict=True):
        for one, other, row in zip(golds, answers, found, strict=True):
            expected = naive_scorer.document_counts(for_naive_scorer(one), for_naive_scorer(other), setting)
            np.testing.assert_allclose(row, [expected[part] for part in PARTS], atol=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_against_conllu_gold_columns_score_as_conllu_with_derived_heads(seed):
    golds, answers = random_corpora.random_pair(seed, shared_spans=0)
    gold = read_corpus(random_corpora.conllu(golds), "gold.conllu")
    public = read_corpus(write(gold, Format.CONLLU, blind=True, zeros=False).encode(), "input.conllu")
    text = write(read_corpus(random_corpora.conllu(answers), "a"), Format.CONLL2012)
    answer = check_answer(text.encode(), "a.conll", public)
    headless = write(gold_of(text), Format.CONLLU).encode()
    same = check_answer(headless, "a.conllu", public, move_heads=True)
    assert answer.heads_derived
    for other in (same.corpus, check_answer(answer.restored.encode(), "a.conllu", public).corpus):
        assert count(gold, answer.corpus).array[..., :4, :].sum(axis=1) == pytest.approx(
            count(gold, other).array[..., :4, :].sum(axis=1)
        )


@pytest.mark.parametrize("seed", range(20))
def test_gold_stored_as_conllu_keeps_its_rules_and_mentions(seed):
    texts, _ = random_texts(seed)
    stored = write(gold_of(columns(texts)), Format.CONLLU)
    again = read_corpus(stored.encode(), "gold.conllu")
    assert (again.rules, again.problems) == (Rules.CONLL2012, ())
    assert clusters_of(again) == expected_clusters(texts)
    assert write(again, Format.CONLLU) == stored
    blind = read_corpus(write(again, Format.CONLLU, blind=True).encode(), "input.conllu")
    assert (blind.rules, clusters_of(blind)) == (Rules.CONLL2012, [set()] * len(texts))


def test_crossing_mentions_of_one_entity_survive_storing():
    spans = [(0, 2), (1, 3), (2, 4), (3, 3)]
    written = SpanDocument("d", [list("abcde")], {"1": [WordSpan(*span) for span in spans]})
    stored = write(corpus_of([written], Findings("g"), DEFAULT_LIMITS), Format.CONLLU)
    assert clusters_of(read_corpus(stored.encode(), "g")) == [{frozenset(spans)}]


def test_an_answer_cannot_choose_the_rules():
    text = "#begin document (d)\na\t(1\n\nb\t1)\n#end document\n"
    stored = write(gold_of(text), Format.CONLLU)
    assert "CorefSpan=e1:2" in stored
    gold = replace(read_corpus(stored.encode(), "g"), rules=Rules.COREFUD)
    assert "blind-input" in codes(check_answer(stored.encode(), "a.conllu", gold))
    assert codes(check_answer(text.encode(), "a.conll", gold)) == ["mention-across-sentences"]


@pytest.mark.parametrize(
    "saved",
    [
        GOLD.rstrip("\n").encode(),
        GOLD.replace("\n", "\r\n").encode("utf-8-sig"),
        GOLD.encode("utf-16"),
        GOLD.replace("\n", " \t\n").encode(),
        GOLD.replace("#", "# ").encode(),
        ("# made by a system\n\n" + GOLD.replace("\nd\t0\t2", "\n# a note\nd\t0\t2")).encode(),
        GOLD.replace("(0", "(e0").replace("\t0)", "\te0)").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    answer = check_answer(saved, "dev.v4_auto_conll", gold_of(GOLD))
    assert (answer.format, answer.problems) == (Format.CONLL2012, ())
    assert clusters_of(answer.corpus) == clusters_of(gold_of(GOLD))


def test_a_word_may_be_a_hash():
    corpus = gold_of("#begin document d\n# (1)\n#tag -\n#\t(1)\n#end document")
    assert corpus.documents[0].sentences[0].spelling == "#\t#tag\t#"


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (document("(0", "-", "-", "-"), "unclosed-mention", 2),
        (document("-", "0)", "-", "-"), "unopened-mention", 3),
        (document("-", "[0]", "-", "-"), "coreference-column", 3),
        (document("-", "7", "-", "-"), "coreference-column", 3),
        (document("-", "(PERSON)", "-", "-"), "coreference-column", 3),
        (document("(0\t-", "0)\t-", "-\t-", "-\t-"), "coreference-column", 2),
        (document("-", "-", "-"), "word-count", 1),
        (GOLD.removesuffix("\n#end document\n"), "cut-off", 5),
        ("d\t0\t0\ta\t-\n" + GOLD, "outside-document", 1),
        (GOLD + GOLD, "extra-document", 8),
        (document("(0" * 300, "-", "-", "-"), "too-many-mentions", 2),
        (GOLD + "\n" * 200_000, "too-large", None),
        ("\n", "empty-file", None),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 and value.strip() else "",
)
def test_what_is_not_understood_is_refused(text, code, line):
    answer = checked(text)
    assert answer.corpus is None
    assert (answer.problems[0].code, answer.problems[0].line) == (code, line)


def test_masked_words_warn_and_score():
    answer = checked(document("(0", "0)", "(1)", "(0)", words=["[WORD]"] * 4))
    assert codes(answer) == ["other-words"]
    assert count(gold_of(GOLD), answer.corpus).scores()["exact+singletons"].conll == 100


@pytest.mark.parametrize(
    ("name", "expected"),
    [("(d); part 0", []), ("d", []), ("(d);", []), ("d_0", []), ("(other); part 000", ["document-names"])],
)
def test_documents_pair_by_name_and_part_or_else_by_their_words(name, expected):
    assert codes(checked(GOLD.replace("(d); part 000", name))) == expected


def test_parts_with_the_same_words_are_not_confused():
    second = document("(0)", "(0)", "-", "-", name="(d); part 001")
    assert clusters_of(checked(second + GOLD, GOLD + second).corpus) == clusters_of(gold_of(GOLD + second))
    assert codes(checked(second, GOLD + second)) == ["missing-document"]


def test_a_repeated_span_counts_in_the_entity_whose_id_comes_first():
    answer = checked(document("(5)", "(3)", "(3)|(5)|(5)", "(3)"))
    assert sorted(codes(answer)) == ["repeated-mention", "shared-span"]
    assert clusters_of(answer.corpus) == [{frozenset({(0, 0), (2, 2)}), frozenset({(1, 1), (3, 3)})}]


def test_an_opening_is_read_before_a_closing_as_in_the_reference_scorer():
    answer = checked(document("(1", "1)|(1", "1)", "-"))
    assert codes(answer) == ["touching-mentions"]
    assert clusters_of(answer.corpus) == [{frozenset({(0, 2), (1, 1)})}]


def test_a_track_takes_columns_only_if_it_names_them():
    assert codes(checked(GOLD, formats=["conllu", "text", "json"])) == ["wrong-format"]
    assert codes(checked(GOLD, formats=["conll2012"])) == []


def test_gold_with_two_documents_of_one_name_is_refused():
    with pytest.raises(Refused, match="second document"):
        gold_of(GOLD + GOLD)


def test_plaintext_is_no_gold():
    with pytest.raises(Refused, match="found plaintext"):
        read_gold(b"Ann|[e1] left", "gold.txt")
