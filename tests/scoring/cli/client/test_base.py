import httpx
import pytest

from submissions.models import Submission
from tests.cast import GOLD, answers, scored

CS, EN, ES, HE = sorted(GOLD)
attempts = Submission.objects.filter(is_check=False)


@pytest.fixture
def base(live_cast, tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / EN).write_bytes(GOLD[EN])
    return scored(live_cast.dev, live_cast.alice, track="llm", system="Mine", move_heads=True)


def test_one_file_and_a_base_are_enough_and_running_it_again_is_safe(run, base, live_cast):
    done = run("submit", f"new/{EN}", "--base", base.pk, "--wait")
    built = attempts.first()
    assert (done.status, built.base, built.system, built.move_heads) == (0, base.pk, base.system, True)
    rows = {line.split()[0]: " ".join(line.split()[1:4]) for line in done.out.splitlines() if line}
    assert (rows["cs_demo"], rows["en_demo"]) == (f"accepted submission {base.pk}", "accepted this upload")
    assert "Found no file" not in done.err + done.out
    assert f"as submission {built.pk}" in run("submit", f"new/{EN}", "--base", base.pk).err
    other = scored(live_cast.dev, live_cast.alice, answers(seed=2), track="llm", system="Other")
    assert run("submit", "new", "--base", other.pk, "--system", "Mine").status == 0
    assert attempts.first().base == other.pk


def test_no_attempt_goes_on_an_old_answer(run, base, tmp_path):
    (tmp_path / "new" / "es-demo_new.conllu").write_bytes(GOLD[ES])
    done = run("submit", "new", "--base", base.pk)
    assert (done.status, "'es-demo_new.conllu' is not read" in done.err) == (1, True)
    (tmp_path / EN).write_bytes(answers()[EN])
    done = run("submit", EN, "--base", base.pk)
    assert (done.status, "already has these very files" in done.err, attempts.count()) == (1, True, 1)
    assert (run("submit", EN, "--base", base.pk, "--again").status, attempts.count()) == (0, 2)


def test_an_unknown_base_and_a_site_that_knows_of_none_are_named(run, base, relay):
    assert "no submission 0" in run("submit", "new", "--base", 0).err
    relay.fail("GET", f"submissions/{base.pk}/", httpx.Response(200, json={"id": base.pk}))
    done = run("submit", "new", "--base", base.pk, "--partial")
    assert (done.status, "takes no base" in done.err, attempts.count()) == (1, True, 1)
