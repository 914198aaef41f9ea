from random import Random

import pytest

from scoring.analysis.empty_nodes import score_empty_nodes
from scoring.baseline import annotate
from scoring.checking.answers import check_answer
from scoring.cli.baseline import main
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.convert import write
from scoring.metrics.evaluate import count
from scoring.sample import gold_files
from tests.scoring.analysis.small_files import corpus

SHE, IT = "PronType=Prs|Person=3|Number=Sing|Gender=Fem", "PronType=Prs|Person=3|Number=Sing|Gender=Neut"
FINITE = "VerbForm=Fin|Person=3|Number=Sing"


def blind(name, zeros=False):
    return write(read_corpus(gold_files()[name], name), Format.CONLLU, blind=True, zeros=zeros)


def annotated(source, **options):
    return read_corpus(annotate(source, **options).encode(), "answer")


def chains(*sentences):
    (document,) = annotated(corpus(*sentences)).documents
    nodes = document.nodes()
    return [[" ".join(nodes[n].form for n in m.nodes) for m in e.mentions] for e in document.entities]


def zeros(*sentences):
    (document,) = annotated(corpus(*sentences), coreference=False).documents
    assert document.entities == ()
    return [(row.id, row.deps) for sentence in document.sentences for row in sentence.empty_nodes]


@pytest.mark.parametrize("name", gold_files())
def test_the_answer_passes_the_check_without_a_warning_and_finds_much_of_gold(name):
    source, gold = read_corpus(blind(name).encode(), name), read_corpus(gold_files()[name], name)
    checked = check_answer(annotate(source).encode(), name, source)
    assert checked.problems == ()
    assert count(gold, checked.corpus).scores()["head"].conll > 55
    found = score_empty_nodes(gold, checked.corpus)
    assert found.parent_f1 > 90 if found.gold else found.predicted == 0


def test_an_input_with_empty_nodes_keeps_exactly_those_and_they_are_linked():
    source = read_corpus(blind("cs_demo-corefud-dev.conllu", zeros=True).encode(), "input")
    answer = annotated(source)
    assert score_empty_nodes(source, answer).f1 == 100
    assert any(mention.is_zero for document in answer.documents for mention in document.mentions())


def test_a_finite_clause_without_a_subject_gets_a_zero_but_a_shared_or_impersonal_subject_does_not():
    assert zeros(
        f"1 Dijo VERB {FINITE} 0:root, 2 querer VERB VerbForm=Inf 1:xcomp, 3 calló VERB {FINITE} 1:conj",
        f"1 Se PRON _ 2:expl:impers, 2 vive VERB {FINITE} 0:root",
        f"1 Es AUX {FINITE} 2:cop, 2 alta ADJ _ 0:root",
    ) == [("0.1", "1:nsubj"), ("1.1", "2:nsubj")]


def test_a_language_that_rarely_drops_subjects_gets_no_zeros():
    full = f"1 She PRON {SHE} 2:nsubj, 2 runs VERB {FINITE} 0:root"
    assert zeros(*[full] * 9, f"1 Works VERB {FINITE} 0:root") == []


def test_a_surname_repeats_the_full_name():
    assert chains(
        "1 Dr. NOUN _ 0:root, 2 Ida PROPN _ 1:flat, 3 Berg PROPN _ 1:flat",
        "1 Berg PROPN _ 3:nsubj, 2 Oslo PROPN _ 3:obj, 3 left VERB _ 0:root",
    ) == [["Dr. Ida Berg", "Berg"]]


def test_a_noun_refers_back_unless_it_is_indefinite():
    a, the = (
        f"1 {d} DET Definite={kind} 2:det, 2 dog NOUN _ 0:root" for d, kind in [("a", "Ind"), ("the", "Def")]
    )
    assert chains(a, the, a) == [["a dog", "the dog"]]


def test_a_pronoun_keeps_the_gender_of_its_entity_and_avoids_its_own_clause():
    assert chains(
        "1 Ida PROPN _ 2:nsubj, 2 has VERB _ 0:root, 3 tea NOUN _ 2:obj",
        f"1 She PRON {SHE} 2:nsubj, 2 likes VERB _ 0:root, 3 it PRON {IT} 2:obj",
        f"1 It PRON {IT} 2:nsubj, 2 steams VERB _ 0:root",
    ) == [["Ida", "She"], ["tea", "it", "It"]]


def test_relative_and_reflexive_pronouns_follow_the_tree():
    assert chains(
        "1 men NOUN _ 0:root, 2 who PRON PronType=Rel 3:nsubj, 3 wash VERB _ 1:acl:relcl, "
        "4 themselves PRON PronType=Prs|Reflex=Yes 3:obj"
    ) == [["men who wash themselves", "who", "themselves"]]


def test_broken_trees_still_give_a_valid_answer():
    random = Random(0)
    for name in gold_files():
        rows = [line.split("\t") for line in blind(name).split("\n")]
        for row in rows:
            if row[0].isdigit() and random.random() < 0.4:
                row[6] = random.choice(["_", "0", "99", *"12345678"])
        source = read_corpus("\n".join(map("\t".join, rows)).encode(), name)
        assert check_answer(annotate(source).encode(), name, source).corpus is not None


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "input").mkdir()
    for name in gold_files():
        (tmp_path / "input" / name).write_bytes(blind(name).encode())
    return tmp_path / "input"


def test_the_command_annotates_a_folder_or_prints_one_file(inputs, tmp_path, capsysbinary):
    name = "he_demo-corefud-dev.conllu"
    assert main([str(inputs), "-o", str(tmp_path / "out")]) == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == list(gold_files())
    assert main([str(inputs / name)]) == 0
    assert capsysbinary.readouterr() == ((tmp_path / "out" / name).read_bytes(), b"")


def test_the_command_never_overwrites_its_input(inputs, capsys):
    assert main([str(inputs), "-o", str(inputs)]) == 1
    assert "overwrite its own source" in capsys.readouterr().err
    assert all((inputs / name).read_bytes() == blind(name).encode() for name in gold_files())


def test_several_inputs_need_a_folder(inputs, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([str(inputs)])
    assert "name a folder" in capsys.readouterr().err
