import json

import pytest
from udapi.block.corefud.movehead import MoveHead
from udapi.core.document import Document as UdapiDocument

from scoring.corpus.model import Mention, is_empty, position
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.conllu.writer import Annotated, write_conllu
from scoring.formats.convert import write
from scoring.formats.flat import flatten
from scoring.formats.restore import restore
from scoring.sample import gold_files
from tests.scoring.cleaning.small_inputs import input_of
from tests.scoring.random_corpora import conllu, random_pair

GOLD_TEXT = """\
# newdoc id = match
# global.Entity = eid-etype-head-other
# meta::salientEntities = 7 (5*)
# sent_id = match-1
# speaker = Ana
1 Los el DET _ _ 2 det 2:det Entity=(e7-person-2
2 jugadores jugador NOUN _ _ 6 nsubj 6:nsubj Bridge=e9<e7
3-4 del _ _ _ _ _ _ _ _
3 de de ADP _ _ 5 case 5:case _
4 el el DET _ _ 5 det 5:det _
5 Real~Club club PROPN _ _ 2 nmod 2:nmod Entity=(e9-org-1)e7)
5.1 _ _ PRON _ _ _ _ 7:nsubj Entity=(e7-person-1)
6 dicen decir VERB _ _ 0 root 0:root Entity=(e8[1/2]-event-2)
7 querer querer VERB _ _ 6 ccomp 5.1:dep|6:ccomp Functor=5.1:ACT|LNumValue=5.1
8 jugar jugar VERB _ _ 7 xcomp 7:xcomp Entity=(e8[2/2]-event-2)|SpaceAfter=No

"""
GOLD_TEXT = "".join(
    line if line[0] == "#" else line.replace(" ", "\t").replace("~", " ")
    for line in GOLD_TEXT.splitlines(True)
)
GOLD = read_corpus(GOLD_TEXT.encode(), "gold.conllu")


def public_input(gold):
    return read_corpus(write(gold, Format.CONLLU, blind=True, zeros=False).encode(), "input.conllu")


def entities(corpus):
    return [{frozenset(m[:2] for m in entity.mentions) for entity in d.entities} for d in corpus.documents]


@pytest.mark.parametrize(
    ("blind", "zeros", "line"),
    [
        (False, True, "Los|[e1 jugadores de el Real_Club|[e2],e1] dicen querer ##|[e1] jugar|[e3]"),
        (False, False, "Los|[e1 jugadores de el Real_Club|[e2],e1] dicen querer jugar|[e3]"),
        (True, True, "Los jugadores de el Real_Club dicen querer ## jugar"),
        (True, False, "Los jugadores de el Real_Club dicen querer jugar"),
    ],
)
def test_plaintext_puts_zeros_after_their_parents_and_keeps_the_part_with_the_head(blind, zeros, line):
    assert write(GOLD, Format.TEXT, blind=blind, zeros=zeros) == f"{line}\n"


def test_json_offsets_are_inclusive_and_count_zeros():
    assert json.loads(write(GOLD, Format.JSON)) == [
        {
            "doc_id": "match",
            "tokens": ["Los", "jugadores", "de", "el", "Real_Club", "dicen", "querer", "##", "jugar"],
            "clusters_token_offsets": [[[0, 4], [7, 7]], [[4, 4]], [[8, 8]]],
            "clusters_text_mentions": [["Los jugadores de el Real_Club", "##"], ["Real_Club"], ["jugar"]],
        }
    ]
    (blind,) = json.loads(write(GOLD, Format.JSON, blind=True))
    assert blind["clusters_token_offsets"] is blind["clusters_text_mentions"] is None


def test_annotated_conllu_is_written_as_it_was_read():
    assert write(GOLD, Format.CONLLU) == GOLD_TEXT


def test_the_public_input_gives_nothing_away_and_keeps_the_rest():
    text = write(GOLD, Format.CONLLU, blind=True, zeros=False)
    assert not [secret for secret in ("Entity=", "Bridge", "salient", "5.1", "e7") if secret in text]
    assert "# speaker = Ana\n" in text
    assert "3-4\tdel\t" in text
    assert text.endswith("8\tjugar\tjugar\tVERB\t_\t_\t7\txcomp\t_\tSpaceAfter=No\n\n")


def test_blind_conllu_with_zeros_keeps_their_parents():
    assert "5.1\t_\t_\tPRON\t_\t_\t_\t_\t7:nsubj\t_\n" in write(GOLD, Format.CONLLU, blind=True)


def test_without_zeros_nothing_points_to_an_empty_node():
    text = write(GOLD, Format.CONLLU, zeros=False)
    assert "\t6\tccomp\t6:ccomp\tLNumValue=5.1\n" in text
    overt = {frozenset(m for m in entity if not is_empty(m[1])) for entity in entities(GOLD)[0]}
    assert entities(read_corpus(text.encode(), "overt.conllu")) == [overt]


@pytest.mark.parametrize("format", [Format.TEXT, Format.JSON])
def test_restoring_keeps_the_inputs_columns_and_finds_heads(format):
    text = restore(write(GOLD, format), "answer", format, public_input(GOLD)).conllu
    assert "1\tLos\tel\tDET\t_\t_\t2\tdet\t_\tEntity=(e1--2\n" in text
    assert "7.1\t_\t_\t_\t_\t_\t_\t_\t7:dep\tEntity=(e1--1)\n" in text
    assert "\tEntity=(e3--1)|SpaceAfter=No\n" in text


def test_restoring_on_an_annotated_reference_keeps_none_of_its_annotation():
    restored = restore(write(GOLD, Format.TEXT, blind=True, zeros=False), "answer", Format.TEXT, GOLD)
    assert not [secret for secret in ("Entity=", "Bridge", "5.1\t", "5.1:") if secret in restored.conllu]


@pytest.mark.parametrize("name", gold_files())
def test_udapi_reads_restored_files_with_unique_ids_and_the_heads_of_its_own_movehead(name):
    gold = read_corpus(gold_files()[name], name)
    document = UdapiDocument()
    document.from_conllu_string(
        restore(write(gold, Format.TEXT), name, Format.TEXT, public_input(gold)).conllu
    )
    assert len(document.coref_entities) == sum(len(d.entities) for d in gold.documents)
    heads = [mention.head for mention in document.coref_mentions]
    for mention in document.coref_mentions:
        mention.head = mention.words[0]
    MoveHead().run(document)
    assert [mention.head for mention in document.coref_mentions] == heads


def test_the_writer_keeps_every_mention_discontinuous_ones_too():
    for seed in range(200):
        gold = read_corpus(conllu(random_pair(seed)[0]), "gold.conllu")
        annotated = [
            Annotated(d, {n: r for n, r in d.nodes().items() if r.is_empty}, [e.mentions for e in d.entities])
            for d in gold.documents
        ]
        written = read_corpus(write_conllu(annotated).encode(), "written.conllu")
        assert [{frozenset(m[0] for m in e) for e in d} for d in entities(written)] == [
            {frozenset(m[0] for m in e) for e in d} for d in entities(gold)
        ], seed


def test_the_writer_leaves_out_a_mention_that_crosses_another_of_its_entity():
    (document,) = input_of("a b c d e").documents
    first, crossing, touching = (
        tuple(position(0, w) for w in words) for words in ([1, 2, 3], [2, 3, 4], [3, 4, 5])
    )
    text = write_conllu(
        [Annotated(document, {}, [[Mention(nodes, nodes[0]) for nodes in (first, crossing, touching)]])]
    )
    assert [m.nodes for m in read_corpus(text.encode(), "written").documents[0].mentions()] == [
        first,
        touching,
    ]


def expressible(flat):
    """No span twice, and no crossing within an entity."""
    spans = [span for chain in flat.entities.values() for span in chain]
    crossing = any(a < c < b < d for chain in flat.entities.values() for a, b in chain for c, d in chain)
    return len(set(spans)) == len(spans) and not crossing


@pytest.mark.parametrize("format", [Format.TEXT, Format.JSON])
def test_writing_then_restoring_keeps_every_mention_that_the_format_can_express(format):
    compared = 0
    for seed in range(300):
        # A zero under the root has no word to follow.
        data = conllu(random_pair(seed, shared_spans=0)[0]).replace(b"\t0:", b"\t1:").replace(b"|0:", b"|1:")
        gold = read_corpus(data, "gold.conllu")
        flat = [flatten(document) for document in gold.documents]
        if all(map(expressible, flat)) and b"\n0." not in data:
            restored = restore(write(gold, format), "answer", format, public_input(gold))
            assert restored.problems == (), seed
            assert [flatten(d) for d in read_corpus(restored.conllu.encode(), "r").documents] == flat, seed
            compared += 1
    assert compared > 50
