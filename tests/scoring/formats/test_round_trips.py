"""`convert` through the table of formats: whatever does not come back was reported as lost."""

import re
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from scoring import Format, read_corpus
from scoring.cli import clean, convert
from scoring.corpus.model import is_empty, sentence_of
from tests.scoring.random_corpora import conllu, random_pair


def corpus(seeds, most_empties):
    """Documents with heads, gaps, crossing entities and, if asked for, zeros."""
    docs = [doc for seed in seeds for doc in random_pair(seed, shared_spans=0, most_empties=most_empties)[0]]
    return conllu([replace(doc, id=f"n{n}") for n, doc in enumerate(docs)])


def through(formats, data, folder, capsys):
    """The corpus before and after these formats, and the reported number of each kind of loss."""
    source, public = folder / "source.conllu", folder / "input.conllu"
    source.write_bytes(data)
    assert convert.main([str(source), "--blind", "--no-zeros", "-o", str(public)]) == 0
    for step, format in enumerate([*formats, Format.CONLLU]):
        target = folder / f"step{step}{format.extension}"
        assert convert.main([str(source), "--input", str(public), "--to", format, "-o", str(target)]) == 0
        source = target
    said = Counter()
    for kind, number in re.findall(r"([A-Z][a-z]+) [^.]*: (\d+)\. \[lost-in-", capsys.readouterr().err):
        said[kind] += int(number)
    return read_corpus(data, "before"), read_corpus(source.read_bytes(), "after"), said


def words(mention):
    """Formats place and number empty nodes in their own ways, so a lone zero is known by its sentence."""
    return tuple(node for node in mention.nodes if not is_empty(node)) or sentence_of(mention.head)


def entities(corpus):
    return [
        (n, frozenset(map(words, e.mentions))) for n, d in enumerate(corpus.documents) for e in d.entities
    ]


def mentions(corpus):
    return {(n, mention) for n, entity in entities(corpus) for mention in entity}


def empty_nodes(corpus):
    return sum(len(sentence.empty_nodes) for document in corpus.documents for sentence in document.sentences)


def heads(corpus):
    return {(n, m.nodes): m.head for n, document in enumerate(corpus.documents) for m in document.mentions()}


def assert_reported(before, after, said):
    assert empty_nodes(before) - empty_nodes(after) == said["Empty"]
    assert len(mentions(before) - mentions(after)) <= said["Mentions"]
    # A mention that is read back in two sentences becomes two.
    assert len(mentions(after) - mentions(before)) <= 2 * said["Mentions"]
    # A cut mention changes its own entity, and another if it comes to have the same span as one of that.
    assert len(set(entities(before)) - set(entities(after))) <= 2 * said["Mentions"]
    old, new = heads(before), heads(after)
    assert sum(old[key] != new[key] for key in old.keys() & new.keys()) <= said["Heads"] + said["Mentions"]


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize("most_empties", [0, 2])
def test_a_format_loses_only_what_it_reports(format, most_empties, tmp_path, capsys):
    reported = Counter()
    for seed in range(12):
        before, after, said = through([format], corpus([seed], most_empties), tmp_path, capsys)
        assert_reported(before, after, said)
        reported += said
    assert bool(reported["Heads"]) != format.traits.heads
    if not most_empties:
        assert not reported["Empty"]
    elif not format.traits.zeros:
        assert reported["Empty"]


@pytest.mark.parametrize(("one", "other"), list(product(Format, repeat=2)))
def test_any_two_formats_lose_only_what_they_report(one, other, tmp_path, capsys):
    seed = 100 + len(Format) * list(Format).index(one) + list(Format).index(other)
    assert_reported(*through([one, other], corpus([seed], 2), tmp_path, capsys))


def test_stanzas_file_converts_without_an_input_and_cleans_to_itself(tmp_path, capsys):
    _, after, _ = through([Format.STANZA], corpus([1, 2], 0), tmp_path, capsys)
    chains, public = tmp_path / "step0.conllu", tmp_path / "input.conllu"
    assert convert.main([str(chains), "--to", "conllu"]) == 0
    assert set(entities(read_corpus(capsys.readouterr().out.encode(), "alone"))) == set(entities(after))
    assert clean.main([str(chains), "--input", str(public)]) == 0
    assert capsys.readouterr().out == chains.read_text("utf-8")
    chains.write_text(chains.read_text("utf-8").replace("-id", "-di", 1), "utf-8")
    assert clean.main([str(chains), "--input", str(public)]) == 1
