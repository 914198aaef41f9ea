import json
from datetime import timedelta

import httpx
from django.utils import timezone

from leaderboard.models import Team
from scoring.cli.client import terminal
from tests.callers import DEV, Caller, add_row, offer
from tests.cast import scored


def test_downloads_are_fetched_once_verified_and_kept_inside_their_folder(run, relay, live_cast, tmp_path):
    offer(live_cast.blind, "input", b"words", file_name="../../.escape.zip")
    offer(live_cast.blind, "one", b"first")
    offer(live_cast.blind, "two", b"second")
    offer(live_cast.blind, "gold", b"secret", holds_gold=True)
    assert "input" in run("download", "--phase", "eval", "--list").out
    relay.fail("GET", "/downloads/input/", "cut")
    assert run("download", "--phase", "eval").status == 0
    expected = {"escape.zip": b"words", "one-a.zip": b"first", "two-a.zip": b"second"}
    assert {path.name: path.read_bytes() for path in (tmp_path / "demo-eval").iterdir()} == expected

    (tmp_path / "demo-eval" / "one-a.zip").write_bytes(b"older")
    assert run("download", "--phase", "eval").out.count("already there") == 2
    assert (tmp_path / "demo-eval" / "one-a.zip").read_bytes() == b"first"

    relay.fail("GET", "/downloads/one/", httpx.Response(200, content=b"wrong"))
    assert "arrived damaged" in run("download", "one", "--phase", "eval", "--to", "data").err
    assert list((tmp_path / "data").iterdir()) == []
    done = run("download", "one", "--phase", "eval", "--to", "demo-eval/escape.zip")
    assert (done.status, done.err) == (1, "corefboard: demo-eval/escape.zip: File exists\n")


def test_a_phase_that_has_not_opened_says_when_it_will(run, live_cast, folder):
    live_cast.blind.opens = timezone.now() + timedelta(days=1)
    live_cast.blind.save()
    for command in (["download"], ["submit", folder]):
        assert f"opens at {live_cast.blind.opens:%Y-%m-%d %H:%M}" in run(*command, "--phase", "eval").err


def test_the_leaderboard_shows_names_as_text_and_marks_unscored_datasets(run, live_cast):
    Team.objects.filter(pk=live_cast.theirs.pk).update(name="\x1b]0;owned\x07\u202e")
    add_row(live_cast.dev, live_cast.theirs, "[red]:smile:[/red]", 70.126, unscored={"en_demo": "missing"})
    add_row(live_cast.dev, None, "Rules", 40.0, track="llm")
    assert [
        line.split() for line in run("leaderboard", "--phase", "dev", "--datasets").out.splitlines()[1:4]
    ] == [
        ["rank", "system", "team", "track", "score", "en_demo"],
        ["1", "[red]:smile:[/red]*", r"\x1b]0;owned\x07\u202e", "unconstrained", "70.13", "missing"],
        ["-", "Rules", "(baseline)", "llm", "40.00", "40.00"],
    ]
    as_json = run("leaderboard", "--phase", "dev", "--track", "LLM", "--json").out
    assert json.loads(as_json) == Caller().get(DEV + "leaderboard/?track=llm").json()
    assert "only organizers see scores" in run("leaderboard", "--phase", "eval").out


def test_columns_line_up_under_wide_characters_and_joiners_are_kept(capsys):
    terminal.table(["team", "n"], [["北京", "1"], ["نرم\u200cافزار", "22"]], text_columns=range(1))
    assert capsys.readouterr().out.splitlines() == ["team       n", "北京       1", "نرم\u200cافزار  22"]


def test_status_lists_submissions_and_attempts_without_hidden_scores(run, live_cast):
    live_cast.blind.max_total = 3
    live_cast.blind.save()
    public, hidden = (scored(phase, live_cast.alice) for phase in (live_cast.dev, live_cast.blind))
    lines = run("status").out.splitlines()
    assert lines[1].split()[-4:] == ["demo/eval", "Sys", "scored", "hidden"]
    assert lines[2].split()[-2:] == [f"{public.run.result.scores['head']['conll']:.2f}", "yes"]
    assert lines[-1] == "  unconstrained: 2 attempts left now, 2 in all"
    overview = json.loads(run("status", "--phase", "eval", "--all", "--json").out)
    assert [row["id"] for row in overview["submissions"]] == [hidden.pk]
    assert [quota["left"] for quota in overview["open_phases"][0]["quotas"]] == [3, 2]
    assert run("status", 999_999).err == "corefboard: Your teams have no submission 999999.\n"
