from collections import Counter

import pytest
import udapi

from scoring.checking.answers import check_answer
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.convert import write
from scoring.inputs.file_names import dataset_name
from scoring.metrics.evaluate import count
from scoring.sample import degrade, garble, gold_files

GOLD = {dataset_name(name): data for name, data in gold_files().items()}


def checked(dataset, answer, name="answer.conllu"):
    blind = write(read_corpus(GOLD[dataset], "gold"), Format.CONLLU, blind=True, zeros=False)
    return check_answer(answer, name, read_corpus(blind.encode(), "input"))


def score(dataset, answer, name="answer.conllu", setting="head"):
    gold = read_corpus(GOLD[dataset], "gold")
    return count(gold, checked(dataset, answer, name).corpus).scores()[setting].conll


def test_the_corpus_has_four_languages_and_zeros_in_two():
    zeros = {
        name: any(m.is_zero for d in read_corpus(data, name).documents for m in d.mentions())
        for name, data in GOLD.items()
    }
    assert zeros == {"cs_demo": True, "en_demo": False, "es_demo": True, "he_demo": False}


@pytest.mark.parametrize("dataset", GOLD)
def test_gold_reads_cleanly_and_its_trees_spell_its_text(dataset):
    assert checked(dataset, GOLD[dataset]).problems == ()
    document = udapi.Document()
    document.from_conllu_string(GOLD[dataset].decode())
    for tree in document.trees:
        assert [word.deprel for word in tree.children] == ["root"]
        assert tree.compute_text() == tree.text


@pytest.mark.parametrize("dataset", GOLD)
def test_full_quality_is_gold(dataset):
    assert score(
        dataset, degrade(GOLD[dataset], quality=1, seed=1), setting="exact+singletons"
    ) == pytest.approx(100)


@pytest.mark.parametrize("dataset", GOLD)
def test_a_degraded_answer_is_valid_and_depends_on_the_seed_alone(dataset):
    answers = [degrade(GOLD[dataset], quality=seed / 10, seed=seed) for seed in range(8)]
    assert [checked(dataset, answer).problems for answer in answers] == [()] * 8
    assert degrade(GOLD[dataset], quality=0.3, seed=3) == answers[3]
    assert degrade(GOLD[dataset], quality=0.3, seed=4) != answers[3]


def test_the_score_falls_with_the_quality():
    means = [
        sum(score(name, degrade(data, quality=quality, seed=0)) for name, data in GOLD.items()) / len(GOLD)
        for quality in (0.9, 0.6, 0.2)
    ]
    assert 100 > means[0] > means[1] > means[2] > 10


def test_zeros_are_moved_and_lost():
    def zeros(data):
        sentences = [s for d in read_corpus(data, "file").documents for s in d.sentences]
        return Counter((s.id, row.id) for s in sentences for row in s.empty_nodes)

    before, after = zeros(GOLD["es_demo"]), zeros(degrade(GOLD["es_demo"], quality=0, seed=0))
    assert after - before
    assert after.total() < before.total()


def test_a_quality_in_percent_is_refused():
    with pytest.raises(ValueError, match="from 0 to 1"):
        degrade(GOLD["en_demo"], quality=80, seed=0)


@pytest.mark.parametrize("dataset", GOLD)
def test_garbled_text_needs_repairs_and_then_scores_the_same(dataset):
    text = write(read_corpus(GOLD[dataset], "gold"), Format.TEXT)
    garbled = garble(text, seed=1).encode()
    assert checked(dataset, garbled, "answer.txt").touched > 0
    assert score(dataset, garbled, "answer.txt") == pytest.approx(score(dataset, text.encode(), "answer.txt"))
