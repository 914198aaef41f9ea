"""Whatever is scored can be viewed, analysed and exported, and they all agree with the score."""

import gzip
import io
import re
import zipfile
from dataclasses import replace
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from leaderboard.access import ORGANIZER
from leaderboard.models import Analysis, Result, Task
from leaderboard.results import analyses, recording, staleness
from leaderboard.storage import corpora, datasets, files
from leaderboard.storage.normal_form import read_checked, write_checked
from leaderboard.tables.analysed import make_now
from leaderboard.tables.board import Board
from scoring.analysis.upos import UPOS
from scoring.checking.answers import check_answer
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.limits import Limits
from scoring.metrics.evaluate import count
from scoring.settings import SCORER_VERSION
from submissions.edition import baselines, rescoring
from submissions.models import Submission
from submissions.queue import worker
from tests.cast import GOLD, answers, converted, scored
from tests.desk import Desk, zip_of
from tests.leaderboard.props import get, rows_of, view

ES = "es_demo-corefud-dev.conllu"
TXT = ES.replace(".conllu", ".txt")
CLEAN = answers()[ES]
INPUT = read_corpus(converted(GOLD[ES], blind=True), ES)
upgrade = import_module("submissions.migrations.0002_result_traits")


def reordered(data):
    return b"".join(reversed(re.split(rb"(?m)^(?=# newdoc)", data)))


def without(comment, data):
    return re.sub(rb"(?m)^# " + comment + rb".*\n", b"", data)


def nine_columns(data):
    return re.sub(rb"(?m)^([0-9]+-[0-9]+\t.*)\t.*$", rb"\1", data)


def headless(data):
    data = re.sub(rb"(?m)^# global.Entity.*", b"# global.Entity = eid", data)
    return re.sub(rb"(\(e[0-9]+(?:\[[0-9/]+\])?)-[^()|\n]*", rb"\1", data)


STRAY = CLEAN.replace(b"# text = ", b"# text = \xe9", 1)
SAVED = {
    "stray byte": (TXT, STRAY),
    "UTF-16 with CRLF": (ES, CLEAN.decode().replace("\n", "\r\n").encode("utf-16")),
    "reordered": (ES, reordered(CLEAN)),
    "no ids or header": (ES, without(rb"(newdoc|sent_id|global)", CLEAN)),
    "other ids": (ES, CLEAN.replace(b"_id = ", b"_id = x").replace(b"newdoc id = ", b"newdoc id = x")),
}
READ_SINCE_SCORER_2 = {"gzip": (f"{ES}.gz", gzip.compress(CLEAN)), "nine columns": (ES, nine_columns(CLEAN))}


def with_spanish(name, data):
    return {other: text for other, text in answers().items() if other != ES} | {name: data}


def as_scorer_1_left_it(submission):
    """Sign the result as that scorer did, and take from it what that scorer did not store."""
    result = submission.run.result
    signature = replace(recording.Signature.of(submission.phase.datasets.all()), scorer="1")
    Result.objects.filter(pk=result.pk).update(
        signed=result.signed | {"scorer": "1"}, signature=signature.digest, traits=None
    )
    result.datasets.update(restored=False, fingerprint="")
    return result


def migrate():
    for operation in upgrade.Migration.operations:
        operation.code(apps, None)


def exported(cast, dataset):
    if (response := get(cast.dev, "outputs.zip", cast.organizer)).status_code == 202:
        worker.drain()
        response = get(cast.dev, "outputs.zip", cast.organizer)
    with zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content))) as archive:
        [name] = [name for name in archive.namelist() if name.endswith(f"/{dataset}.conllu")]
        return archive.read(name)


def assert_readable(cast, result):
    assert 'class="mention' in view(cast.dev, "dataset=es_demo").text
    analyses.request([result])
    worker.drain()
    assert Analysis.objects.get(result=result).status == Analysis.Status.READY
    again = check_answer(exported(cast, "es_demo"), ES, INPUT)
    assert again.problems == ()
    counts = count(read_corpus(GOLD[ES], ES), again.corpus)
    assert counts.scores()["head"].conll == result.conll_by_dataset["es_demo"]["head"] > 0


@pytest.mark.parametrize("kind", [*SAVED, *READ_SINCE_SCORER_2])
def test_an_answer_is_stored_as_it_was_checked(cast, kind):
    name, data = (SAVED | READ_SINCE_SCORER_2)[kind]
    assert data != CLEAN
    assert_readable(cast, scored(cast.dev, cast.alice, with_spanish(name, data)).run.result)


@pytest.mark.parametrize("kind", SAVED)
def test_an_answer_that_scorer_1_stored_as_it_came_is_read_too(cast, kind):
    name, data = SAVED[kind]
    result = as_scorer_1_left_it(scored(cast.dev, cast.alice, with_spanish(name, data)))
    result.datasets.filter(dataset="es_demo").update(answer=files.put_text(data))
    Analysis.objects.create(result=result, status=Analysis.Status.FAILED)
    migrate()
    assert_readable(cast, result)


def test_a_clean_answer_is_stored_byte_for_byte():
    assert write_checked(check_answer(CLEAN, ES, INPUT).corpus, INPUT) == CLEAN


def test_the_header_that_applied_still_does_once_documents_are_in_order():
    last = CLEAN.rindex(b"eid-etype-head")
    checked = check_answer(reordered(CLEAN[:last] + b"eid-head-etype" + CLEAN[last + 14 :]), ES, INPUT).corpus
    stored = read_checked(write_checked(checked, INPUT), INPUT, any_head=False)
    heads = [[m.head for d in corpus.documents for m in d.mentions()] for corpus in (checked, stored)]
    assert heads[0] == heads[1] and stored.entity_fields == checked.entity_fields


def test_limits_lowered_since_do_not_hide_an_answer(cast, settings):
    stored = recording.stored_answers(scored(cast.dev, cast.alice).run.result)["es_demo"]
    corpora.load(stored.input)
    settings.FILE_LIMITS = Limits(max_file_bytes=10, max_mentions_per_word=1)
    assert corpora.load_answer(stored).word_count == INPUT.word_count


@pytest.mark.parametrize("is_zipped", [True, False])
def test_compressed_gold_is_stored_as_the_plain_file(cast, is_zipped):
    phase = cast.task.phases.create(slug="new", name="New", opens=cast.dev.opens)
    name, data = f"{ES}.gz", gzip.compress(GOLD[ES])
    file = zip_of({name: data}) if is_zipped else SimpleUploadedFile(name, data)
    Desk(cast.organizer).do(phase, "gold", file=file)
    dataset = phase.datasets.get()
    assert (dataset.name, dataset.file_name, files.read_text(dataset.gold)) == ("es_demo", ES, GOLD[ES])


@pytest.fixture
def headless_phase(cast):
    """Its input has other trees than gold: each word hangs from the next, and the last is the root."""
    phase = cast.task.phases.create(
        slug="new", name="New", opens=cast.dev.opens, visibility="public", gold_public=True
    )
    lines = converted(GOLD[ES], blind=True).decode().split("\n")
    for index, columns in enumerate(line.split("\t") for line in list(lines)):
        if columns[0].isdigit():
            columns[6] = str(int(columns[0]) + 1 if lines[index + 1] else 0)
            lines[index] = "\t".join(columns)
    page = Desk(cast.organizer).do(
        phase, "gold", file=zip_of({ES: headless(GOLD[ES])}), reparsed=zip_of({ES: "\n".join(lines)})
    )
    assert page.count("Write heads into gold") == 1 and "--move-heads" not in page
    return phase


@pytest.mark.parametrize("format", [Format.CONLLU, Format.TEXT, Format.JSON, Format.XML])
def test_a_perfect_answer_to_gold_without_heads_is_perfect_everywhere(cast, headless_phase, format):
    members = {ES.replace(".conllu", format.extension): converted(GOLD[ES], format)}
    submission = scored(headless_phase, cast.alice, members, track="llm", move_heads=format is Format.CONLLU)
    result = submission.run.result
    assert result.scores["head"]["conll"] == pytest.approx(100)
    for number in range(1, len(INPUT.documents) + 1):
        page = view(headless_phase, f"document={number}").text
        assert set(re.findall(r'class="mention edge ([\w-]+)"', page)) <= {"correct", "unscored"}
        assert 'class="mention edge correct"' in page
    make_now(Board.of(headless_phase, ORGANIZER))
    row = rows_of(headless_phase, "upos-mentions")["Sys"]
    assert row["NOUN"] == pytest.approx(100)
    # Gold tags its zeros PRON, and plaintext and JSON cannot tag theirs.
    assert {round(row[tag]) for tag in UPOS if tag != "PRON" and row[tag] is not None} == {100}
    for name in ("upos-mentions", "mention-types"):
        assert "Gold leaves heads unnamed in es_demo" in get(headless_phase, f"tables/{name}/").text


def test_the_upgrade_finds_the_tags_of_derived_heads_too(headless_phase):
    measured = headless_phase.datasets.get().measurable
    assert measured["with_derived_heads"]["upos_mentions"] != measured["upos_mentions"]
    headless_phase.datasets.update(measurable={})
    import_module("leaderboard.migrations.0004_zero_average").correct(apps, None)
    assert headless_phase.datasets.get().measurable == measured


def test_organizers_and_teams_are_warned_of_gold_without_heads(cast, headless_phase):
    desk = Desk(cast.organizer)
    assert "es_demo: Gold has mentions of several words that name no" in desk.read(
        headless_phase, "readiness"
    )
    assert "name no head" not in desk.read(cast.dev, "readiness")
    [verdict] = scored(headless_phase, cast.alice, {ES: GOLD[ES]}).report.verdicts
    assert "faulty-gold" in [problem.code for problem in verdict.problems]
    assert baselines.submit_rule_based(headless_phase, actor=None).move_heads
    assert not baselines.submit_rule_based(cast.dev, actor=None).move_heads


def test_the_upgrade_marks_stale_only_what_scorer_2_can_change(cast):
    phase = cast.dev
    en = "en_demo-corefud-dev.conllu"
    Task.objects.update(max_systems=20)
    phase.task.refresh_from_db()
    datasets.store_dataset(phase, en, gold=headless(GOLD[en]), public_input=converted(GOLD[en], blind=True))
    rest = {name: data for name, data in answers().items() if name != ES}
    text = converted(CLEAN, Format.TEXT)
    uploads = {
        "plain": (answers(), {}),
        "misnamed": (rest | {TXT: STRAY}, {}),
        "missing": (rest | {"logs.gz": b"x"}, {}),
        "other words": (rest | {ES: GOLD[en]}, {}),
        "derived heads": ({ES: CLEAN}, {"move_heads": True}),
        "stale: one-sided heads": (answers(), {"move_heads": True}),
        "flawless plaintext": (rest | {TXT: text}, {}),
        "stale: plaintext": (rest | {TXT: b"Sure!\n" + text}, {}),
        "stale: plaintext, no heads": ({"en_demo.txt": converted(GOLD[en], Format.TEXT)}, {}),
        "stale: JSON": (answers(format=Format.JSON), {}),
        "stale: columns": (rest | {ES: CLEAN.replace(b"\t", b" ", 1)}, {}),
        "stale: compressed": (rest, {}),
    }
    for system, (members, options) in uploads.items():
        submission = scored(phase, cast.alice, members, system=system, track="llm", partial=True, **options)
        as_scorer_1_left_it(submission)
    # The last one, as scorer 1 reported a compressed file.
    Submission.objects.filter(pk=submission.pk).update(
        report_data=replace(submission.report, ignored=(f"out/{ES.upper()}.XZ",)).to_json()
    )
    migrate()
    expected = {system for system in uploads if system.startswith("stale")}
    assert set(recording.stale_runs(phase).values_list("system__name", flat=True)) == expected
    board = Board.of(phase, ORGANIZER)
    assert {row.system.name for row in board.standings if board.is_stale(row)} == expected
    mixed = recording.stored_answers(phase.runs.get(system__name="stale: plaintext").result)
    assert [name for name, stored in mixed.items() if stored.restored] == ["es_demo"]

    started = rescoring.start(phase, actor=None)
    worker.drain()
    assert len(rescoring.preview(started)) == len(uploads)
    rescoring.apply(started, actor=None)
    assert {run.system.name for run in phase.runs.filter(result__signed__scorer="2")} == expected
    assert not recording.stale_runs(phase).exists()
    datasets.store_dataset(phase, en, gold=GOLD[en], public_input=converted(GOLD[en], blind=True))
    assert recording.stale_runs(phase).count() == len(uploads)


def test_a_new_result_has_its_traits(cast):
    members = {TXT: converted(CLEAN, Format.TEXT), "en_demo.conllu": b"%PDF-", "cs_demo.conllu.zst": b"x"}
    result = scored(cast.dev, cast.alice, members, track="llm", partial=True).run.result
    assert result.traits == ["format:text", "missing:.zst", "refused:not-text"]


def test_the_present_scorer_says_what_it_changed():
    assert list(staleness.CHANGES)[-1] == SCORER_VERSION


@pytest.mark.parametrize(
    ("traits", "scored_by", "present", "expected"),
    [
        (["format:text"], "1", "3", True),
        (["format:text"], "2", "3", False),
        (["a"], "1", "3", True),
        (["a"], "1", "2", False),
        ([], "3", "4", True),
        (None, "1", "2", True),
        (None, "2", "2", False),
        ([], "3", "2", True),
        ([], "0", "2", True),
    ],
)
def test_changes_add_up_over_versions_and_doubt_means_stale(
    monkeypatch, traits, scored_by, present, expected
):
    changes = {"1": set(), "2": {"format:text"}, "3": {"a"}, "4": {staleness.EVERY}}
    monkeypatch.setattr(staleness, "CHANGES", changes)
    assert staleness.is_affected(traits, scored_by=scored_by, present=present) is expected
