import pytest
from udapi import Document

import scoring
from tests.scoring.random_corpora import conllu, random_pair
from tests.scoring.shorthand import conllu as short


def loaded(text):
    document = Document()
    document.from_conllu_string(text)
    return document


def state(document):
    nodes = [str(node.misc) for node in document.nodes_and_empty]
    return dict(document.meta), [tree.newdoc for tree in document.trees], nodes


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("with_objects", [False, True])
def test_documents_score_as_their_files_do(tmp_path, seed, with_objects):
    paths, documents = [], []
    for name, side in zip("ga", random_pair(seed, shared_spans=0), strict=True):
        paths.append(tmp_path / f"{name}.conllu")
        paths[-1].write_bytes(conllu(side))
        documents.append(loaded(paths[-1].read_text()))
        if with_objects:
            assert documents[-1].coref_entities is not None
    expected = scoring.score(*paths).scores
    assert expected
    for pair in (documents, (paths[0], documents[1]), (documents[0], paths[1])):
        assert scoring.score(*pair).scores == expected


def test_documents_are_explained_as_their_files_are(tmp_path):
    paths = [tmp_path / "g.conllu", tmp_path / "a.conllu"]
    for path, side in zip(paths, random_pair(1, shared_spans=0), strict=True):
        path.write_bytes(conllu(side))
    expected = scoring.explain(*paths, examples=0).errors
    assert any(loss.count for loss in expected.values())
    assert scoring.explain(*(loaded(path.read_text()) for path in paths), examples=0).errors == expected


def test_entities_made_in_memory_count_and_the_document_stays_as_it_was():
    gold = loaded(short("Ann|(e1--1) saw her|(e1--1)"))
    answer = loaded("# sent_id = d1-s1\n" + short("Ann saw her").partition("d1-s1\n")[2])
    ann, _, her = answer.nodes
    ann.misc["Gloss"] = "a name"
    entity = answer.create_coref_entity()
    entity.create_mention(words=[ann])
    entity.create_mention(words=[her])
    before, misc = state(answer), ann.misc
    assert scoring.score(gold, answer).scores["head"].muc.f1 == 100
    assert state(answer) == before
    assert ann.misc is misc


def test_entities_removed_in_memory_do_not_count():
    gold, answer = (loaded(short("Ann|(e1--1) saw her|(e1--1)")) for _ in range(2))
    answer.eid_to_entity.clear()
    assert scoring.score(gold, answer).scores["head"].conll == 0


def test_a_list_of_documents_is_one_file(tmp_path):
    path = tmp_path / "gold.conllu"
    path.write_text(short("a|(e1--1) b|(e1--1) // c|(e2--1) d|(e2--1)"))
    parts = [loaded("# newdoc" + part) for part in path.read_text().split("# newdoc")[1:]]
    assert scoring.score(path, parts).scores["head"].conll == 100
    assert scoring.check(parts, parts).ok
    assert not scoring.score(path, parts[:1]).ok


def test_clusters_are_sent_to_the_right_function():
    with pytest.raises(TypeError, match="use score_clusters"):
        scoring.score([[[(0, 1)]]], [[[(0, 1)]]])
