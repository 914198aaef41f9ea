"""Files and options beside the usual path, which must give the right figure or say why not."""

import json
import re
from pathlib import Path

import pytest

import scoring
from scoring import Format, check_answer, count, read_corpus
from scoring.analysis import analyse
from scoring.cli import baseline, clean, convert, prepare, score
from scoring.formats.convert import write
from scoring.metrics.evaluate import for_counting
from tests.scoring.shorthand import chains, conllu

KITE = """# newdoc id = d1
# global.Entity = eid-etype-head-other
# sent_id = s1
1	Nora	_	PROPN	_	_	2	nsubj	_	Entity=(e1--1)
2	flew	_	VERB	_	_	0	root	_	_
3	a	_	DET	_	_	4	det	_	Entity=(e2--2
4	kite	_	NOUN	_	_	2	obj	_	Entity=e2)

# sent_id = s2
1	She	_	PRON	_	_	2	nsubj	_	Entity=(e1--1)
2-3	lostit	_	_	_	_	_	_	_	_
2	lost	_	VERB	_	_	0	root	_	_
3	it	_	PRON	_	_	2	obj	_	Entity=(e2--1)

"""
PERFECT = "Nora|[e1] flew a|[e2 kite|e2] She|[e1] lost it|[e2]\n"
HEADLESS = re.sub(r"--\d", "", KITE).replace("eid-etype-head-other", "GRP")
FAULTY_GOLD = [HEADLESS, *(KITE.replace("e2--2", f"e2--{head}") for head in ("", "0", "4", "x"))]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def scored(gold, answer, name="answer.conllu", **options):
    return scoring.score(save("gold.conllu", gold), save(name, answer), **options)


def codes(report):
    return [problem.code for problem in report.problems]


@pytest.mark.parametrize("gold", FAULTY_GOLD)
def test_heads_that_gold_lacks_are_derived_wherever_the_answers_are(gold):
    as_json = write(read_corpus(KITE.encode(), "gold"), Format.JSON)
    for report in (
        scored(gold, PERFECT, "answer.txt"),
        scored(gold, as_json, "answer.json"),
        scored(gold, gold, move_heads=True),
        scored(gold, KITE, move_heads=True),
    ):
        assert {scores.conll for scores in report.scores.values()} == {100}
        [warning] = report.problems
        assert (warning.code, "are derived" in warning.message) == ("faulty-gold", True)


@pytest.mark.parametrize("gold", FAULTY_GOLD)
def test_otherwise_the_first_word_is_golds_head_with_a_warning(gold):
    report = scored(gold, KITE)
    assert report.scores == scored(KITE.replace("e2--2", "e2--1"), KITE).scores
    assert report.scores["head"].conll < 100
    assert "--move-heads" in report.problems[-1].message


def test_a_valid_head_in_gold_stays_even_against_the_tree():
    assert scored(KITE.replace("e2--2", "e2--1"), PERFECT, "answer.txt").scores["head"].conll < 100


def test_one_gold_in_memory_serves_both_kinds_of_answer_and_each_input():
    whole = read_corpus(HEADLESS.encode(), "gold")
    gold = for_counting(whole)
    reparsed = KITE.replace("4\tdet", "2\tobj").replace("2\tobj\t_\tEntity=e2)", "3\tdep\t_\tEntity=e2)")
    answers = [
        check_answer(PERFECT.encode(), "a.txt", whole),
        check_answer(HEADLESS.encode(), "a.conllu", whole),
        check_answer(PERFECT.encode(), "a.txt", read_corpus(reparsed.encode(), "input")),
    ]
    assert [answer.heads_derived for answer in answers] == [True, False, True]
    assert [count(gold, answer.corpus).scores()["head"].conll for answer in answers * 2] == [100] * 6
    assert analyse(whole, answers[0].corpus) == analyse(read_corpus(KITE.encode(), "gold"), answers[0].corpus)


def test_converting_keeps_a_missing_head_missing():
    with_zero = HEADLESS.replace("2-3\t", "1.1\t_\t_\t_\t_\t_\t_\t_\t2:obl\t_\n2-3\t")
    gold = write(read_corpus(with_zero.encode(), "gold"), Format.CONLLU, zeros=False)
    assert scored(gold, PERFECT, "answer.txt").scores["head"].conll == 100


def test_a_misleading_extension_does_not_let_golds_enhanced_relations_choose_heads():
    # Both words hang outside the mention, and only gold's DEPS puts the first below the second.
    gold = KITE.replace("4\tdet\t_", "2\tdet\t4:det")
    assert scored(gold, PERFECT, "answer.conllu").scores == scored(gold, PERFECT, "answer.txt").scores


def test_deriving_heads_without_trees_is_warned_of():
    gold = re.sub(r"\t\d(\t[a-z]+\t_\t)", r"\t_\1", KITE)
    assert codes(scored(gold, gold, move_heads=True)) == codes(scored(gold, PERFECT, "a.txt")) == ["no-trees"]


@pytest.mark.parametrize("line", ["2-3\tlostit\t_\t_\t_\t_\t_\t_\t_", "2\tflew\t_\tVERB\t_\t_\t0\troot\t_"])
def test_an_absent_tenth_column_reads_as_an_empty_one(line):
    nine = KITE.replace(f"{line}\t_", line)
    assert nine != KITE
    assert read_corpus(nine.encode(), "file") == read_corpus(KITE.encode(), "file")
    assert scored(KITE, nine) == scored(KITE, KITE)


@pytest.mark.parametrize(
    "answer",
    [
        KITE.replace("kite\t_\t", "kite\t"),
        KITE.replace("flew\t_\t", "flew\t"),
        KITE.replace("obj\t_\tEntity=e2)", "obj\tEntity=e2)"),
        KITE.removesuffix("\tEntity=(e2--1)\n\n"),
        KITE.removesuffix("\tEntity=(e2--1)\n\n") + "\n",
    ],
)
def test_another_absent_column_or_a_cut_is_refused(answer):
    assert codes(scored(KITE, answer)) == ["columns"]


def sentences(letters):
    return conllu(" / ".join(map(chains, letters.split())))


@pytest.mark.parametrize(
    ("letters", "warned"),
    [
        ("ABC DEF ABA CDE", True),
        ("AB AC AB CD E AAB CDE", True),
        ("ABC DEF ABD CE", False),
        ("ABC DEF FABCDE", False),
        ("A ABCDE AB", False),
        ("ABCD ABCD ABCD", False),
    ],
)
def test_ids_that_start_again_are_warned_of_in_every_format(letters, warned):
    gold = sentences(letters)
    for format in Format:
        report = scored(gold, write(read_corpus(gold.encode(), "gold"), format), f"answer{format.extension}")
        assert (report.scores["head"].conll, codes(report)) == (100, ["restarted-ids"] * warned)


@pytest.mark.parametrize(
    ("command", "arguments", "code"),
    [
        (score, "gold/aa.conllu run/aa.conllu -x -a partial", "ignored-option"),
        (score, "gold/aa.conllu run/aa.conllu --all -s", "ignored-option"),
        (score, "gold/aa.conllu run/aa.conllu -x -a exact -s", None),
        (prepare, "gold out --seed 3", "ignored-option"),
        (prepare, "gold out --seed 3 --max-words 99", None),
        (convert, "run/aa.conllu --to text --input gold", "ignored-option"),
        (convert, "run --to json -o out", "skipped-file"),
        (convert, "run --to json -o out --input gold", None),
        (clean, "run --input gold -o out", "skipped-file"),
        (baseline, "zeros.conllu --zeros-only", "annotated-input"),
    ],
)
def test_an_option_without_effect_or_a_file_left_out_is_named(capsys, command, arguments, code):
    for name in ("gold/aa.conllu", "gold/bb.conllu", "run/aa.conllu"):
        save(name, KITE)
    save("run/bb.txt", PERFECT)
    save("zeros.conllu", conllu("left 1:nsubj"))
    assert command.main(arguments.split()) == 0
    said = re.findall(r"\[([a-z-]+)\]$", capsys.readouterr().err, re.M)
    assert [each for each in said if each != "lost-in-conversion"] == ([code] if code else [])


@pytest.fixture
def datasets():
    for folder in ("gold", "run"):
        save(f"{folder}/overt.conllu", KITE)
        save(f"{folder}/zeros.conllu", conllu("Ann|(e1--1) came / left 1:nsubj|(e1--1)"))


def test_a_dataset_without_zero_anaphors_gets_a_dash_and_stays_out_of_their_mean(datasets, capsys):
    score.main(["gold", "run", "--jobs", "1"])
    out = capsys.readouterr().out
    assert re.search(r"Zero-anaphor F1 +head\novert +–\nzeros +100.00\nmean +100.00\n", out)
    assert "zero\nRecall: 100.00  Precision: 100.00  F1: 100.00" in out
    score.main(["gold", "run", "--jobs", "1", "--json"])
    report = json.loads(capsys.readouterr().out)
    assert report["without_zero_anaphors"] == ["overt"]
    assert report["datasets"]["overt"]["scores"]["head"]["zero"]["f1"] == 0


def test_gold_decides_whether_a_missing_dataset_counts_in_that_mean(datasets):
    Path("run/overt.conllu").unlink()
    assert scoring.score("gold", "run").scores["head"].zero.f1 == 100
    save("gold/more.conllu", Path("gold/zeros.conllu").read_text("utf-8"))
    assert scoring.score("gold", "run").scores["head"].zero.f1 == 50


def test_a_mean_over_no_dataset_is_a_dash_but_one_file_keeps_the_official_lines(datasets, capsys):
    Path("gold/zeros.conllu").unlink()
    score.main(["gold", "run", "-m", "zero"])
    assert capsys.readouterr().out.endswith("zero\nRecall: –  Precision: –  F1: –\n")
    score.main(["gold/overt.conllu", "run/overt.conllu", "-m", "zero"])
    assert capsys.readouterr().out == "zero\nRecall: 0.00  Precision: 0.00  F1: 0.00\n"


@pytest.mark.parametrize(
    ("clusters", "figure", "warned"),
    [
        ([[[0, 0], [2, 2]]], 100, False),
        ([[[0, 1], [2, 3]]], 0, True),
        ([[[1, 1], [3, 3]]], 0, True),
        ([], 0, False),
    ],
)
def test_a_few_offsets_that_match_nothing_are_doubted(clusters, figure, warned):
    document = {"doc_key": "d", "sentences": [["Nora", "flew", "her", "red", "kite"]]}
    gold = save("gold.jsonl", json.dumps(document | {"clusters": [[[0, 0], [2, 2]]]}))
    report = scoring.score(gold, save("answer.jsonl", json.dumps(document | {"clusters": clusters})))
    assert report.scores["exact"].conll == figure
    assert ("nothing-matches" in codes(report)) == warned
