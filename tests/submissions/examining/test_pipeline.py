"""Uploads through the real queue and job processes."""

from statistics import mean

import pytest
from django.core import mail

from leaderboard.mail import sending
from leaderboard.models import Run
from leaderboard.storage import datasets
from scoring import sample
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.metrics.evaluate import count
from submissions import intake
from submissions.examining.answers import Assignment
from submissions.queue import processes, worker
from submissions.rules import quotas
from tests.cast import GOLD, answers, client_of, converted, scored, upload_of

CS, EN, ES, HE = sorted(GOLD)


def by_library(name, data, setting="head"):
    return count(read_corpus(GOLD[name], name), read_corpus(data, name)).scores()[setting].conll


def head_score(submission):
    return submission.run.result.scores["head"]["conll"]


def codes(submission):
    return {verdict.dataset: [p.code for p in verdict.problems] for verdict in submission.report.verdicts}


def test_the_site_gives_the_librarys_scores_in_all_six_settings(cast):
    result = scored(cast.dev, cast.alice).run.result
    assert len(result.scores) == 6
    for setting, figures in result.scores.items():
        expected = [by_library(name, data, setting) for name, data in sorted(answers().items())]
        assert [by_setting[setting] for _, by_setting in sorted(result.conll_by_dataset.items())] == expected
        assert figures["conll"] == pytest.approx(mean(expected), abs=1e-9)
    assert result.signed["gold"] == {dataset.name: dataset.gold for dataset in cast.dev.datasets.all()}


def test_files_are_found_anywhere_and_strays_are_listed(cast):
    members = {f"run 1/OUT/{name.upper()}": data for name, data in GOLD.items()}
    strays = {f"__MACOSX/._{EN}": b"\0\5", "notes.md": b"hello"}
    submission = scored(cast.dev, cast.alice, members | strays)
    assert head_score(submission) == pytest.approx(100)
    assert set(submission.report.ignored) == set(strays)
    assert "notes.md" in client_of(cast.ann).get(submission.get_absolute_url()).text


def test_two_candidates_for_a_dataset_are_both_named(cast):
    submission = scored(cast.dev, cast.alice, answers() | {"old/en_demo.conllu": GOLD[EN]})
    (problem,) = submission.report.verdicts[1].problems
    assert submission.status == "rejected"
    assert EN in problem.message
    assert "old/en_demo.conllu" in problem.message


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"plain text", "Expected a zip"), (b"PK\3\4 cut", "cut")]
)
def test_a_bad_archive_is_rejected_with_its_cause_and_kept(cast, content, cause):
    submission = scored(cast.dev, cast.alice, content)
    assert submission.status == "rejected"
    assert cause in submission.reason
    assert client_of(cast.alice).get(f"/submissions/{submission.pk}/upload.zip").getvalue() == content


def test_a_missing_or_refused_dataset_rejects_the_upload_for_free_and_shows_no_score(cast):
    cast.dev.max_total = 1
    cast.dev.save()
    submission = scored(cast.dev, cast.alice, {CS: GOLD[CS], EN: GOLD[EN], ES: GOLD[ES][:2000]})
    assert submission.reason == "2 of 4 datasets cannot be scored: es_demo (refused), he_demo (missing)."
    assert not Run.objects.exists()
    assert "100.00" not in client_of(cast.alice).get(submission.get_absolute_url()).text
    assert quotas.quotas(cast.dev, cast.ours)[1].left == 1


def test_scoring_what_is_there_counts_the_rest_as_zero(cast):
    submission = scored(cast.dev, cast.alice, {CS: GOLD[CS], EN: GOLD[EN], ES: b"nonsense"}, partial=True)
    assert head_score(submission) == pytest.approx(50)
    assert submission.run.result.unscored == {"es_demo": "refused", "he_demo": "missing"}
    assert scored(cast.dev, cast.alice, {"other.txt": b""}, partial=True).status == "rejected"


def test_one_zip_may_mix_the_formats_that_its_track_takes(cast):
    text = converted(GOLD[EN], Format.TEXT).decode()
    members = {
        CS: GOLD[CS],
        "en_demo.txt": sample.garble(text, seed=3),
        "es_demo.json": converted(GOLD[ES], Format.JSON),
        HE: GOLD[HE],
    }
    submission = scored(cast.dev, cast.alice, members, track="llm", system="LLM")
    assert [verdict.format for verdict in submission.report.verdicts] == ["conllu", "text", "json", "conllu"]
    client = client_of(cast.alice)
    assert "of the words touched" in client.get(submission.get_absolute_url()).text
    restored = client.get(f"/submissions/{submission.pk}/restored/en_demo.conllu").getvalue()
    assert by_library(EN, restored) == submission.run.result.conll_by_dataset["en_demo"]["head"] > 90
    assert codes(scored(cast.dev, cast.alice, members))["en_demo"] == ["wrong-format"]


def test_a_check_gives_the_same_verdicts_without_gold(cast):
    members = answers() | {EN: GOLD[EN].replace(b"\tthe\t", b"\tthy\t", 1)}
    submission = scored(cast.dev, cast.alice, members, partial=True)
    cast.dev.datasets.update(gold="0" * 64)
    check = intake.check(cast.dev, cast.alice, upload_of(cast.dev, members, partial=True))
    worker.drain()
    check.refresh_from_db()
    assert (check.status, check.run) == ("checked", None)
    assert check.report == submission.report


def test_a_file_of_another_dataset_or_phase_is_said_to_be_that(cast):
    cut = GOLD[ES].index(b"# newdoc", 10)
    for phase, gold in ((cast.dev, GOLD[ES][:cut]), (cast.blind, GOLD[ES][cut:])):
        datasets.store_dataset(phase, ES, gold=gold, public_input=converted(gold, blind=True))
    submission = scored(cast.dev, cast.alice, answers() | {EN: GOLD[CS], ES: GOLD[ES][cut:]})
    _, english, spanish, _ = submission.report.verdicts
    assert "dataset cs_demo" in english.problems[0].message
    assert "es_demo of the phase Eval" in spanish.problems[0].message


def test_the_blind_input_uploaded_by_mistake_costs_no_attempt(cast):
    submission = scored(
        cast.blind, cast.alice, {name: converted(data, blind=True) for name, data in GOLD.items()}
    )
    assert submission.status == "rejected"
    assert "blind input" in submission.reason


def test_heads_can_be_derived_and_the_result_says_so(cast):
    headless = {name: data.replace(b"eid-etype-head", b"eid-etype-unused") for name, data in GOLD.items()}
    plain = scored(cast.dev, cast.alice, headless)
    derived = scored(cast.dev, cast.alice, headless, move_heads=True)
    assert head_score(plain) < 95 < head_score(derived)
    assert (plain.run.result.heads_moved, derived.run.result.heads_moved) == (False, True)


def test_a_nul_quoted_from_an_upload_can_be_stored(cast):
    submission = scored(cast.dev, cast.alice, answers() | {EN: GOLD[EN].replace(b"\tthe\t", b"\tt\0e\t", 1)})
    assert submission.status == "rejected"


def test_only_the_changed_files_are_scored_again(cast, monkeypatch):
    first = scored(cast.dev, cast.alice)
    examined, call = [], processes.Child.call
    monkeypatch.setattr(processes.Child, "call", lambda *a: (examined.append(a[2]), call(*a))[1])
    second = scored(cast.dev, cast.alice, answers() | {EN: GOLD[EN]})
    assert [each.dataset for each in examined if isinstance(each, Assignment)] == ["en_demo"]
    expected = first.run.result.conll_by_dataset | {"en_demo": dict.fromkeys(first.run.result.scores, 100.0)}
    assert second.run.result.conll_by_dataset == expected


def test_mail_tells_the_team_without_a_score(cast, settings, django_capture_on_commit_callbacks):
    settings.MAIL_ENABLED = True
    with django_capture_on_commit_callbacks(execute=True):
        submission = scored(cast.blind, cast.alice)
    sending.send_due()
    assert sorted(message.to[0] for message in mail.outbox) == [cast.alice.email, cast.ann.email]
    assert submission.get_absolute_url() in mail.outbox[0].body
    assert f"{head_score(submission):.1f}"[:3] not in mail.outbox[0].body + mail.outbox[0].subject
