import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from leaderboard.storage import corpora, datasets, files
from submissions.queue import worker
from tests.cast import GOLD, answers, client_of, converted, scored
from tests.desk import Desk, last_act, zip_of

ES, EN = "es_demo-corefud-dev.conllu", "en_demo-corefud-dev.conllu"
CORRECTED = answers(0.9, seed=5)
REPARSED = converted(GOLD[ES], blind=True).replace(b"\tNOUN\t", b"\tX\t")
OTHER_WORDS = re.sub(rb"(?m)^2\t[^\t]+", b"2\tzzz", GOLD[ES])


@pytest.fixture
def desk(cast):
    return Desk(cast.organizer)


@pytest.fixture
def phase(cast):
    return cast.task.phases.create(slug="new", name="New", opens=cast.dev.opens)


def offered(phase, slug, user=None):
    response = client_of(user).get(phase.downloads.get(slug=slug).get_absolute_url())
    if response.status_code != 200:
        return None
    with zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def failed(desk, phase, step, **data):
    """The errors of a change that its job turns down, as its page lists them."""
    page, change = desk.do(phase, step, **data), phase.data_changes.first()
    assert change.status == "failed" and all(line in page for line in change.outcome.splitlines())
    return change.outcome


def held(desk, phase, step, **data):
    """The page of a change that waits for an organizer."""
    page = desk.do(phase, step, **data)
    assert phase.data_changes.first().status == "held" and "Nothing has changed yet" in page
    return page


def decide(desk, phase, button):
    return desk.do(phase, "data-change", change=phase.data_changes.first().pk, **{button: ""})


def stored(phase):
    return {name: digests for name, *digests in phase.datasets.values_list("name", "gold", "input")}


def test_a_zip_of_gold_becomes_labelled_datasets_and_downloads(cast, desk, phase):
    assert "Next:</strong> Upload the phase's gold" in desk.read(phase)
    assert "Next, in New:" in desk.read(cast.task)
    members = {f"x/{ES}": GOLD[ES], "he_new.CONLLU": GOLD[EN], "README.txt": b"hi", f"._{EN}": b"junk"}
    assert "Added: " in desk.do(phase, "gold", file=zip_of(members))
    assert phase.datasets.values_list("label", "language").get(name="he_new") == ("Hebrew-New", "he")
    assert offered(phase, "input")[ES] == converted(GOLD[ES], blind=True)
    assert set(offered(phase, "input-text")) == {"es_demo-corefud-dev.txt", "he_new.txt"}
    assert b"Entity=" in offered(phase, "baseline")[ES]
    assert b"Entity=" not in offered(phase, "baseline-zeros")[ES]
    assert offered(phase, "gold") is None and offered(phase, "gold", cast.alice) is None
    assert (last_act(cast.task).action, last_act(cast.task).actor) == ("gold", cast.organizer)
    assert offered(phase, "gold", cast.organizer)[ES] == GOLD[ES]


def test_all_problems_are_listed_and_no_file_is_taken(desk, phase):
    members = {
        ES: GOLD[ES],
        EN: GOLD[EN].replace(b"\t", b" "),
        "blind.conllu": converted(GOLD[ES], blind=True),
        "a/two.conllu": GOLD[ES],
        "b/TWO.conllu": GOLD[ES],
        "<b>.conllu": GOLD[ES],
    }
    errors = failed(desk, phase, "gold", file=zip_of(members))
    for part in (f"{EN}, line", "Is this the blind input?", "b/TWO.conllu too", "“<b>” cannot name"):
        assert part in errors
    assert "Expected gold files" in failed(desk, phase, "gold", file=zip_of({"notes.txt": b"x"}))
    errors = failed(desk, phase, "gold", file=SimpleUploadedFile("g.txt", b"not a zip"))
    assert errors == "g.txt is not a zip. Choose a zip, or one .conllu, .conll or .jsonl file."
    assert not phase.datasets.exists() and not phase.downloads.exists()


def test_a_corrected_subset_replaces_only_those_and_points_out_stale_results(cast, desk):
    desk.do(cast.dev, "gold", file=zip_of(GOLD))
    cast.dev.datasets.filter(name="es_demo").update(label="Mine")
    scored(cast.dev, cast.alice)
    before, baseline = stored(cast.dev), offered(cast.dev, "baseline")
    page = desk.do(cast.dev, "gold", file=SimpleUploadedFile("ES_Demo.conllu", CORRECTED[ES]))
    assert "Replaced: es_demo." in page and re.search("1 result is now stale|Rescore 1 stale result:", page)
    assert [name for name, digests in stored(cast.dev).items() if digests != before[name]] == ["es_demo"]
    assert cast.dev.datasets.get(name="es_demo").label == "Mine"
    assert offered(cast.dev, "gold") == GOLD | {ES: CORRECTED[ES]}
    assert offered(cast.dev, "baseline") == baseline
    assert "would no longer fit" in failed(desk, cast.dev, "gold", file=zip_of({ES: OTHER_WORDS}))


def test_corrected_gold_keeps_a_reparsed_input_whose_words_still_match(desk, phase):
    desk.do(phase, "gold", file=zip_of({ES: GOLD[ES]}), reparsed=zip_of({"es_demo.conllu": REPARSED}))
    desk.do(phase, "gold", file=zip_of({ES: CORRECTED[ES]}))
    assert offered(phase, "input") == {ES: REPARSED}
    assert "reparsed input would give way" in failed(desk, phase, "gold", file=zip_of({ES: OTHER_WORDS}))
    desk.do(phase, "gold", file=zip_of({ES: OTHER_WORDS}), new_words="on")
    assert offered(phase, "input") == {ES: converted(OTHER_WORDS, blind=True)}


def test_preparing_caps_by_seed_drops_forms_and_keeps_the_reparsed_trees(cast, desk, phase):
    with_forms = re.sub(rb"(?m)^(\d+\.\d+\t)[^\t]*", rb"\1FORM", GOLD[ES])
    desk.do(phase, "gold", file=zip_of({ES: with_forms}), reparsed=zip_of({ES: REPARSED}))
    assert b"\tFORM\t" in files.read_text(phase.datasets.get().gold)
    full = corpora.load(phase.datasets.get().gold)
    held(desk, phase, "prepare", max_words=full.word_count - 1, seed=3)
    decide(desk, phase, "apply")
    dataset = phase.datasets.get()
    gold, public = corpora.load(dataset.gold), corpora.load(dataset.input)
    assert len(gold.documents) == len(full.documents) - 1
    assert [d.id for d in public.documents] == [d.id for d in gold.documents]
    assert b"\tFORM\t" not in files.read_text(dataset.gold)
    assert b"\tNOUN\t" not in offered(phase, "input")[ES]
    assert "with the seed 3" in last_act(cast.task).summary


def test_an_input_that_holds_annotation_or_other_words_is_refused(cast, desk):
    before = stored(cast.blind)
    assert "Participants would see it" in failed(desk, cast.blind, "prepare", reparsed=zip_of({ES: GOLD[ES]}))
    wrong = zip_of({ES: converted(OTHER_WORDS, blind=True), "xx.conllu": REPARSED})
    errors = failed(desk, cast.blind, "prepare", reparsed=wrong)
    assert f"{ES} (the input), line" in errors and "xx.conllu: This input belongs to no dataset" in errors
    assert stored(cast.blind) == before


def test_a_removed_dataset_leaves_the_downloads(cast, desk):
    page = held(desk, cast.dev, "remove-dataset", dataset=cast.dev.datasets.get(name="es_demo").pk)
    assert "es_demo is removed" in page and "es_demo" in stored(cast.dev)
    decide(desk, cast.dev, "apply")
    assert set(offered(cast.dev, "input")) == set(GOLD) - {ES}
    assert not cast.dev.datasets.filter(name="es_demo").exists()


def test_other_downloads_are_added_replaced_and_removed(cast, desk):
    desk.do(cast.blind, "add-download", file=zip_of({"a": b"1"}), title="Training data")
    assert 'value="Training data"' not in desk.read(cast.blind, "add-download")
    page = held(desk, cast.blind, "add-download", file=zip_of({"a": b"2"}), title="Training data")
    assert "It replaces the download “Training data”" in page
    assert offered(cast.blind, "training-data") == {"a": b"1"}
    decide(desk, cast.blind, "apply")
    desk.do(cast.blind, "add-download", file=zip_of({"a": b"3"}), title="Gold", holds_gold="on")
    desk.do(cast.blind, "prepare")
    assert (offered(cast.blind, "training-data"), offered(cast.blind, "gold-2")) == ({"a": b"2"}, None)
    title = cast.blind.downloads.get(slug="gold").title
    assert "makes that download" in desk.refused(cast.blind, "add-download", file=zip_of({}), title=title)
    desk.do(cast.blind, "remove-download", download=cast.blind.downloads.get(slug="training-data").pk)
    assert not cast.blind.downloads.filter(slug="training-data").exists()


def test_readiness_passes_good_data_and_warns_of_gold_that_another_phase_gives_away(cast, desk):
    desk.do(cast.blind, "add-download", file=zip_of({"a": b"1"}), title="Training data")
    assert "no input to download" in desk.read(cast.blind, "readiness")
    desk.do(cast.blind, "prepare")
    page = desk.read(cast.blind, "readiness")
    assert (
        "Ready to open." in page and f"{len(GOLD)} datasets.</strong> Gold scores 100 against itself" in page
    )
    assert "Dev has the same data, and offers its gold for download" in page


def test_readiness_finds_each_fault(cast, desk, phase):
    blind = converted(GOLD[ES], blind=True)
    singleton = re.sub(rb"(?m)^(1\t.*\t)[^\t]*$", rb"\1Entity=(e1--1)", blind, count=1)
    datasets.store_dataset(cast.dev, "leaky.conllu", gold=GOLD[ES], public_input=GOLD[ES])
    datasets.store_dataset(cast.dev, "askew.conllu", gold=GOLD[EN], public_input=blind)
    datasets.store_dataset(cast.dev, "lonely.conllu", gold=singleton, public_input=blind)
    cast.task.phases.filter(slug="eval").update(max_total=0, closes=cast.dev.opens.replace(year=2000))
    assert "A worker has yet to check askew" in desk.read(cast.task, "readiness")
    worker.drain()
    page = desk.read(cast.task, "readiness")
    assert "Ready to open." not in page
    for fault in (
        "leaky.</strong> The input holds coreference",
        "askew.</strong> Gold and the input do not fit",
        "lonely.</strong> Gold scores 0.00 against itself",
        "It closes before it opens",
        "A limit of 0",
        "There is no gold yet",
    ):
        assert fault in page
