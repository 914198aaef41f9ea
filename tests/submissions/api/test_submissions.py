import hashlib
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from scoring.cli import score
from scoring.formats import Format
from submissions.models import Submission
from submissions.queue import worker
from submissions.rules import quotas
from tests.callers import BLIND, DEV, Caller, refusal
from tests.cast import GOLD, answers, zipped


@pytest.fixture
def alice(cast):
    return Caller(cast.alice)


def finished(caller, *args, **fields):
    receipt = caller.upload(*args, **fields)
    assert receipt.status_code == 201, receipt.content
    worker.drain()
    return caller.read(receipt.json())


def test_an_upload_gets_a_receipt_and_then_the_scores_of_the_score_command(alice, tmp_path, capsys):
    receipt = alice.upload(answers() | {"notes.log": "stray"}, note="first try")
    queued = receipt.json()
    assert (receipt.status_code, queued["status"], queued["place_in_queue"]) == (201, "queued", 1)
    assert queued["scores"] == {} and queued["score"] is None
    worker.drain()
    done = alice.get(receipt["Location"]).json()

    (tmp_path / "gold").mkdir()
    for name, data in GOLD.items():
        (tmp_path / "gold" / name).write_bytes(data)
    (tmp_path / "a.zip").write_bytes(zipped(answers()))
    score.main([str(tmp_path / "gold"), str(tmp_path / "a.zip"), "--all", "--json", "--jobs", "1"])
    expected = json.loads(capsys.readouterr().out)
    assert done["scores"] == expected["scores"]
    assert done["score"] == expected["scores"]["head"]["conll"]
    assert {name: part["scores"] for name, part in done["datasets"].items()} == {
        name: part["scores"] for name, part in expected["datasets"].items()
    }
    assert (done["status"], done["counts"], done["note"]) == ("scored", True, "first try")
    assert done["ignored"] == ["notes.log"]
    assert alice.get(DEV + "leaderboard/").json()["rows"][0]["score"] == done["score"]


@pytest.mark.parametrize("content", [b"", b"not a zip"])
def test_a_file_that_is_no_zip_is_kept_and_rejected_with_a_reason(alice, content):
    done = finished(alice, content)
    assert done["status"] == "rejected"
    assert done["reason"] == done["problems"][0]["message"]
    assert done["sha256"] == hashlib.sha256(content).hexdigest()
    assert alice.get(f"/api/v1/submissions/{done['id']}/upload/").getvalue() == content


def test_a_missing_dataset_rejects_the_upload_unless_it_is_partial(alice):
    some = {name: data for name, data in answers().items() if not name.startswith("es_")}
    rejected = finished(alice, some, partial="false")
    assert (rejected["status"], rejected["scores"]) == ("rejected", {})
    assert rejected["datasets"]["es_demo"]["problems"][0]["code"] == "missing-dataset"
    assert all(part["scores"] == {} for part in rejected["datasets"].values())
    assert finished(alice, some, partial="true")["datasets"]["es_demo"]["state"] == "missing"
    (row,) = alice.get(DEV + "leaderboard/").json()["rows"]
    assert (row["unscored"], row["datasets"]["es_demo"]) == ({"es_demo": "missing"}, 0)


def test_flags_are_read_as_booleans(alice):
    for text, value in {"true": True, "True": True, "1": True, "false": False, "0": False, "": False}.items():
        receipt = alice.upload(b"", partial=text, move_heads=text).json()
        assert (receipt["partial"], receipt["move_heads"]) == (value, value)
    assert refusal(alice.upload(b"", partial="perhaps")) == (400, "invalid", "partial")


def test_a_wrong_form_names_its_field_and_makes_nothing(alice):
    for field, value in [
        *[("file", None), ("file", "@answers.zip"), ("track", None), ("track", "nope"), ("note", "x" * 201)],
        *[
            ("system", None),
            ("system", " "),
            ("system", "a\0b"),
            ("system", "a\x1b[2J"),
            ("system", "x" * 81),
        ],
    ]:
        assert refusal(alice.upload(b"", **{field: value})) == (400, "invalid", field)
    assert not Submission.objects.exists()


def test_a_retry_with_the_same_key_returns_the_first_submission_even_after_the_deadline(cast, alice):
    first = alice.upload(b"one", key="k").json()
    assert refusal(alice.upload(b"another", key="k"))[:2] == (409, "key-reused")
    cast.dev.closes = timezone.now() - timedelta(seconds=5)
    cast.dev.save()
    again = alice.upload(b"one", key="k")
    assert (again.status_code, again.json()["id"], Submission.objects.count()) == (201, first["id"], 1)
    assert refusal(alice.upload(b"one", key="new"))[:2] == (403, "closed")


def test_quotas_count_down_and_the_refusal_says_when_to_come_back(cast, alice):
    cast.dev.max_daily, cast.dev.max_total = 1, 5
    cast.dev.save()
    alice.upload()
    refused = alice.upload()
    assert refusal(refused)[:2] == (429, "quota-daily")
    assert 86_000 < int(refused["Retry-After"]) <= 86_401
    quotas.grant(cast.dev, cast.ours, 2, actor=None, reason="outage")
    left = [(q["track"], q["left"], q["left_in_total"]) for q in alice.get(DEV + "quotas/").json()["results"]]
    assert left == [("llm", 3, 5), ("unconstrained", 2, 4)]


def test_a_check_shows_repairs_and_restored_conllu_but_no_score(alice):
    texts = answers(format=Format.TEXT)
    name = next(name for name in texts if name.startswith("en_"))
    texts[name] = b"Sure " + texts[name]
    done = finished(alice, texts, to=DEV + "checks/", track="llm", system=None)
    assert (done["status"], done["is_check"], done["system"], done["scores"]) == ("checked", True, None, {})
    english = done["datasets"]["en_demo"]
    assert english["repairs"][0]["count"] == 1 and english["scores"] == {}
    assert b"Entity=" in alice.get(english["restored_url"], headers={"Accept": "text/plain"}).getvalue()
    assert [check["id"] for check in alice.get(DEV + "checks/").json()["results"]] == [done["id"]]
    assert alice.get(DEV + "submissions/").json()["count"] == 0
    assert refusal(alice.send(f"/api/v1/submissions/{done['id']}/choose/"))[0] == 409


def test_a_blind_phase_shows_scores_to_organizers_alone(cast, alice):
    done = finished(alice, to=BLIND + "submissions/")
    assert (done["status"], done["scores_hidden"], done["counts"]) == ("scored", True, False)
    figure = str(Caller(cast.organizer).read(done)["score"])
    assert float(figure) > 50
    for path in (f"/api/v1/submissions/{done['id']}/", "/api/v1/submissions/", BLIND + "submissions/"):
        text = alice.get(path).content.decode()
        assert figure not in text and '"conll"' not in text and '"scored"' in text


def test_an_upload_is_for_its_team_and_its_organizers(cast, alice):
    own = f"/api/v1/submissions/{alice.upload(b'x').json()['id']}/"
    for user in (cast.ann, cast.organizer):
        assert Caller(user).get(own + "upload/").getvalue() == b"x"
    for outsider in map(Caller, (cast.bob, cast.stranger, cast.other_organizer)):
        responses = [outsider.get(own), outsider.get(own + "upload/"), outsider.send(own + "choose/")]
        assert {refusal(response)[:2] for response in responses} == {(404, "not-found")}
        assert outsider.get("/api/v1/submissions/").json()["results"] == []
    assert refusal(Caller(cast.stranger).upload(b"x"))[:2] == (403, "no-team")


def test_a_team_chooses_its_run_where_the_phase_lets_it(cast, alice):
    first, second = finished(alice), finished(alice)
    choose = f"/api/v1/submissions/{first['id']}/choose/"
    assert refusal(alice.send(choose))[0] == 409
    cast.dev.counted = "chosen"
    cast.dev.save()
    assert alice.read(second)["counts"]
    assert alice.send(choose).json()["counts"]
    assert not alice.read(second)["counts"]


def test_submissions_are_listed_newest_first_in_pages_and_by_filter(alice):
    ids = [alice.upload(b"", to=phase + "submissions/").json()["id"] for phase in (DEV, DEV, BLIND)]

    def listed(query):
        return [row["id"] for row in alice.get(f"/api/v1/submissions/?{query}").json()["results"]]

    assert listed("page_size=2") + listed("page_size=2&page=2") == ids[::-1]
    assert listed("task=demo&phase=eval&status=queued") == ids[2:]
    assert listed("task=other") == listed("status=scored") == []
    assert refusal(alice.get("/api/v1/submissions/?status=lost")) == (400, "invalid", "status")
