import os
import subprocess
import sys

import pytest
from django.core.management import get_commands

from leaderboard.config import cli
from scoring.cli.main import SITE_COMMANDS, TOOLS


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["corefboard", *arguments])
    try:
        return cli.main()
    except SystemExit as stop:
        return stop.code


def run_away_from_a_site(folder, *arguments):
    code = "import sys; from leaderboard.config.cli import main; sys.exit(main())"
    env = {"PATH": os.environ["PATH"], "TMPDIR": str(folder)}
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("command", [name for name in (*TOOLS, *SITE_COMMANDS) if name != "manage"])
def test_every_listed_command_has_its_help(command, monkeypatch, capsys):
    assert run(monkeypatch, "--help") == 0
    assert f"\n  {command} " in capsys.readouterr().out
    assert run(monkeypatch, command, "--help") == 0
    assert capsys.readouterr().out.startswith(f"usage: corefboard {command} ")


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("scroe", "Did you mean 'score'?"),
        ("import-tsak", "Did you mean 'import-task'?"),
        ("dbshel", "Did you mean 'dbshell'?"),
        ("xyzzy", "`corefboard --help` lists them."),
    ],
)
def test_a_mistyped_command_gets_one_line_and_creates_nothing(typed, hint, tmp_path):
    done = run_away_from_a_site(tmp_path, typed)
    assert (done.returncode, done.stderr) == (2, f"corefboard: no command {typed!r}. {hint}\n")
    assert list(tmp_path.iterdir()) == []


def test_a_mistyped_command_is_refused_under_other_settings_too(monkeypatch, capsys):
    assert run(monkeypatch, "manage", "dbshel") == 2
    assert "Did you mean 'dbshell'?" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [("serve", "--help"), ("manage", "help")])
def test_a_call_for_help_creates_nothing(arguments, tmp_path):
    done = run_away_from_a_site(tmp_path, *arguments)
    assert (done.returncode, "serve" in done.stdout) == (0, True)
    assert list(tmp_path.iterdir()) == []


def test_the_commands_found_without_the_settings_are_those_of_the_installed_apps():
    assert cli.own_commands() == set(get_commands())


def test_check_without_files_is_djangos_only_at_a_site(db, monkeypatch, capsys):
    assert run(monkeypatch, "check") == 0
    assert "no issues" in capsys.readouterr().out
    monkeypatch.delenv("COREFBOARD_DATA")
    monkeypatch.delenv("DATABASE_URL", raising=False)
    assert run(monkeypatch, "check") == 2
    assert "required" in capsys.readouterr().err
