"""The commands on each row of the table of formats."""

import json
from itertools import product

import pytest

import scoring
from scoring import Format, Setting, read_corpus, read_gold, sample
from scoring.cli import baseline, check, clean, convert, prepare, score
from scoring.formats.convert import write
from scoring.inputs.file_names import find_answers
from scoring.inputs.paths import GOLD_FORMATS
from tests.scoring.random_spans import clusters_of, columns, expected_clusters, only_nested, random_texts

GOLD, ANSWER = map(only_nested, random_texts(5, across=False))


def run(command, *arguments):
    return command.main(list(map(str, arguments)))


@pytest.fixture
def gold(tmp_path):
    path = tmp_path / "dev.v4_gold_conll"
    path.write_text(columns(GOLD, "ontonotes"), "utf-8")
    return path


@pytest.fixture
def answer(tmp_path):
    path = tmp_path / "dev.conll"
    path.write_text(columns(ANSWER), "utf-8")
    return path


@pytest.mark.parametrize(("one", "other"), list(product(Format, repeat=2)))
def test_mentions_survive_any_two_formats(one, other, tmp_path):
    for seed in range(3):
        texts, _ = random_texts(seed, across=False)
        texts = only_nested(texts) if Format.LINKS in (one, other) else texts
        source, public = tmp_path / "source.conll", tmp_path / "input.conllu"
        source.write_text(columns(texts), "utf-8")
        assert run(convert, source, "--blind", "-o", public) == 0
        for step, format in enumerate((one, other, Format.CONLLU)):
            target = tmp_path / f"step{step}{format.extension}"
            assert run(convert, source, "--input", public, "--to", format, "-o", target) == 0
            source = target
        assert clusters_of(read_corpus(source.read_bytes(), "last")) == expected_clusters(texts)


@pytest.mark.parametrize(("first", "second"), list(product(GOLD_FORMATS, Format)))
def test_the_figures_do_not_depend_on_the_formats(first, second, gold, answer, tmp_path):
    expected = scoring.score(gold, answer)
    paths = tmp_path / f"gold{first.extension}", tmp_path / f"answer{second.extension}"
    for source, format, path in zip((gold, answer), (first, second), paths, strict=True):
        path.write_text(write(read_gold(source.read_bytes(), "file"), format), "utf-8")
    found = scoring.score(*paths)
    assert (found.problems, list(found.scores)) == ((), ["exact+singletons", "exact"])
    for setting, scores in expected.scores.items():
        assert 0 < scores.conll < 100
        assert (found.scores[setting].conll, *found.scores[setting].blanc) == pytest.approx(
            (scores.conll, *scores.blanc)
        )
    assert run(check, *paths) == 0


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ([], ["exact+singletons"]),
        (["-s"], ["exact+singletons"]),
        (["-x"], ["exact"]),
        (["--all"], ["exact+singletons", "exact"]),
    ],
)
def test_the_default_setting_is_the_reference_scorers(flags, settings, gold, answer, capsys):
    assert run(score, gold, answer, "--json", *flags) == 0
    assert list(json.loads(capsys.readouterr().out)["scores"]) == settings


def test_a_setting_that_needs_heads_is_refused_with_the_reason(gold, answer, capsys):
    assert run(score, gold, answer, "-a", "partial") == 1
    assert "needs the heads" in capsys.readouterr().err
    assert [p.code for p in scoring.score(gold, answer, settings=[Setting()]).problems] == ["needs-heads"]


def test_the_zero_score_is_a_dash_where_the_format_has_no_zeros(gold, answer, capsys):
    assert run(score, gold, answer, "-m", "zero") == 0
    assert "Recall: –  Precision: –  F1: –" in capsys.readouterr().out


def test_folders_pair_by_dataset_and_one_mean_has_one_set_of_rules(gold, answer, tmp_path):
    golds, answers = tmp_path / "golds", tmp_path / "answers"
    for path, folder in ((gold, golds), (answer, answers)):
        folder.mkdir()
        (folder / path.name).write_bytes(path.read_bytes())
    assert (
        scoring.score(golds, answers).scores["exact"].conll
        == scoring.score(gold, answer).scores["exact"].conll
    )
    checked = scoring.check_answer(answer.read_bytes(), answer.name, read_gold(gold.read_bytes(), gold.name))
    assert clusters_of(checked.corpus) == expected_clusters(ANSWER)
    assert run(convert, gold, "-o", golds / "dev.conllu") == 0
    text = (golds / "dev.conllu").read_text("utf-8")
    (golds / "other.conllu").write_text(text.replace("# global.Rules = CoNLL-2012\n", ""), "utf-8")
    assert [problem.code for problem in scoring.score(golds, golds).problems] == ["mixed-gold"]


@pytest.mark.parametrize("main", ["a.conllu", "a.txt", "a.json", "a.conllu.gz"])
def test_a_new_extension_yields_to_a_main_one(main):
    found = find_answers([main, "a.conll", "a.jsonl", "b.v4_auto_conll", "c_conll"], ["a", "b", "c_conll"])
    assert found.files == {"a": main, "b": "b.v4_auto_conll"}


def test_convert_says_what_is_lost(tmp_path, capsys):
    rows = [
        "1\ta\t_\t_\t_\t_\t3\t_\t_\tEntity=(e1[1/2]--1)",
        "2\tb\t_\t_\t_\t_\t3\t_\t_\t_",
        "3\tc\t_\t_\t_\t_\t0\t_\t_\tEntity=(e1[2/2]--2)",
        "3.1\t_\t_\t_\t_\t_\t_\t_\t3:nsubj\tEntity=(e1--1)",
    ]
    source = tmp_path / "a.conllu"
    source.write_text("\n".join(["# global.Entity = eid-etype-head-other", *rows, "", ""]), "utf-8")
    assert run(convert, source, "--to", "conll") == 0
    out, err = capsys.readouterr()
    assert clusters_of(read_gold(out.encode(), "a.conll")) == [{frozenset({(2, 2)})}]
    said = [line.removesuffix(" [lost-in-conversion]").rpartition(". ")[2] for line in err.splitlines()]
    assert said == [
        "Empty nodes left out: 1.",
        "Mentions left out: 1.",
        "Heads left out: 1.",
        "Mentions cut to the part with their head: 1.",
    ]
    assert run(convert, source, "--to", "conll", "--blind", "--no-zeros") == 0
    assert capsys.readouterr().err == ""


def test_convert_says_that_links_cannot_cross(tmp_path, capsys):
    source = tmp_path / "a.conll"
    source.write_text("#begin document (a); part 000\na\t(1\nb\t(2|1)\nc\t2)\n\n#end document\n", "utf-8")
    assert run(convert, source, "--to", "links") == 0
    out, err = capsys.readouterr()
    assert out == "[a b](#cluster_1) c\n"
    assert "cross an earlier one, and are left out: 1." in err


def test_clean_keeps_good_columns_and_mends_damaged_ones(gold, tmp_path, capsys):
    assert run(clean, gold, "--input", gold) == 0
    assert capsys.readouterr().out == gold.read_text("utf-8")
    lines = columns(GOLD).split("\n")
    lines.remove(next(line for line in lines[2:] if line.endswith("\t-")))
    (tmp_path / "cut.conll").write_text("\n".join(lines), "utf-8")
    assert run(check, gold, tmp_path / "cut.conll") == 1
    capsys.readouterr()
    assert run(clean, tmp_path / "cut.conll", "--input", gold) == 0
    out, err = capsys.readouterr()
    assert "[dropped-word]" in err
    mended = read_gold(out.encode(), "mended.conll")
    assert clusters_of(mended) == expected_clusters(GOLD)
    assert [len(d.sentences) for d in mended.documents] == [len(text.sentences) for text in GOLD]


def test_prepare_makes_a_phase_without_a_baseline(gold, answer, tmp_path, capsys):
    out = tmp_path / "phase"
    assert run(prepare, gold, out) == 0
    assert "[no-trees]" in capsys.readouterr().err
    folders = {"gold", "input", "input-text", "input-json", "input-conll2012"}
    assert {path.name for path in out.iterdir()} == folders
    assert not any(clusters_of(read_gold((out / "input-conll2012/dev.conll").read_bytes(), "input")))
    report = scoring.score(out / "gold/dev.conllu", answer, input=out / "input/dev.conllu")
    assert (report.problems, report.scores) == ((), scoring.score(gold, answer).scores)


def test_the_baseline_needs_trees_which_a_parser_can_add(tmp_path, capsys):
    source = tmp_path / "source.conllu"
    source.write_bytes(sample.gold_files()["en_demo-corefud-dev.conllu"])
    gold, parsed = tmp_path / "en.conll", tmp_path / "en.conllu"
    assert (
        run(convert, source, "-o", gold) == run(convert, source, "--blind", "--no-zeros", "-o", parsed) == 0
    )
    assert run(baseline, gold) == 1
    assert "needs dependency trees" in capsys.readouterr().err
    assert run(prepare, gold, tmp_path / "out", "--reparsed", parsed) == 0
    assert scoring.score(gold, tmp_path / "out/baseline/en.conllu").scores["exact"].conll > 20
