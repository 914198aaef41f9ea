import json
import re
from dataclasses import astuple

import pytest

from scoring.checking.answers import check_answer
from scoring.cli.prepare import main
from scoring.formats.conllu.reader import read_corpus
from scoring.metrics.evaluate import count
from scoring.preparation import cap, holds_annotation, prepare, without_empty_forms
from scoring.problems import Refused
from scoring.sample import degrade, gold_files
from tests.scoring.analysis.small_files import conllu, corpus

NAME = "es_demo-corefud-dev.conllu"
GOLD = gold_files()[NAME]


def read(text):
    return read_corpus(text.encode(), NAME)


def ids(text):
    return [document.id for document in read(text).documents]


def refusal(*arguments, **options):
    with pytest.raises(Refused) as caught:
        prepare(*arguments, **options)
    return caught.value.problems[0]


def test_a_cap_keeps_whole_documents_in_order_and_as_many_as_fit():
    whole = read(GOLD.decode())
    sizes = {document.id: document.word_count for document in whole.documents}
    choices = {tuple(ids(cap(whole, 90, seed))) for seed in range(20)}
    assert len(choices) > 3
    for chosen in choices:
        room = 90 - sum(sizes[name] for name in chosen)
        assert list(chosen) == [name for name in sizes if name in chosen]
        assert 0 <= room < min(size for name, size in sizes.items() if name not in chosen)
    assert cap(whole, whole.word_count, seed=5) == GOLD.decode()


def test_a_seed_chooses_the_same_documents_in_every_release():
    assert ids(cap(read(GOLD.decode()), 90, seed=0)) == ["es_demo-guitarra", "es_demo-cosecha"]


def test_the_entity_header_survives_the_document_that_held_it():
    header = "# global.Entity = eid-etype-head-other\n"
    first, _, rest = GOLD.decode().partition(header)
    once = read(first + "# global.Entity = eid-etype-head\n" + rest.replace(header, ""))
    capped = read(cap(once, 90, seed=0))
    assert (capped.entity_fields, capped.problems) == (("eid", "etype", "head"), ())


def test_only_the_forms_of_empty_nodes_are_dropped():
    sentence = "0.1 {} PRON _ 1:nsubj (e1--1), 1 1.5 NUM _ 0:root"
    assert without_empty_forms(corpus(sentence.format("já"))) == conllu(sentence.format("_"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (conllu("1 Entity=x NOUN _ 0:root"), False),
        (conllu("1 a NOUN _ 0:root (e1--1)"), True),
        (conllu("1 a NOUN _ 0:root (e1--1"), True),
        (conllu("1 a NOUN _ 0:root, 1.1 _ PRON _ 1:nsubj"), True),
        (conllu("1 a NOUN _ 0:root x").replace("Entity=x", "SpaceAfter=No|Bridge=e1<e2"), True),
    ],
)
def test_any_coreference_or_empty_node_is_annotation(text, expected):
    assert holds_annotation(read(text)) is expected


def test_the_prepared_files_fit_each_other():
    prepared = prepare(GOLD, NAME, max_words=120, seed=1)
    public, gold = read(prepared.input), read(prepared.gold)
    assert not holds_annotation(public)
    assert len(prepared.text.splitlines()) == len(json.loads(prepared.json)) == len(gold.documents) < 5
    assert (
        count(gold, check_answer(prepared.gold.encode(), NAME, public).corpus).scores()["head"].conll == 100
    )
    assert check_answer(prepared.baseline.encode(), NAME, public).problems == ()
    assert holds_annotation(read(prepared.baseline_zeros))
    assert "Entity=" not in prepared.baseline_zeros


def test_no_public_file_depends_on_the_gold_annotation():
    other = prepare(degrade(GOLD, quality=0.1, seed=0), NAME)
    assert other.gold != GOLD.decode()
    assert astuple(other)[1:] == astuple(prepare(GOLD, NAME))[1:]


@pytest.mark.parametrize("reparsed_words", [None, 90], ids=["all of gold", "the capped set"])
def test_a_reparsed_input_gives_the_input_its_trees_and_leaves_gold_alone(reparsed_words):
    parsed = prepare(GOLD, NAME, max_words=reparsed_words).input.replace("\tobl\t", "\tnmod\t")
    plain, prepared = (prepare(GOLD, NAME, max_words=90, reparsed=r) for r in (None, parsed.encode()))
    assert prepared.gold == plain.gold
    assert prepared.input == plain.input.replace("\tobl\t", "\tnmod\t") != plain.input


def test_a_parser_may_lose_the_comments():
    plain = prepare(GOLD, NAME)
    assert prepare(GOLD, NAME, reparsed=re.sub(r"(?m)^#.*\n", "", plain.input).encode()) == plain


def test_a_reparsed_input_with_annotation_or_other_words_is_refused_at_its_line():
    leak = refusal(GOLD, NAME, reparsed=GOLD)
    assert (leak.code, leak.line) == ("input-holds-annotation", 5)
    changed = refusal(
        GOLD, NAME, reparsed=prepare(GOLD, NAME).input.replace("\tFerrer\t", "\tFerrero\t").encode()
    )
    assert (changed.line, "Ferrero" in changed.message, "reparsed" in changed.file) == (6, True, True)


def test_gold_without_mentions_and_a_cap_below_every_document_are_refused():
    assert refusal(prepare(GOLD, NAME).input.encode(), NAME).code == "gold-without-mentions"
    assert "the shortest has" in refusal(GOLD, NAME, max_words=10).message


def test_gold_without_trees_is_prepared_with_a_warning():
    prepared = prepare(conllu("1 a NOUN _ _ (e1--1)").encode(), NAME)
    assert [problem.code for problem in prepared.problems] == ["no-trees"]


@pytest.fixture
def golds(tmp_path):
    (tmp_path / "gold").mkdir()
    for name, data in gold_files().items():
        (tmp_path / "gold" / name).write_bytes(data)
    return tmp_path / "gold"


def test_the_command_writes_six_files_a_dataset(golds, tmp_path, capsys):
    assert main([str(golds), str(tmp_path / "out"), "--max-words", "90", "--seed", "3"]) == 0
    assert len(list((tmp_path / "out").glob("*/*"))) == 6 * len(gold_files())
    expected = prepare(GOLD, NAME, max_words=90, seed=3)
    assert (tmp_path / "out/input-text/es_demo-corefud-dev.txt").read_bytes() == expected.text.encode()
    assert "es_demo" in capsys.readouterr().out


def test_the_command_writes_nothing_if_one_file_is_refused_or_would_be_overwritten(golds, tmp_path, capsys):
    assert main([str(golds), str(tmp_path), "--max-words", "90"]) == 1
    assert (golds / NAME).read_bytes() == GOLD
    (golds / "zz.conllu").write_text("not CoNLL-U\n")
    assert main([str(golds), str(tmp_path / "out")]) == 1
    assert "zz.conllu:1: error" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [golds]


def test_the_command_names_a_dataset_that_has_no_reparsed_file(golds, tmp_path, capsys):
    (tmp_path / "parsed").mkdir()
    assert main([str(golds), str(tmp_path / "out"), "--reparsed", str(tmp_path / "parsed")]) == 1
    assert "no file for cs_demo" in capsys.readouterr().err


def test_a_cap_of_no_words_is_a_wrong_call(golds, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([str(golds), str(tmp_path / "out"), "--max-words", "0"])
    assert "--max-words" in capsys.readouterr().err
