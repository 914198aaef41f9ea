import re
import subprocess
import sys

import pytest

from leaderboard.config import cli

COMMANDS = [
    name
    for line in re.findall(r"^  ([\w-]+(?:, \w+)?) ", cli.USAGE, re.MULTILINE)
    for name in line.split(", ")
]


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["corefboard", *arguments])
    try:
        return cli.main()
    except SystemExit as stop:
        return stop.code


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "manage"])
def test_every_listed_command_has_its_help(command, monkeypatch, capsys):
    assert run(monkeypatch, command, "--help") == 0
    assert capsys.readouterr().out.startswith(f"usage: corefboard {command} ")


def test_an_unknown_command_is_one_line(monkeypatch, capsys):
    assert run(monkeypatch, "scoer") == 2
    assert capsys.readouterr().err == "corefboard: no command 'scoer'. `corefboard --help` lists them.\n"


def test_check_without_files_is_djangos_only_at_a_site(db, monkeypatch, capsys):
    assert run(monkeypatch, "check") == 0
    assert "no issues" in capsys.readouterr().out
    monkeypatch.delenv("COREFBOARD_DATA")
    monkeypatch.delenv("DATABASE_URL", raising=False)
    assert run(monkeypatch, "check") == 2
    assert "required" in capsys.readouterr().err


def test_the_commands_for_files_and_the_client_import_no_django():
    code = "import sys; from leaderboard.config.cli import TOOLS, import_module; "
    code += "[import_module(name) for name in TOOLS.values()]; print('django' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
