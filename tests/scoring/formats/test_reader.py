"""Our reader and heads, with udapi as the oracle."""

import pytest
from udapi.block.corefud.movehead import MoveHead
from udapi.core.document import Document

from scoring import Refused, read_corpus
from scoring.corpus.heads import move_heads
from scoring.corpus.model import id_of, sentence_of
from scoring.formats.decoding import decode
from tests.scoring.random_corpora import conllu, random_pair
from tests.scoring.shorthand import MISTAKES, corpus

FILES = [conllu(side) for seed in range(60) for side in random_pair(seed, shared_spans=0.3)]
FILES += [(MISTAKES / "gold.conllu").read_bytes()]


@pytest.fixture(autouse=True)
def _no_collection(monkeypatch):
    """udapi collects garbage after every file, which takes most of the time here."""
    monkeypatch.setattr("gc.collect", lambda: 0)


def udapi_document(data):
    document = Document()
    document.from_conllu_string(data.decode())
    return document


def described_by_udapi(document):
    return [
        (e.eid, [(m.head.root.sent_id, [str(w.ord) for w in m.words], str(m.head.ord)) for m in e.mentions])
        for e in document.coref_entities
    ]


def described(corpus):
    return [
        (e.id, [(d.sentences[m.sentence].id, list(map(id_of, m.nodes)), id_of(m.head)) for m in e.mentions])
        for d in corpus.documents
        for e in d.entities
    ]


def test_entities_mentions_heads_and_their_order_are_those_of_udapi():
    for data in FILES:
        assert described(read_corpus(data, "file")) == described_by_udapi(udapi_document(data))


def test_moved_heads_are_those_of_udapi():
    compared = moved = 0
    for data in FILES:
        theirs, ours = udapi_document(data), read_corpus(data, "file")
        try:
            MoveHead(bugs="").apply_on_document(theirs)
        except IndexError:
            continue  # udapi fails on a mention of empty nodes that have only empty parents
        assert described(move_heads(ours, ours)) == described_by_udapi(theirs)
        compared += 1
        moved += described(ours) != described_by_udapi(theirs)
    assert compared > moved > 100


def test_a_cycle_in_the_tree_leaves_the_head_where_it_is():
    lines = ["1\ta\t_\t_\t_\t_\t2\t_\t_\tEntity=(e1--2", "2\tb\t_\t_\t_\t_\t1\t_\t_\tEntity=e1)"]
    cyclic = read_corpus("\n".join(lines).encode(), "file")
    assert move_heads(cyclic, cyclic).documents == cyclic.documents


def test_nodes_give_all_ten_columns_and_their_lines():
    document = read_corpus(FILES[-1], "gold").documents[0]
    nodes = document.nodes(1)
    assert [row.id for row in nodes.values()] == ["1", "2", "2.1", "3", "4", "5", "6", "7", "8"]
    assert {sentence_of(node) for node in nodes} == {1}
    assert list(nodes.values())[2].dependencies == [("3", "nsubj")]
    assert FILES[-1].split(b"\n")[document.sentences[1].line_of("2.1") - 1].startswith(b"2.1\t")


@pytest.mark.parametrize(
    ("fields", "opening"), [("head-etype-eid", "(2-x-e1"), ("etype-GRP-a-head", "(x-e1--2")]
)
def test_the_header_names_the_fields_in_any_order(fields, opening):
    lines = [
        f"# global.Entity = {fields}",
        f"1\ta{'	_' * 7}\tEntity={opening}",
        f"2\tb{'	_' * 7}\tEntity=e1)",
    ]
    assert described(read_corpus("\n".join(lines).encode(), "file")) == [("e1", [(None, ["1", "2"], "2")])]


def test_newdoc_may_lack_an_id_or_be_repeated():
    word = "1\ta" + "\t_" * 8
    text = f"# newdoc\n{word}\n\n# newdoc\n# newdoc id = b\n{word}\n\n# newdoc\n{word}\n"
    assert [document.id for document in read_corpus(text.encode(), "file").documents] == ["1", "b", "3"]


def test_a_sentence_of_thousands_of_words_is_read():
    [mention] = corpus("a|(e1--3000 " + "b " * 2998 + "c|e1)").documents[0].mentions()
    assert (len(mention.nodes), id_of(mention.head)) == (3000, "3000")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", "\r\r\n"])
def test_text_reads_the_same_however_it_was_saved(encoding, newline):
    assert decode(f"1\tžena{newline}2\t猫{newline}".encode(encoding), "file") == "1\tžena\n2\t猫\n"


def test_a_legacy_encoding_is_refused_at_its_line():
    with pytest.raises(Refused, match=r"line 2: .*0xE9.*UTF-8"):
        decode("a\ncafé\n".encode("cp1252"), "file")


def test_an_llm_output_may_have_a_few_undecodable_bytes_but_not_many():
    line = "They met in the old café by the river"
    assert decode(line.encode("cp1252"), "file", lenient=True) == line.replace("é", "\ufffd")
    with pytest.raises(Refused, match="Save the file as UTF-8"):
        decode("Они встретились у реки .".encode("cp1251"), "file", lenient=True)


def test_only_an_llm_output_may_stop_inside_a_character():
    assert decode("až".encode()[:-1], "file", lenient=True) == "a"
    with pytest.raises(Refused, match="cut off"):
        decode("až".encode()[:-1], "file")
