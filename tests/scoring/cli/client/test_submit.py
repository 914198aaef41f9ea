import json
import os
import time
import zipfile
from datetime import timedelta
from types import SimpleNamespace

import httpx
from django.utils import timezone

from leaderboard.storage import files
from scoring.cli.client import entries, outcomes
from scoring.cli.client.site import PERSISTENT
from scoring.formats import Format
from submissions.models import Submission
from submissions.queue import worker
from tests.cast import answers, zipped

WHERE = ("--phase", "dev", "--track", "unconstrained", "--system", "Sys")
UNCHECKED = (*WHERE, "--no-check")
attempts = Submission.objects.filter(is_check=False)
checks = Submission.objects.filter(is_check=True)


def test_a_folder_is_zipped_checked_submitted_and_its_result_printed(run, folder):
    (folder / "keys.json").write_text("private")
    done = run("submit", folder, *WHERE, "--wait", "--move-heads", "--note", "run 7")
    submission = attempts.get()
    assert (done.status, checks.get().status) == (0, "checked")
    assert (submission.move_heads, submission.partial, submission.note) == (True, False, "run 7")
    assert f"CoNLL F1 {submission.run.result.scores['head']['conll']:.2f}." in done.out
    assert f"{submission.run.result.conll_by_dataset['he_demo']['exact']:.2f}" in done.out
    assert "Left out: keys.json" in done.err
    with files.open_blob(submission.blob) as file:
        assert sorted(zipfile.ZipFile(file).namelist()) == sorted(answers())


def test_a_check_that_finds_an_error_stops_the_upload_unless_it_is_partial(run, folder):
    next(folder.glob("es_*")).rename(folder / "es-demo_out.conllu")
    done = run("submit", folder, *WHERE)
    assert (done.status, attempts.count()) == (1, 0)
    assert "[missing-dataset]" in done.out
    assert "'es-demo_out.conllu' is meant for it" in done.err
    done = run("submit", folder, *WHERE, "--partial", "--wait", "--json")
    assert (done.status, json.loads(done.out)["datasets"]["es_demo"]["state"]) == (0, "missing")


def test_check_only_needs_no_system_and_finds_the_one_track_that_takes_plaintext(run, tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped(answers(format=Format.TEXT)))
    done = run("submit", "a.zip", "--phase", "dev", "--check-only")
    assert (done.status, checks.get().track.slug, attempts.count()) == (0, "llm", 0)
    assert "No attempt was used" in done.out


def test_what_is_ambiguous_is_asked_for_and_what_is_not_is_filled_in(run, live_cast, folder):
    for given, line in [
        ((), "Name the phase with --phase: dev, eval."),
        (("--phase", "test"), "There is no phase “test”. Choose from: dev, eval."),
        (("--phase", "dev"), "Name the system with --system: any new name."),
        (("--phase", "dev", "--system", "Sys"), "Name the track with --track: llm, unconstrained."),
    ]:
        done = run("submit", folder, *given)
        assert (done.status, done.err) == (2, f"corefboard: {line}\n")
    live_cast.dev.closes = timezone.now() - timedelta(hours=1)
    live_cast.dev.save()
    system = live_cast.ours.systems.create(
        task=live_cast.task, track=live_cast.task.tracks.last(), name="Only"
    )
    done = run("submit", folder, "--no-check", "--wait")
    assert (attempts.get().phase, attempts.get().system) == (live_cast.blind, system)
    assert "the phase hides scores" in done.out and "macro-average" not in done.out


def test_a_lost_receipt_and_a_503_are_retried_with_the_same_key(run, relay, folder):
    busy = httpx.Response(503, headers={"Retry-After": "7"}, text="<html>Back soon</html>")
    relay.fail("POST", "/submissions/", busy, "drop", "cut")
    done = run("submit", folder, *UNCHECKED, "--json")
    assert (done.status, json.loads(done.out)["id"], done.pauses) == (0, attempts.get().pk, [7, 2, 4])
    assert len(relay.keys()) == 4 and len(set(relay.keys())) == 1


def test_running_the_command_again_after_a_lost_receipt_does_not_count_twice(run, relay, live_cast, folder):
    relay.fail("POST", "/submissions/", *["drop"] * (len(PERSISTENT) + 1))
    first = run("submit", folder, *UNCHECKED)
    assert first.status == 1 and "Run the same command again" in first.err.splitlines()[-1]

    # Meanwhile a new log appears, the files are touched, and the deadline passes.
    (folder / "slurm-2.out").write_text("log")
    for path in folder.iterdir():
        os.utime(path, (10**9, 10**9))
    live_cast.dev.closes = timezone.now() - timedelta(seconds=2)
    live_cast.dev.save()
    again = run("submit", folder, *WHERE, "--json")
    assert (again.status, json.loads(again.out)["id"]) == (0, attempts.get().pk)


def test_a_second_run_that_cannot_yet_see_the_first_upload_does_not_count_twice(run, relay, folder):
    run("submit", folder, *UNCHECKED)
    relay.fail("GET", "/submissions/", httpx.Response(200, json={"results": []}))
    assert run("submit", folder, *UNCHECKED).status == 0
    assert (len(relay.keys()), attempts.count()) == (2, 1)


def test_the_same_answers_go_in_again_only_where_that_means_something(run, live_cast, folder, tmp_path):
    (tmp_path / "other.zip").write_bytes(zipped(answers(seed=2)))

    def is_new(*arguments):
        before = attempts.count()
        assert run("submit", *UNCHECKED, *arguments).status == 0
        return attempts.count() == before + 1

    assert is_new(folder) and is_new("other.zip") and not is_new(folder)
    live_cast.dev.counted = "latest"
    live_cast.dev.save()
    assert is_new(folder) and not is_new(folder)
    for change in (["--again"], ["--partial"], ["--move-heads"], ["--system", "Another"]):
        assert is_new(folder, *change), change
    attempts.update(status="failed")
    assert is_new(folder)


def test_a_check_that_is_rate_limited_down_or_slow_does_not_hold_the_upload(
    run, relay, folder, settings, monkeypatch
):
    relay.fail("POST", "/checks/", httpx.Response(503))
    down = run("submit", folder, *WHERE)
    monkeypatch.setattr(entries, "CHECK_SECONDS", 0.5)
    monkeypatch.setattr(outcomes, "time", SimpleNamespace(sleep=time.sleep))
    slow = run("submit", folder, *WHERE, "--again")
    monkeypatch.setattr(entries, "CHECK_SECONDS", 60)
    settings.CHECKS_PER_HOUR = 0
    limited = run("submit", folder, *WHERE, "--again")
    for done in (down, slow, limited):
        assert (done.status, done.pauses) == (0, [])
        assert "Submitting without the check" in done.err
    assert "checks within an hour" in limited.err
    assert attempts.count() == 3


def test_the_check_is_skipped_when_the_deadline_is_near_by_the_sites_clock(run, relay, live_cast, folder):
    then = live_cast.dev.closes - timedelta(minutes=5)
    late = httpx.Response(200, json={"results": []}, headers={"Date": f"{then:%a, %d %b %Y %H:%M:%S} GMT"})
    relay.fail("GET", "/submissions/", late)
    done = run("submit", folder, *WHERE)
    assert (done.status, attempts.count(), checks.count()) == (0, 1, 0)


def test_a_refusal_is_one_line_and_is_not_retried(run, live_cast, folder, tmp_path):
    live_cast.dev.max_daily = 1
    live_cast.dev.save()
    run("submit", folder, *UNCHECKED)
    (tmp_path / "empty").mkdir()
    for arguments, cause in [
        ((folder, "--again"), "attempts allowed in 24 hours"),
        ((folder, "--track", "llm"), "is in the Unconstrained track"),
        ((folder, "--task", "other"), "There is no phase"),
        (("empty",), "empty holds no answer"),
    ]:
        done = run("submit", *UNCHECKED, *arguments)
        assert done.status and cause in done.err
        assert (done.err.count("\n"), done.out, done.pauses) == (1, "", [])


def test_waiting_outlasts_a_restart_and_a_rejection_ends_in_status_1(run, relay, tmp_path):
    (tmp_path / "broken.zip").write_bytes(b"PK\x03\x04")
    id = json.loads(run("submit", "broken.zip", *UNCHECKED, "--json").out)["id"]
    assert "queued, place 1" in run("status", id).out
    relay.fail("GET", f"/submissions/{id}/", "drop", httpx.Response(502), "drop")
    worker.drain()
    done = run("status", id, "--wait")
    assert (done.status, done.pauses) == (1, [1, 2, 4])
    assert attempts.get().reason in done.out
