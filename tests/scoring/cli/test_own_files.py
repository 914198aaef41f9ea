"""Files as researchers have them: both sides in one, other sentences than gold's, mixed folders."""

import json

import pytest

import scoring
from scoring import Format, read_gold
from scoring.cli import check, clean, convert, explain, score, stats
from scoring.formats.convert import write

SENTENCES = [["Ann", "saw", "her", "son", "."], ["He", "waved", "at", "her", "."]]
GOLD, PREDICTED = [[[0, 0], [2, 2], [8, 8]], [[2, 3], [5, 5]]], [[[0, 0], [2, 2]], [[2, 3], [5, 5], [8, 8]]]
FIGURE = pytest.approx(scoring.score_clusters([GOLD], [PREDICTED]).conll)
FLAT = {"tokens": [*SENTENCES[0], *SENTENCES[1]]}


@pytest.fixture
def saved(tmp_path):
    def save(name, words=None, **keys):
        entries = ({"doc_key": key, **(words or {"sentences": SENTENCES}), **keys} for key in "ab")
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("".join(f"{json.dumps(entry)}\n" for entry in entries))
        return tmp_path / name

    return save


def as_conllu(path, without="no line"):
    lines = write(read_gold(path.read_bytes(), path.name), Format.CONLLU).splitlines(keepends=True)
    path.with_suffix(".conllu").write_text("".join(line for line in lines if without not in line))
    return path.with_suffix(".conllu")


def verdict(gold, answer, **options):
    report = scoring.score(gold, answer, **options)
    return report.scores["exact+singletons"].conll, {problem.code for problem in report.problems}


@pytest.mark.parametrize("without", ["no line", "newdoc", "global.Rules"])
@pytest.mark.parametrize(("gold", "answer"), [(FLAT, None), (None, FLAT)])
def test_conllu_may_have_other_sentences_than_json_gold(saved, gold, answer, without):
    answer = as_conllu(saved("answer.jsonl", answer, clusters=PREDICTED), without)
    assert verdict(saved("gold.jsonl", gold, clusters=GOLD), answer) == (FIGURE, set())


def test_conllu_answers_masked_gold_with_a_warning(saved):
    gold = saved("gold.jsonl", {"tokens": ["[WORD]"] * 10}, clusters=GOLD)
    assert verdict(gold, as_conllu(saved("answer.jsonl", clusters=PREDICTED))) == (FIGURE, {"other-words"})


@pytest.mark.parametrize(
    "both",
    [
        {"clusters": GOLD, "predicted_clusters": PREDICTED},
        {"clusters": GOLD, "pred": PREDICTED},
        {"gold_clusters": GOLD, "clusters": PREDICTED},
    ],
)
def test_convert_writes_the_prediction_unless_gold_is_asked_for(saved, both, tmp_path, capsys):
    source, key, response = str(saved("out.jsonl", **both)), tmp_path / "k.conll", tmp_path / "r.conll"
    assert convert.main([source, "-o", str(response)]) == 0
    assert "`--gold` writes the other" in capsys.readouterr().err
    assert convert.main([source, "--gold", "-o", str(key)]) == 0
    assert verdict(key, response) == (FIGURE, set())
    assert verdict(saved("gold.jsonl", clusters=GOLD), key)[0] == 100


@pytest.mark.parametrize("key", ["pred", "preds", "predicted", "output", "model_output", "sys", "response"])
def test_a_prediction_under_a_short_name_is_scored_and_not_the_gold_beside_it(saved, key):
    answer = saved("answer.jsonl", clusters=GOLD, **{key: PREDICTED})
    assert verdict(saved("gold.jsonl", clusters=GOLD), answer) == (FIGURE, {"json-shape"})


@pytest.mark.parametrize(
    ("more", "codes"),
    [({"mine": PREDICTED}, {"unread-prediction"}), ({"mine": GOLD}, set()), ({"output": "text"}, set())],
)
def test_other_clusters_under_any_name_are_pointed_out(saved, more, codes):
    answer = saved("answer.jsonl", clusters=GOLD, **more)
    assert verdict(saved("gold.jsonl", clusters=GOLD), answer) == (100, codes)


def test_clusters_of_bare_numbers_are_mentions_of_one_word(saved):
    gold = saved("gold.jsonl", clusters=[[[0, 0], [2, 2], [8, 8]], [[3, 3], [5, 5]]])
    assert verdict(gold, saved("answer.jsonl", clusters=[[0, 2, 8], [3, 5]]))[0] == 100


def test_gold_in_a_folders_second_format_is_named(saved):
    as_conllu(saved("gold/one.jsonl", clusters=GOLD))
    other = saved("gold/two.jsonl", clusters=GOLD)
    gold, answer = other.parent, saved("answers/one.jsonl", clusters=PREDICTED).parent
    reports = [scoring.score(gold, answer), scoring.compare(gold, [answer, gold])]
    for report in (*reports, scoring.stats(gold), scoring.stats(gold, [answer])):
        assert [(problem.code, problem.file) for problem in report.problems] == [("skipped-file", str(other))]


def test_one_file_serves_as_both_sides_without_a_warning(saved):
    both = saved("out.jsonl", clusters=GOLD, predicted_clusters=PREDICTED)
    assert verdict(both, both) == (FIGURE, set())


@pytest.mark.parametrize(
    ("command", "arguments", "warned"),
    [
        (score, "gold.jsonl out.conll --ends exclusive", True),
        (score, "gold.jsonl gold.jsonl --ends inclusive", False),
        (score, "gold.jsonl out.conll --move-heads", True),
        (check, "gold.jsonl out.conll --offsets characters", True),
        (explain, "gold.jsonl out.conll --ends exclusive", True),
        (clean, "out.conll --input gold.jsonl --ends exclusive", True),
        (convert, "out.conll --to text --ends exclusive", True),
        (convert, "out.conll --to text --heads-only", True),
        (convert, "out.conll --to text --gold", True),
        (stats, "gold.jsonl --ends exclusive", True),
    ],
)
def test_an_option_that_does_nothing_says_so(saved, command, arguments, warned, monkeypatch, capsys):
    monkeypatch.chdir(saved("gold.jsonl", clusters=GOLD).parent)
    assert convert.main(["gold.jsonl", "-o", "out.conll"]) == 0
    assert command.main(arguments.split()) == 0
    assert ("[ignored-option]" in "".join(capsys.readouterr())) == warned
