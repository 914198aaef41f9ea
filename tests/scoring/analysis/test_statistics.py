import json

import pytest
import udapi
from udapi.block.corefud.stats import Stats

from scoring.analysis import Analysis, analyse
from scoring.analysis.statistics import HEAD_TAGS, Statistics, corpus_statistics
from scoring.formats.conllu.reader import read_corpus
from scoring.sample import degrade, gold_files
from tests.scoring.analysis.small_files import conllu, corpus

AWKWARD = conllu(
    "1 a NOUN _ 4:nsubj (e1[1/2]--1), 1.1 _ _ _ 4:obj (e2--1), 2 b X _ 4:obj (e1[2/2]--1), "
    "3 c SYM _ 4:obl (e2--1, 3.1 _ PRON _ 3:nmod e2), 4 d VERB _ 0:root (e3--1)",
    "1 a DET _ 2:det (e1--2, 2 b NOUN _ 0:root, 2.1 _ VERB _ 0:root, 3 c ADJ _ 2.1:x, 4 d NUM _ 2:nummod, "
    "5 e ADV _ 4:advmod, 6 f ADV _ 4:advmod e1)",
).replace("2.1\tx", "2\tx")
FILES = gold_files() | {f"degraded {n}": degrade(d, quality=0.4, seed=1) for n, d in gold_files().items()}
FILES["awkward"] = AWKWARD.encode()


def udapi_figures(data, capsys, **options):
    document = udapi.Document()
    document.from_conllu_string(data.decode())
    block = Stats(report_basics=True, **options)
    block.process_document(document)
    block.process_end()
    lines = capsys.readouterr().out.splitlines()
    return dict(tuple(cell.strip() for cell in line.split(" = ")) for line in lines)


def our_figures(statistics, entities, mentions):
    """In the names and the rounding of corefud.Stats."""
    counts = {"docs": statistics.documents, "sents": statistics.sentences, "words": statistics.words}
    counts |= {"empty": statistics.empty_nodes}
    tenths, per_1000 = {}, {}
    if entities:
        counts |= {"entities": entities.count, "longest_entity": entities.longest}
        per_1000["entities_per1k"] = statistics.per_1000_words(entities.count)
        tenths["avg_entity"] = entities.mean
        tenths |= {f"c_len_{n}" + "+" * (n == 5): entities.share(n) for n in range(1, 6)}
    if mentions:
        lengths = mentions.lengths
        counts |= {"mentions": lengths.count, "longest_mention": lengths.longest}
        per_1000["mentions_per1k"] = statistics.per_1000_words(lengths.count)
        tenths |= {"avg_mention": lengths.mean, "with_empty": mentions.percent(mentions.with_empty)}
        tenths["with_gaps"] = mentions.percent(mentions.with_gap)
        tenths["nontreelet"] = mentions.percent(mentions.non_tree)
        tenths |= {f"m_len_{n}" + "+" * (n == 5): lengths.share(n) for n in range(6)}
        tenths |= {f"head_upos={tag}": mentions.head_share(tag) for tag in HEAD_TAGS}
    formats = [(counts, ","), (tenths, ".1f"), (per_1000, ".0f")]
    return {name: format(value, spec) for figures, spec in formats for name, value in figures.items()}


@pytest.mark.parametrize("name", FILES)
def test_every_figure_equals_that_of_udapi(name, capsys):
    ours = corpus_statistics(read_corpus(FILES[name], name))
    assert our_figures(ours, ours.chains, ours.mentions) == udapi_figures(
        FILES[name], capsys, exclude_singletons=True
    )
    assert our_figures(ours, None, ours.singletons) == udapi_figures(
        FILES[name], capsys, exclude_nonsingletons=True, report_entities=False
    )
    assert our_figures(ours, ours.entities, None) == udapi_figures(
        FILES[name], capsys, report_mentions=False, report_details=False
    )


def test_the_sum_of_statistics_describes_the_concatenation():
    files = gold_files().values()
    parts = [corpus_statistics(read_corpus(data, "part")) for data in files]
    assert sum(parts, Statistics()) == corpus_statistics(read_corpus(b"".join(files), "whole"))


def test_nothing_has_shares_of_zero():
    empty = Statistics()
    assert (empty.per_1000_words(0), empty.entities.mean, empty.mentions.head_share("NOUN")) == (0, 0, 0)


def test_an_answer_with_blank_tags_and_trees_is_analysed_by_those_of_gold():
    gold = corpus(
        "1 Mr. NOUN _ 3:nsubj (e1--1, 2 Brown PROPN _ 1:flat e1), "
        "3 left VERB _ 0:root, 4 his PRON _ 3:obj (e1--1)"
    )
    blank = corpus("1 Mr. _ _ _ (e1--1, 2 Brown _ _ _ e1), 3 left _ _ _, 4 his _ _ _ (e1--1)")
    assert analyse(gold, blank) == analyse(gold, gold)


def test_an_analysis_survives_json_and_another_version_is_refused():
    data = gold_files()["es_demo-corefud-dev.conllu"]
    analysis = analyse(read_corpus(data, "gold"), read_corpus(degrade(data, quality=0.5, seed=0), "answer"))
    stored = json.loads(json.dumps(analysis.as_dict()))
    assert Analysis.from_dict(stored) == analysis
    with pytest.raises(ValueError, match="version"):
        Analysis.from_dict(stored | {"version": 0})
