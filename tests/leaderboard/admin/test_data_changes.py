"""A change of data from its request to its undoing: with a job, a second organizer and an older tab."""

import gzip
import io
import tarfile
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from leaderboard import preconditions
from leaderboard.errors import Conflict
from leaderboard.models import Phase
from leaderboard.organizing import post_evaluation
from leaderboard.organizing.gold import changes, contents, effects, search, work
from leaderboard.results import recording
from leaderboard.storage import corpora, datasets, files
from scoring.formats import Format
from submissions.models import Job
from submissions.queue import leases, worker
from tests.cast import GOLD, answers, converted, zipped
from tests.desk import Desk, zip_of
from tests.leaderboard.admin.test_gold import CORRECTED, EN, ES, decide, failed, held, offered, stored
from tests.leaderboard.props import add_run


@pytest.fixture
def desk(cast):
    return Desk(cast.organizer)


def upload(phase, members):
    return changes.upload_gold(phase, ContentFile(zipped(members), "gold.zip"), actor=None)


def test_the_request_only_stores_the_file_and_the_old_gold_stays_until_the_job_ends(cast, desk):
    before = stored(cast.dev)
    url = desk.post(cast.dev, "gold", file=zip_of({ES: CORRECTED[ES]})).url
    assert "waiting for a worker" in desk.read(url) and "Refresh" in desk.client.get(url)
    assert "is being prepared" in desk.read(cast.dev) and stored(cast.dev) == before
    worker.drain()
    change = cast.dev.data_changes.get()
    assert "Replaced: es_demo." in desk.read(url) and "Refresh" not in desk.client.get(url)
    assert change.steps_done == change.steps > 1 and (change.file, change.contents) == ("", {})


def test_a_change_outlives_its_worker_and_says_so_if_it_passes_a_cap(cast, desk, settings):
    change = upload(cast.dev, {ES: CORRECTED[ES]})
    assert leases.claim("killed")
    Job.objects.update(leased_until=leases.from_now(-1))
    worker.sweep()
    worker.drain()
    change.refresh_from_db()
    assert change.status == "applied"
    before, settings.JOB_SECONDS = stored(cast.dev), 0
    assert "longer than the limit" in failed(desk, cast.dev, "gold", file=zip_of(GOLD))
    assert stored(cast.dev) == before and "failed. See why" in desk.read(cast.dev)
    decide(desk, cast.dev, "discard")
    assert "failed. See why" not in desk.read(cast.dev)


def test_a_second_organizer_waits_for_the_first_or_discards_theirs(cast, desk):
    before, first = stored(cast.dev), upload(cast.dev, {ES: CORRECTED[ES]})
    assert "under way" in desk.read(cast.dev, "gold")
    assert "under way: “Upload gold: gold.zip”" in desk.refused(cast.dev, "gold", file=zip_of(GOLD))
    prepared = work.prepare_change(first, work.in_this_process)
    assert "discarded" in decide(desk, cast.dev, "discard")
    changes.finish(first, *prepared)
    worker.drain()
    assert stored(cast.dev) == before
    assert "already been discarded" in desk.refused(cast.dev, "data-change", change=first.pk, apply="")


@pytest.mark.parametrize(("meanwhile", "told"), [("publish", "frozen"), ("change", "has changed since")])
def test_a_change_fails_if_the_phase_is_no_longer_the_one_it_began_with(cast, meanwhile, told):
    change = upload(cast.dev, {ES: CORRECTED[ES]})
    if meanwhile == "publish":
        Phase.objects.update(published_at=timezone.now())
    else:
        datasets.store_dataset(cast.dev, EN, gold=CORRECTED[EN], public_input=converted(GOLD[EN], blind=True))
    before = stored(cast.dev)
    worker.drain()
    change.refresh_from_db()
    assert change.status == "failed" and told in change.outcome and stored(cast.dev) == before


def test_an_older_tab_is_told_that_the_gold_has_changed(cast, desk):
    stamp = desk.client.get(f"/admin/leaderboard/phase/{cast.dev.pk}/gold/").context["guard"].stamp
    desk.do(cast.dev, "gold", file=zip_of({ES: CORRECTED[ES]}))
    response = desk.post(cast.dev, "gold", file=zip_of(GOLD), seen=stamp)
    assert [line.split(":")[0] for line in response.context["guard"].changes] == ["Gold of es_demo"]
    assert cast.dev.data_changes.count() == 1


def test_a_cap_and_a_misnamed_file_show_their_effect_first(cast, desk):
    before, whole = stored(cast.dev), corpora.load(cast.dev.datasets.get(name="es_demo").gold).word_count
    page = held(desk, cast.dev, "gold", file=zip_of({ES: GOLD[ES]}), max_words=whole - 1)
    assert f"The cap of {whole - 1:,} words drops" in page and f"of {whole:,} words stay" in page
    decide(desk, cast.dev, "discard")
    page = held(desk, cast.dev, "gold", file=SimpleUploadedFile("es_demo_fixed.conllu", CORRECTED[ES]))
    assert "es_demo_fixed is a new dataset" in page and f"name the file {ES}" in page
    assert stored(cast.dev) == before


def test_applying_needs_the_effects_that_were_seen(cast, desk):
    held(desk, cast.blind, "add-download", file=zip_of(GOLD), title="Data")
    change = cast.blind.data_changes.get()
    seen = preconditions.snapshot(effects.shown(change))
    datasets.store_download(cast.blind, "data", ContentFile(b"x", "x.txt"), title="Data")
    with pytest.raises(Conflict, match="It replaces the download"):
        changes.apply(change, seen=seen, actor=None)


def test_a_change_and_its_undoing_leave_results_current_and_downloads_as_they_were(cast, desk):
    desk.do(cast.dev, "gold", file=zip_of(GOLD))
    cast.dev.datasets.filter(name="en_demo").update(label="Mine")
    cast.dev.downloads.filter(slug="input-json").delete()
    add_run(cast.dev, cast.ours, "Sys", 0.8)
    before = contents.contents_of(cast.dev)
    desk.do(cast.dev, "gold", file=zip_of({ES: CORRECTED[ES]}))
    held(desk, cast.dev, "remove-dataset", dataset=cast.dev.datasets.get(name="en_demo").pk)
    decide(desk, cast.dev, "apply")
    assert recording.stale_runs(cast.dev).count() == 1
    assert "Replaced: es_demo." in desk.read(cast.dev, "restore-gold")
    held(desk, cast.dev, "restore-gold", version=cast.dev.earlier_data.last().pk)
    decide(desk, cast.dev, "apply")
    assert contents.contents_of(cast.dev) == before and not recording.stale_runs(cast.dev)
    newer, older = cast.dev.earlier_data.all()
    desk.do(cast.dev, "forget-gold", version=older.pk)
    assert cast.dev.earlier_data.get() == newer


def test_the_history_is_bounded(cast):
    old = contents.contents_of(cast.dev)
    for number in range(contents.KEPT + 2):
        version = {"datasets": {f"d{number}": old["datasets"]["es_demo"]}, "downloads": []}
        contents.remember(cast.dev, version, old, str(number))
    assert [int(e.ended_by) for e in cast.dev.earlier_data.all()] == list(range(contents.KEPT + 1, 1, -1))


def test_gold_that_release_1_replaced_is_found_by_signatures_and_restored(cast, desk):
    before = stored(cast.dev)
    for name in ("One", "Two"):
        add_run(cast.dev, cast.ours, name, 0.8)
    datasets.store_dataset(cast.dev, ES, gold=CORRECTED[ES], public_input=converted(GOLD[ES], blind=True))
    import_module("leaderboard.migrations.0012_earlier_gold").seed(apps, None)
    held(desk, cast.dev, "restore-gold", version=cast.dev.earlier_data.get().pk)
    decide(desk, cast.dev, "apply")
    assert stored(cast.dev) == before and not recording.stale_runs(cast.dev)
    assert offered(cast.dev, "gold") == GOLD and cast.dev.datasets.get(name="es_demo").statistics["words"]


def test_restoring_says_first_how_many_results_it_makes_stale(cast, desk):
    desk.do(cast.dev, "gold", file=zip_of({ES: GOLD[ES]}))
    add_run(cast.dev, cast.ours, "Before", 0.8)
    desk.do(cast.dev, "gold", file=zip_of({ES: CORRECTED[ES]}))
    for name in ("One", "Two"):
        add_run(cast.dev, cast.ours, name, 0.8)
    page = held(desk, cast.dev, "restore-gold", version=cast.dev.earlier_data.latest("pk").pk)
    assert "2 results from other data will be stale" in page
    decide(desk, cast.dev, "apply")
    assert recording.stale_runs(cast.dev).count() == 2


def test_a_rescoring_for_gold_that_was_taken_back_is_to_be_discarded(cast, desk):
    add_run(cast.dev, cast.ours, "Sys", 0.8)
    desk.do(cast.dev, "gold", file=zip_of({ES: CORRECTED[ES]}))
    cast.dev.rescorings.create(signature=recording.Signature.of(cast.dev.datasets.all()).digest)
    assert "Start again" in desk.read(cast.dev, "rescore")
    assert "will be stale" not in held(desk, cast.dev, "restore-gold", version=cast.dev.earlier_data.get().pk)
    decide(desk, cast.dev, "apply")
    page = desk.read(cast.dev, "rescore")
    assert "so discard it" in page and "Start again" not in page


def test_post_evaluation_follows_a_correction(cast, desk):
    Phase.objects.filter(pk=cast.blind.pk).update(published_at=timezone.now())
    later = post_evaluation.open_after(cast.blind, slug="post", name="Post", actor=None)
    Phase.objects.update(published_at=None)
    assert "This holds for Post too." in desk.do(cast.blind, "gold", file=zip_of({ES: CORRECTED[ES]}))
    assert stored(later) == stored(cast.blind) and later.earlier_data.count() == 1


def test_secret_gold_is_not_offered_without_a_look(cast, desk):
    for phase in (cast.blind, cast.dev):
        page = held(desk, phase, "add-download", file=zip_of({"train.conllu": GOLD[ES]}), title="Data")
        assert "train.conllu holds the secret gold of es_demo in Eval" in page and " in Dev " not in page
        assert not phase.downloads.exists()
    desk.do(cast.blind, "add-download", file=zip_of(GOLD), title="Gold", holds_gold="on")
    desk.do(cast.blind, "add-download", file=zip_of(answers(0.7)), title="A stronger baseline")
    assert cast.blind.downloads.count() == 2


def test_gold_that_a_download_already_gives_away_is_held(cast, desk):
    phase = cast.task.phases.create(slug="new", name="New", opens=cast.dev.opens)
    datasets.store_download(cast.dev, "train", zip_of({"all.conllu": GOLD[ES]}), title="Training data")
    page = held(desk, phase, "gold", file=zip_of({ES: GOLD[ES]}))
    assert "“Training data” of Dev holds the new gold of es_demo" in page


def tarred(name, data):
    buffer, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(data)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


DISGUISES = {
    "bare": GOLD[ES],
    "gzipped": gzip.compress(GOLD[ES]),
    "tarred": tarred("x", GOLD[ES]),
    "zip in a zip": zipped({"a.zip": zipped({"notes.txt": GOLD[ES]})}),
    "windows": GOLD[ES].decode().replace("\n", "\r\n").encode("utf-16"),
    "joined": GOLD[ES] + converted(GOLD[EN], blind=True).replace(b"# global.Entity", b"# was"),
    "plaintext": converted(GOLD[ES], Format.TEXT),
    "json": converted(GOLD[ES], Format.JSON),
}


def found_in(data):
    golds = {files.put_text(text): name for name, text in GOLD.items()}
    found = search.search(files.put_blob(ContentFile(data)), "file", golds)
    return [golds[digest] for digest in found.gold], found.unread


@pytest.mark.parametrize("disguise", DISGUISES)
def test_gold_is_found_however_it_is_packed(disguise):
    assert found_in(DISGUISES[disguise]) == ([ES], [])


def test_other_files_are_no_gold_and_unreadable_archives_are_named():
    others = {"in": converted(GOLD[ES], blind=True), "out": answers(0.7)[ES], "a.pdf": b"%PDF-\0", "e": b""}
    assert found_in(zipped(others)) == ([], [])
    assert found_in(zipped({"a.7z": b"7z\xbc\xaf\x27\x1c"})) == ([], ["a.7z"])
    assert found_in(tarred("x", GOLD[ES])[:-100]) == ([], ["file"])
    assert found_in(zipped(GOLD)[:-100]) == ([], ["file"])
