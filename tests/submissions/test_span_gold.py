"""A task whose gold is in CoNLL-2012 or JSON Lines, from its upload to the findings pack."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from leaderboard.errors import Invalid
from leaderboard.organizing import readiness
from leaderboard.organizing.exporting import export_task
from leaderboard.organizing.importing import import_task
from leaderboard.tables.catalog import TABLES
from scoring import Format, read_gold
from scoring.formats import convert
from submissions import intake
from submissions.edition import rescoring
from submissions.models import Submission
from submissions.queue import worker
from tests.cast import GOLD, client_of, scored, upload_of, zipped
from tests.desk import Desk, text_of, zip_of
from tests.leaderboard.admin.test_gold import decide, failed, held, offered
from tests.leaderboard.organizing.test_task_folder import LEAST, PHASE, snapshot
from tests.leaderboard.props import analyse, get, rows_of, view

SENTENCES = [["Nora", "flew", "a", "kite", "."], ["She", "lost", "it", "in", "Oslo", "and", "she", "wept"]]
# Written by a model. The answer splits the second "she" off, and misses "Oslo".
TRUE = [[[0, 0], [5, 5], [11, 11]], [[2, 3], [7, 7]], [[9, 9]]]
GUESSED = [[[0, 0], [5, 5]], [[11, 11]], [[2, 3], [7, 7]]]
# MUC has recall 2/3 and precision 1, B³ 11/18 and 1, and CEAF-e 1.8 / 3 both ways.
WITH_SINGLETONS = 100 * (4 / 5 + 22 / 29 + 3 / 5) / 3
# Without them: MUC as before, B³ 2/3 and 1, and CEAF-e 1.8 / 2.
WITHOUT = 100 * (4 / 5 + 4 / 5 + 9 / 10) / 3
LEFT_OUT = {"zeros", "upos-entities", "upos-mentions", "empty-nodes", "mention-types"}


def lines(clusters):
    return json.dumps({"doc_key": "tale_0", "sentences": SENTENCES, "clusters": clusters}).encode() + b"\n"


def columns(clusters):
    marks = {}
    for number, spans in enumerate(clusters):
        for first, last in spans:
            marks |= {first: f"({number})"} if first == last else {first: f"({number}", last: f"{number})"}
    rows, place = ["#begin document (tale); part 000"], 0
    for words in SENTENCES:
        rows += [f"tale 0 {n} {word} {marks.get(place + n, '-')}" for n, word in enumerate(words)] + [""]
        place += len(words)
    return "\n".join([*rows, "#end document\n"]).encode()


FILES = {"tales.v4_gold_conll": columns, "tales.jsonlines": lines}


@pytest.fixture
def desk(cast):
    return Desk(cast.organizer)


@pytest.fixture
def empty(cast):
    cast.task.tracks.update(formats=["conllu", "conll2012", "json"])
    return cast.task.phases.create(
        slug="new", name="New", opens=cast.dev.opens, visibility="public", gold_public=True
    )


def give_gold(desk, phase, name="tales.v4_gold_conll", **more):
    page = held(desk, phase, "gold", file=SimpleUploadedFile(name, FILES[name](TRUE)), **more)
    assert "primary setting becomes “exact+singletons”" in page
    decide(desk, phase, "apply")
    phase.task.refresh_from_db()
    return phase


@pytest.fixture
def phase(desk, empty):
    return give_gold(desk, empty)


@pytest.fixture
def answered(cast, phase):
    return scored(phase, cast.alice, {"tales.conll": columns(GUESSED)})


@pytest.mark.parametrize("gold", FILES)
def test_either_format_answers_either_by_the_reference_scorers_rules(cast, desk, empty, gold):
    phase = give_gold(desk, empty, gold)
    assert phase.task.primary == "exact+singletons"
    assert not readiness.check_phase(phase).has_errors
    for name, write in FILES.items():
        submission = scored(phase, cast.alice, {name: write(GUESSED)}, system=name)
        figures = {setting: found["conll"] for setting, found in submission.run.result.scores.items()}
        assert figures == pytest.approx({"exact+singletons": WITH_SINGLETONS, "exact": WITHOUT})
        page = text_of(client_of(cast.alice).get(submission.get_absolute_url()))
        assert "in both settings" in page and "rules:conll-8.01|match:exact|singletons:yes" in page


def test_every_input_is_blind_and_every_gold_scores_100(cast, phase):
    cast.task.tracks.update(formats=["conllu", "conll2012", "json", "text"])
    downloads = {download.slug: download.holds_gold for download in phase.downloads.all()}
    assert {slug for slug in downloads if downloads[slug]} == {"gold", "gold--conll2012", "gold--jsonl"}
    assert {"input--conll2012", "input--jsonl"} <= downloads.keys() and "baseline" not in downloads
    for slug, holds_gold in downloads.items():
        submission = scored(phase, cast.alice, offered(phase, slug), system=slug)
        if holds_gold:
            assert submission.run.result.scores["exact+singletons"]["conll"] == pytest.approx(100)
        else:
            assert [verdict.blind for verdict in submission.report.verdicts] == [True], slug


def test_the_front_page_and_the_systems_page_speak_of_exact_match_only(cast, phase, answered):
    analyse(phase)
    front, system = (
        text_of(client_of(None).get(f"/tasks/demo/{path}"))
        for path in ("", f"systems/{answered.run.system_id}/results/")
    )
    assert "tales" in front and f"{WITHOUT:.2f}" in system
    for page in (front, system):
        assert f"{WITH_SINGLETONS:.2f}" in page and "exact match" in page
        assert "head match" not in page.lower() and "Zero anaphors" not in page


def test_what_needs_heads_is_left_out_with_the_reason(cast, phase, answered):
    index = text_of(get(phase, "tables/"))
    assert "no heads, trees or zeros" in index and "Head match" not in index
    assert not any(f"tables/{name}/" in index for name in LEFT_OUT)
    analyse(phase)
    for name in TABLES:
        page = get(phase, f"tables/{name}/")
        assert page.status_code == 200
        assert ("no heads, trees or zeros" in text_of(page)) or name not in LEFT_OUT
    main = rows_of(phase, "main")["Sys"]
    assert main["exact"] == pytest.approx(WITHOUT) and not {"head", "partial+singletons"} & main.keys()
    assert rows_of(phase, "entities")["Sys"]["entities count"] == 3
    for path in ("?setting=head", "charts/?setting=partial", "charts/?metric=zero"):
        refused = get(phase, path)
        assert refused.status_code == 400 and "CoNLL-2012 or JSON" in text_of(refused)
    api = "/api/v1/tasks/demo/phases/new/"
    assert client_of(None).get(api).json()["settings"] == ["exact+singletons", "exact"]
    refused = client_of(None).get(f"{api}leaderboard/?setting=head")
    assert refused.status_code == 400 and "needs the heads" in refused.content.decode()
    with pytest.raises(Invalid, match="has no heads"):
        intake.submit(phase, cast.alice, upload_of(phase, move_heads=True))
    assert "Derive heads" not in text_of(get(phase, "submit/", cast.alice))
    # The task's other phases keep all six.
    assert get(cast.dev, "?setting=head").status_code == 200


def test_the_viewer_the_comparison_and_the_packs_work(cast, phase, answered):
    scored(phase, cast.bob, {"tales.jsonl": lines([*TRUE, [[3, 6], [4, 8]]])}, system="Crossing")
    for run in phase.runs.all():
        assert "Oslo" in text_of(view(phase, f"run={run.pk}"))
    analyse(phase)
    assert {get(phase, path).status_code for path in ("charts/", "compare/", "errors/", "findings/")} == {200}
    for pack in ("findings.zip", "static.zip"):
        with zipfile.ZipFile(io.BytesIO(get(phase, pack, cast.organizer).getvalue())) as archive:
            tables = {name[7:-4] for name in archive.namelist() if name.endswith(".csv")}
            assert "main" in tables and not tables & LEFT_OUT
            assert pack == "static.zip" or b"no heads, trees or zeros" in archive.read("README.txt")


def test_corrected_gold_is_rescored_also_where_no_answer_fits_any_more(cast, desk, phase, answered):
    def rescored():
        started = rescoring.start(phase, actor=cast.organizer)
        worker.drain()
        rescoring.apply(started, actor=cast.organizer)
        return rows_of(phase, "leaderboard")["Sys"]

    assert "Replaced: tales" in desk.do(phase, "gold", file=zip_of({"tales.jsonl": lines(GUESSED)}))
    assert rescored()["average"] == pytest.approx(100)
    longer = lines(TRUE).replace(b'"wept"', b'"wept", "."')
    desk.do(phase, "gold", file=zip_of({"tales.jsonl": longer}), new_words="on")
    assert rescored()["average"] == 0
    assert rows_of(phase, "signatures")["Sys"]["cite"].startswith("rules:conll-8.01")


def test_the_baseline_needs_a_parsed_input(cast, desk, phase):
    assert "needs dependency trees" in desk.refused(phase, "run-baseline")
    rows = [line.split("\t") for line in offered(phase, "input")["tales.conllu"].decode().split("\n")]
    tags = {"Nora": "PROPN", "Oslo": "PROPN", "kite": "NOUN", "She": "PRON", "she": "PRON", "it": "PRON"}
    for row in (row for row in rows if len(row) == 10):
        row[3] = tags.get(row[1], "VERB")
        row[6:8] = ("0", "root") if row[0] == "2" else ("2", "nsubj" if row[0] == "1" else "obj")
    desk.do(phase, "prepare", reparsed=zip_of({"tales.conllu": "\n".join(map("\t".join, rows))}))
    desk.do(phase, "run-baseline")
    worker.drain()
    result = Submission.objects.get(phase=phase).run.result
    assert result.scores["exact+singletons"]["conll"] > 0 and not result.heads_moved


def test_rules_are_not_mixed_and_the_primary_setting_keeps_fitting(cast, desk, phase, answered):
    conllu = next(iter(GOLD.values()))
    assert "cannot be averaged" in failed(desk, phase, "gold", file=zip_of({"more.conllu": conllu}))
    other = zip_of({"tales.conllu": conllu})
    assert "Put it into a new phase" in failed(desk, phase, "gold", file=other, new_words="on")
    assert "needs the heads of mentions" in text_of(desk.edit(cast.task, primary="head"))
    assert cast.task.primary == "exact+singletons"
    desk.edit(cast.task, primary="exact")
    assert rows_of(phase, "leaderboard")["Sys"]["average"] == pytest.approx(WITHOUT)


def test_published_results_keep_their_primary_setting(cast, desk, empty):
    cast.task.phases.filter(pk=cast.blind.pk).update(published_at=cast.dev.opens)
    assert "freeze that setting" in failed(desk, empty, "gold", file=zip_of({"tales.conll": columns(TRUE)}))


def test_gold_that_is_left_out_for_its_format_is_named(cast, desk, empty, tmp_path):
    members = {**GOLD, "tales.conll": columns(TRUE), "README.json": b"{}"}
    page = desk.do(empty, "gold", file=SimpleUploadedFile("gold.zip", zipped(members)))
    assert "tales.conll: This file is left out" in page and "README" not in page
    (tmp_path / "gold.zip").write_bytes(zipped(members))
    (tmp_path / "task.toml").write_text(LEAST + PHASE.format("test", "gold.zip"))
    warnings = []
    import_task(tmp_path, warn=warnings.append)
    assert sum("tales.conll: This file is left out" in warning for warning in warnings) == 1


def test_conllu_answers_gold_without_sentences(cast, desk, empty):
    flat = {"doc_key": "tale_0", "tokens": [*SENTENCES[0], *SENTENCES[1]], "clusters": TRUE}
    held(desk, empty, "gold", file=SimpleUploadedFile("tales.jsonl", json.dumps(flat).encode()))
    decide(desk, empty, "apply")
    empty.task.refresh_from_db()
    answer = convert.write(read_gold(lines(GUESSED), "tales.jsonl"), Format.CONLLU).encode()
    run = scored(empty, cast.alice, {"tales.conllu": answer}).run
    assert run.result.scores["exact+singletons"]["conll"] == pytest.approx(WITH_SINGLETONS)


def test_a_fault_in_gold_is_named_by_its_own_line(desk, empty):
    broken = columns(TRUE).replace(b"(1\n", b"-\n")
    assert "tales.conll, line 5:" in failed(desk, empty, "gold", file=zip_of({"tales.conll": broken}))


@pytest.mark.parametrize("name", FILES)
def test_a_download_is_searched_for_secret_gold(cast, desk, phase, name):
    cast.task.phases.filter(pk=phase.pk).update(gold_public=False)
    page = held(desk, phase, "add-download", title="Training", file=zip_of({name: FILES[name](TRUE)}))
    assert "holds the secret gold of tales" in page


@pytest.mark.parametrize("name", FILES)
def test_a_task_folder_goes_in_and_out(db, tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name](TRUE))
    (tmp_path / "task.toml").write_text(f'primary = "head"\n{LEAST}{PHASE.format("test", name)}')
    with pytest.raises(Invalid, match=r"primary.*needs the heads"):
        import_task(tmp_path)
    (tmp_path / "task.toml").write_text(LEAST + PHASE.format("test", name))
    task = import_task(tmp_path)
    assert task.primary == "exact+singletons"
    assert all({"conll2012", "json"} <= set(track.formats) for track in task.tracks.all())
    before = snapshot(task)
    export_task(task, tmp_path / "out")
    task.delete()
    assert snapshot(import_task(tmp_path / "out")) == before
