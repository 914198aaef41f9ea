import json

import pytest

from scoring.cleaning.cleaner import clean
from scoring.formats import Format
from scoring.formats.json_format import write_json
from scoring.problems import Refused
from tests.scoring.cleaning.small_inputs import ANSWER, INPUT, blind, cleaned, corpus_of, input_of

TEXT = write_json(clean("\n".join(ANSWER), "answer.txt", Format.TEXT, INPUT).documents)
ENTRIES = json.loads(TEXT)
SHORT = input_of("a b c . d e .")


def read(value, reference=INPUT):
    return cleaned(value if isinstance(value, str) else json.dumps(value), reference, Format.JSON)


def with_clusters(clusters):
    return [{"doc_id": "d1", "tokens": list("abc.de."), "clusters_token_offsets": clusters}]


@pytest.mark.parametrize(
    "value",
    [
        TEXT,
        json.dumps(ENTRIES, indent=2),
        "\n".join(map(json.dumps, ENTRIES)),
        [{**entry, "doc_id": "other"} for entry in ENTRIES],
        [{**entry, "clusters_text_mentions": [["nonsense"]]} for entry in ENTRIES],
    ],
    ids=["as written", "indented", "lines", "other ids", "wrong texts"],
)
def test_well_formed_json_reads_like_the_plaintext_and_has_no_warning(value):
    assert read(value) == (ANSWER, set())


def test_documents_in_another_order_are_put_back_with_a_warning():
    assert read(ENTRIES[::-1]) == (ANSWER, {"reordered-document"})


BROKEN = {
    "fenced": (f"Here you are:\n```json\n{TEXT}```\nDone.", "json-syntax"),
    "a list each": ("".join(json.dumps([entry], indent=1) for entry in ENTRIES), "json-shape"),
    "python": (repr(ENTRIES), "json-syntax"),
    "trailing commas": (TEXT.replace("]]", "],]"), "json-syntax"),
    "no last bracket": (TEXT.rstrip("]\n"), "json-syntax"),
    "a draft": (
        f"<think>{json.dumps({**ENTRIES[0], 'clusters_token_offsets': [[[1, 1]]]})}</think>{TEXT}",
        "reasoning",
    ),
    "wrapped": ({"documents": ENTRIES}, "json-shape"),
    "another key": (TEXT.replace("clusters_token_offsets", "clusters"), "json-shape"),
    "tokens as one string": ([{**e, "tokens": " ".join(e["tokens"])} for e in ENTRIES], "json-shape"),
    "changed tokens": (TEXT.replace('"painter"', '"artist"').replace('"Zoë"', '"Zoe"'), "changed-word"),
    "a lone surrogate": (TEXT.replace('"painter"', r'"paint\ud83d"'), "changed-word"),
}


@pytest.mark.parametrize("kind", BROKEN)
def test_json_as_models_write_it_is_read_with_a_warning(kind):
    value, code = BROKEN[kind]
    lines, warnings = read(value)
    assert lines == ANSWER
    assert code in warnings


def test_json_cut_off_anywhere_never_gains_a_mention_at_a_wrong_place():
    tagged = {i for i, token in enumerate(ANSWER[2].split()) if "|" in token}
    for length in range(TEXT.index('"d3"'), TEXT.rindex("}")):
        lines, warnings = read(TEXT[:length])
        assert lines[:2] == ANSWER[:2]
        assert {i for i, token in enumerate(lines[2].split()) if "|" in token} <= tagged
        assert "json-syntax" in warnings


def test_offsets_count_the_answers_own_tokens():
    entry = {
        "tokens": ["a", "hmm", "b", "##", "c", ".", "e", "."],
        "clusters_token_offsets": [[[2, 3], [6, 6]]],
    }
    assert read([entry], SHORT)[0] == ["a b|[e1 ##|e1] c . d e|[e1] ."]


def test_a_document_without_tokens_counts_the_inputs_words():
    entry = {"doc_id": "d1", "clusters_token_offsets": [[[0, 1]]]}
    assert read([entry], SHORT) == (["a|[e1 b|e1] c . d e ."], {"json-shape"})


@pytest.mark.parametrize(
    ("clusters", "line", "codes"),
    [
        (None, "a b c . d e .", {"no-clusters"}),
        ([], "a b c . d e .", set()),
        ([[["0", 1.0]]], "a|[e1 b|e1] c . d e .", set()),
        ([[[0, 0], [70, 71], None, [True, "x"], [1, 2, 3]], None], "a|[e1] b c . d e .", {"bad-offsets"}),
        ([[[5, 7], [-1, 1]]], "a b|[e1] c . d e|[e1] .", {"bad-offsets"}),
        ([[[2, 0]]], "a|[e1 b c|e1] . d e .", {"reversed-offsets"}),
        ([[0, 1]], "a|[e1 b|e1] c . d e .", {"json-shape"}),
        ([[[2, 4]]], "a b c|[e1] . d|[e1] e .", {"unclosed-mention", "unopened-mention"}),
        ([[[0, 1]], [[0, 1]]], "a|[e1 b|e1] c . d e .", {"shared-span"}),
        ([[[0, 2], [1, 3]]], "a|[e1 b|[e1 c|e1] .|e1] d e .", {"crossing-mentions"}),
    ],
)
def test_odd_clusters_keep_what_they_can(clusters, line, codes):
    assert read(with_clusters(clusters), SHORT) == ([line], codes)


def test_offsets_that_look_exclusive_give_a_warning():
    words = [f"w{n}" for n in range(60)]
    entry = {"tokens": words, "clusters_token_offsets": [[[n, n + 1] for n in range(0, 60, 3)]]}
    assert read([entry], input_of(" ".join(words)))[1] == {"exclusive-offsets"}


def test_exclusive_offsets_are_noticed_though_the_last_is_out_of_range():
    words = [f"w{n}" for n in range(60)]
    entry = {"tokens": words, "clusters_token_offsets": [[[n, n + 1]] for n in range(60)]}
    assert read([entry], input_of(" ".join(words)))[1] == {"exclusive-offsets", "bad-offsets"}


@pytest.mark.parametrize(("origin", "codes"), [(0, set()), (1, {"shifted-offsets"})])
def test_offsets_counted_from_one_give_a_warning(origin, codes):
    words = [word for n in range(20) for word in (f"w{n}", "saw", "her", ".")]
    mentions = [[n + origin, n + origin] for n in range(0, 80, 2)]
    entry = {"tokens": words, "clusters_token_offsets": [mentions]}
    assert read([entry], input_of(" ".join(words)))[1] == codes


def test_tokens_by_sentence_are_counted_through_the_document():
    entry = {"tokens": [list("abc."), list("de.")], "clusters_token_offsets": [[[0, 0], [4, 5]]]}
    assert read([entry], SHORT) == (["a|[e1] b c . d|[e1 e|e1] ."], {"json-shape"})


def test_mentions_given_only_as_text_are_said_to_be_unread():
    entries = [{**ENTRIES[0], "clusters_token_offsets": []}, *ENTRIES[1:]]
    (problem,) = clean(json.dumps(entries), "answer.json", Format.JSON, INPUT).problems
    assert problem.code == "no-clusters"
    assert "only `clusters_text_mentions`, which is not read" in problem.message


def test_ids_tell_documents_with_the_same_words_apart():
    entries = [{**with_clusters([[[n, n]]])[0], "doc_id": f"d{n}"} for n in (2, 1)]
    assert read(entries, input_of(*[blind("a b c . d e .")] * 2))[0] == [
        "a b|[e1] c . d e .",
        "a b c|[e1] . d e .",
    ]


def test_a_quote_that_is_not_escaped_is_still_a_token():
    text = '[{"tokens": ["he", "said", """, "no", """, 10, "a b"],'
    text += ' "clusters_token_offsets": [[[3, 3], [6, 6]]]}]'
    reference = corpus_of([[["he", "said", '"', "no", '"', "10", "a b"]]])
    assert read(text, reference) == (['he said " no|[e1] " 10 a_b|[e1]'], {"json-syntax"})


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("[]", "not-documents"),
        ('{"answer": 42}', "not-documents"),
        ("not JSON", "not-documents"),
        ("[" * 30 + "]" * 30, "json-too-deep"),
        ("[" * 100_000, "json-too-deep"),
        ('oops {"tokens": ' + "[" * 30, "json-too-deep"),
        ('[{"tokens": ["quite", "other", "words"]}]', "no-document"),
    ],
    ids=lambda value: value[:20],
)
def test_json_with_no_document_is_refused(text, code):
    with pytest.raises(Refused) as refused:
        read(text)
    assert [problem.code for problem in refused.value.problems] == [code]
