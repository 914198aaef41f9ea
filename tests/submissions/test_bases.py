"""Uploads that hold only what changed, through the real queue and job processes."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import strip_tags

from leaderboard.errors import Conflict, Invalid, OverLimit
from leaderboard.models import Phase, Run
from leaderboard.storage import datasets, files, inventory
from scoring.formats import Format
from submissions import intake
from submissions.edition import overview, rescoring
from submissions.models import Submission
from submissions.queue import worker
from submissions.rules import counted_run
from tests.callers import BLIND, DEV, Caller, refusal
from tests.cast import GOLD, answers, client_of, converted, scored, upload_of, zipped
from tests.desk import page_of

CS, EN, ES, HE = sorted(GOLD)
NEW = {EN: GOLD[EN]}


def figures(submission):
    submission.refresh_from_db()
    return submission.run.result.conll_by_dataset


def origins(submission):
    submission.refresh_from_db()
    return submission.report.origins


def words_of(response):
    return " ".join(strip_tags(response.text).split())


def set_standing(submission, standing):
    counted_run.set_standing(submission, standing, actor=None, reason="Asked for")


def limit(phase, total):
    Phase.objects.filter(pk=phase.pk).update(max_total=total)
    phase.refresh_from_db()


def rescore(phase, gold):
    for name, data in gold.items():
        datasets.store_dataset(phase, name, gold=data, public_input=converted(GOLD[name], blind=True))
    started = rescoring.start(phase, actor=None)
    worker.drain()
    rescoring.apply(started, actor=None)


def send(client, members, **fields):
    file = SimpleUploadedFile("a.zip", zipped(members))
    form = {"file": file, "system": "Sys", "track": "unconstrained", "key": "k"} | fields
    page = client.post("/tasks/demo/dev/submit/", form).url
    worker.drain()
    return Submission.objects.get(pk=page.split("/")[2])


@pytest.fixture
def base(cast):
    return scored(cast.dev, cast.alice)


@pytest.mark.parametrize("reuse", [True, False])
def test_it_scores_as_the_whole_zip_would_and_uses_an_attempt(cast, base, settings, reuse):
    settings.REUSE_SCORES = reuse
    limit(cast.dev, 2)
    caller = Caller(cast.ann)
    receipt = caller.upload(NEW, base=base.pk).json()
    worker.drain()
    shown, whole = caller.read(receipt), scored(cast.dev, cast.bob, answers() | NEW)
    assert shown["scores"] == whole.run.result.averages != base.run.result.averages
    assert (shown["base"], shown["same_as_base"]) == (base.pk, False)
    assert [each["carried_from"] for each in shown["datasets"].values()] == [base.pk, None, base.pk, base.pk]
    with pytest.raises(OverLimit):
        scored(cast.dev, cast.alice, {ES: GOLD[ES]}, base=base.pk)


def test_a_chain_names_each_files_first_upload_and_keeps_only_the_zips_in_use(cast, base):
    spanish = last = scored(cast.dev, cast.alice, {ES: GOLD[ES]}, base=base.pk)
    for seed in range(2, 6):
        before, last = last, scored(cast.dev, cast.alice, {EN: answers(seed=seed)[EN]}, base=last.pk)
    assert origins(last) == {None: ["en_demo"], spanish.pk: ["es_demo"], base.pk: ["cs_demo", "he_demo"]}
    assert [lender["submission"] for lender in last.lenders] == [before.pk, spanish.pk, base.pk]
    told = f"This upload en_demo Submission {spanish.pk} es_demo Submission {base.pk} cs_demo, he_demo"
    assert told in words_of(client_of(cast.ann).get(last.get_absolute_url()))
    assert told in words_of(client_of(cast.organizer).get(page_of(last, "change")))
    assert f"too: submission {last.pk};" in words_of(
        client_of(cast.organizer).get(page_of(spanish, "disqualify"))
    )
    # A verdict that is reused does not keep the origin that it had there.
    whole = scored(cast.dev, cast.alice)
    assert list(origins(whole)) == [None]


def test_it_stays_whole_through_corrected_gold_and_export_once_its_base_is_gone(cast, base):
    built = scored(cast.dev, cast.alice, NEW, base=base.pk, system="Mixed")
    set_standing(base, Run.Standing.WITHDRAWN)
    Run.objects.filter(pk=base.run_id).update(result=None)
    Submission.objects.filter(pk=base.pk).delete()
    Run.objects.filter(pk=base.run_id).delete()
    assert files.blob_path(base.blob) in inventory.needed()
    rescore(cast.dev, {CS: answers()[CS]})
    assert figures(built)["cs_demo"]["head"] == pytest.approx(100)
    assert built.run.result.unscored == {}
    assert origins(built) == {None: ["en_demo"], base.pk: ["cs_demo", "es_demo", "he_demo"]}
    exported = client_of(cast.organizer).get("/tasks/demo/dev/outputs.zip").getvalue()
    names = [name for name in ZipFile(BytesIO(exported)).namelist() if name.endswith(".conllu")]
    assert len(names) == len(GOLD)


def test_a_dataset_that_the_phase_gains_is_found_in_the_bases_zip(cast):
    cast.dev.datasets.filter(name="he_demo").delete()
    base = scored(cast.dev, cast.alice)
    built = scored(cast.dev, cast.alice, NEW, base=base.pk)
    rescore(cast.dev, {HE: GOLD[HE]})
    assert figures(built)["he_demo"] == figures(base)["he_demo"]
    assert "he_demo" in origins(built)[base.pk]


def test_a_damaged_copy_of_the_base_is_the_sites_fault(cast, base):
    default_storage.save(files.blob_path(base.blob), ContentFile(b"rot"))
    built = scored(cast.dev, cast.alice, NEW, base=base.pk)
    default_storage.save(files.blob_path(base.blob), ContentFile(zipped(answers())))
    assert built.status == "failed"
    assert f"copy of submission {base.pk} is damaged" in built.reason


def test_what_cannot_be_a_base_is_refused_and_nothing_is_stored(cast, base):
    caller = Caller(cast.alice)
    check = intake.check(cast.dev, cast.alice, upload_of(cast.dev))
    cases = {
        scored(cast.dev, cast.bob).pk: "Your team has no submission",
        10**30: "Your team has no submission",
        scored(cast.blind, cast.alice).pk: "A base must be from Dev",
        scored(cast.dev, cast.alice, b"no zip").pk: "is rejected",
        check.pk: "is checked",
        intake.submit(cast.dev, cast.alice, upload_of(cast.dev)).pk: "is queued",
    }
    count = Submission.objects.count()
    for pk, words in cases.items():
        for route in ("submissions/", "checks/"):
            response = caller.upload(NEW, to=DEV + route, base=pk)
            assert refusal(response) == (400, "bad-base", "base")
            assert words in response.json()["detail"]
    for odd in ("x", "0", "1.5"):
        assert refusal(caller.upload(NEW, base=odd))[::2] == (400, "base")
    assert Submission.objects.count() == count
    assert caller.upload(base="").json()["base"] is None


def test_a_disqualified_run_is_not_brought_back_through_a_chain(cast, base):
    built = scored(cast.dev, cast.alice, NEW, base=base.pk, system="Mixed")
    set_standing(base, Run.Standing.DISQUALIFIED)
    for each in (base, built):
        with pytest.raises(Invalid, match="is disqualified"):
            scored(cast.dev, cast.alice, NEW, base=each.pk)
    set_standing(base, Run.Standing.VALID)
    set_standing(base, Run.Standing.WITHDRAWN)
    assert scored(cast.dev, cast.alice, NEW, base=base.pk).status == "scored"


def test_the_bases_files_are_held_to_the_formats_that_the_uploads_track_takes(cast):
    base = scored(cast.dev, cast.alice, answers(format=Format.TEXT), track="llm")
    # Plaintext has no heads, so the option need not agree.
    built = scored(cast.dev, cast.alice, NEW, track="llm", base=base.pk, move_heads=True)
    assert figures(built)["es_demo"] == figures(base)["es_demo"]
    assert Caller(cast.ann).get(f"/api/v1/submissions/{built.pk}/restored/es_demo/").status_code == 200
    refused = scored(cast.dev, cast.alice, NEW, system="Other", base=base.pk)
    assert (refused.status, refused.report.verdicts[0].problems[0].code) == ("rejected", "wrong-format")


@pytest.mark.parametrize("derived", [True, False])
def test_heads_are_derived_for_all_of_a_runs_conllu_or_for_none(cast, derived):
    base = scored(cast.dev, cast.alice, move_heads=derived)
    with pytest.raises(Invalid, match="heads derived") as refused:
        scored(cast.dev, cast.alice, NEW, base=base.pk, move_heads=not derived)
    assert refused.value.field == "move_heads"
    built = scored(cast.dev, cast.alice, NEW, base=base.pk, move_heads=derived)
    assert (built.run.result.heads_moved, figures(built)["cs_demo"]) == (derived, figures(base)["cs_demo"])


def test_what_a_partial_base_lacks_is_still_lacking(cast):
    base = scored(cast.dev, cast.alice, {CS: GOLD[CS], ES: b"junk"}, partial=True)
    built = scored(cast.dev, cast.alice, NEW, base=base.pk)
    assert (built.status, built.report.unscored) == ("rejected", {"es_demo": "refused", "he_demo": "missing"})
    assert built.report.verdicts[3].problems[0].message.endswith("The base has none either.")
    assert scored(cast.dev, cast.alice, NEW | {ES: GOLD[ES], HE: GOLD[HE]}, base=base.pk).status == "scored"


@pytest.mark.parametrize("bad", [{ES: b"junk"}, {ES: b""}, {f"a/{ES}": GOLD[ES], f"b/{ES}": answers()[ES]}])
def test_a_refused_file_never_falls_back_on_the_base(cast, base, bad):
    assert scored(cast.dev, cast.alice, NEW | bad, base=base.pk).status == "rejected"
    partial = scored(cast.dev, cast.alice, NEW | bad, base=base.pk, partial=True)
    later = scored(cast.dev, cast.alice, {CS: GOLD[CS]}, base=partial.pk, partial=True)
    assert partial.run.result.unscored == later.run.result.unscored == {"es_demo": "refused"}


def test_a_zip_without_any_dataset_is_rejected_even_if_partial(cast, base):
    built = scored(cast.dev, cast.alice, {"notes.md": b"hello"}, base=base.pk, partial=True)
    assert built.status == "rejected"
    assert "adds nothing to its base" in built.reason


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({EN: answers()[EN]}, "Nothing is new"),
        (NEW | {"es-demo_new.conllu": GOLD[ES]}, "misnamed, so the base's is used: es_demo."),
    ],
)
def test_the_browser_asks_before_an_attempt_goes_on_the_old_answer(cast, base, members, words):
    limit(cast.dev, 5)
    held = send(client_of(cast.alice), members, base=base.pk)
    assert held.awaits_answer
    assert words in held.reason
    set_standing(base, Run.Standing.DISQUALIFIED)
    with pytest.raises(Invalid, match="disqualified"):
        intake.confirm(held, cast.ann)
    set_standing(base, Run.Standing.VALID)
    intake.confirm(held, cast.ann)
    worker.drain()
    assert figures(held)["es_demo"] == figures(base)["es_demo"]
    later = send(client_of(cast.alice), {CS: GOLD[CS]}, base=held.pk)
    assert (later.status, later.report.warnings) == ("scored", base.report.warnings)


def test_a_zip_is_a_repeat_only_where_its_base_makes_no_difference(cast, base):
    client, other = client_of(cast.alice), scored(cast.dev, cast.alice, answers(seed=2))
    first = send(client, NEW, base=base.pk)
    assert send(client, NEW, base=base.pk) == first
    assert send(client, NEW, base=other.pk).status == "scored"
    assert f"as submission {first.pk}" in send(client, NEW, base=base.pk, key="again").reason
    assert f"as submission {base.pk}" in send(client, answers(), base=other.pk).reason


def test_a_key_stands_for_one_base_and_its_retry_meets_no_rule(cast, base):
    first = scored(cast.dev, cast.alice, NEW, base=base.pk, idempotency_key="k")
    set_standing(base, Run.Standing.DISQUALIFIED)
    assert scored(cast.dev, cast.alice, NEW, base=base.pk, idempotency_key="k") == first
    for other in (None, first.pk):
        with pytest.raises(Conflict, match="different upload"):
            scored(cast.dev, cast.alice, NEW, base=other, idempotency_key="k")


def test_a_check_keeps_its_base_when_it_is_submitted(cast, base):
    checked = send(client_of(cast.alice), NEW, base=base.pk, check="")
    assert checked.status == "checked"
    built = intake.submit_checked(checked, cast.ann, system="Sys")
    worker.drain()
    assert origins(built) == origins(checked)
    assert built.status == "scored"


def test_a_blind_phase_shows_the_same_whichever_base_is_better(cast):
    caller, client = Caller(cast.alice), client_of(cast.alice)
    good, poor = (scored(cast.blind, cast.alice, answers(quality)) for quality in (0.9, 0.3))
    for base in (good, poor):
        receipt = caller.upload(NEW, to=BLIND + "submissions/", base=base.pk).json()
        worker.drain()
        shown = caller.read(receipt)
        assert (shown["status"], shown["score"], shown["counts"]) == ("scored", None, False)
        assert not any(each["scores"] for each in shown["datasets"].values())
        pages = (
            client.get(shown["page_url"]).text + client.get(f"/tasks/demo/eval/submit/?base={base.pk}").text
        )
        assert f"{base.run.result.scores['head']['conll']:.2f}" not in pages
        assert f"{figures(base)['cs_demo']['head']:.2f}" not in pages
    offered = client.get("/tasks/demo/eval/submit/").context["form"].fields["base"].widget.choices
    assert [pk for pk, _ in offered[1:]] == list(cast.ours.submissions.values_list("pk", flat=True))


def test_the_overview_finds_identical_answers_between_teams_and_not_within_one(cast, base):
    scored(cast.dev, cast.alice, NEW, base=base.pk, system="Mixed")
    assert overview.overview(cast.task).twins == []
    scored(cast.dev, cast.bob, answers(seed=2) | NEW | {CS: answers()[CS]})
    (twins,) = overview.overview(cast.task).twins
    assert (twins.owners, twins.datasets) == (("Ours", "Theirs"), ("cs_demo", "en_demo"))
