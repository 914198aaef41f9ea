"""The console script where only the scorer is installed. `.ci/installs` tries the real wheels."""

import ast
import importlib.metadata
import sys
import tomllib
from pathlib import Path

import pytest

import scoring
from scoring.cli import main

PACKAGE = Path(scoring.__file__).parent
UNIX_ONLY = {"curses", "fcntl", "grp", "posix", "pty", "pwd", "readline", "resource", "termios", "tty"}


@pytest.fixture
def run(monkeypatch, capsys):
    monkeypatch.setattr(importlib.metadata, "entry_points", lambda **_: ())

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["corefboard", *arguments])
        try:
            status = main.main()
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("command", [*main.SITE_COMMANDS, "import_task", "check --deploy", "serve --help"])
def test_a_site_command_says_in_one_line_what_to_install(run, command):
    status, out, err = run(*command.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "pip install the corefboard wheel" in err


def test_the_help_lists_only_the_commands_that_work(run):
    status, out, _ = run("--help")
    assert status == 0
    assert [line.split()[0] for line in out.splitlines() if line.startswith("  ")] == list(main.TOOLS)
    assert "pip install" in out
    assert run("help", "score")[1].startswith("usage: corefboard score ")


def test_a_mistyped_command_suggests_the_right_one(run):
    assert run("scroe") == (2, "", "corefboard: no command 'scroe'. Did you mean 'score'?\n")


def test_check_is_the_scorers_even_beside_another_programs_database(run, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "sqlite:///other")
    assert "required" in run("check")[2]


def test_the_scorer_imports_just_what_its_wheel_declares_and_nothing_that_windows_lacks():
    nodes = [node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    imported = {module.partition(".")[0] for module in modules}
    hooks = tomllib.loads((PACKAGE / "pyproject.toml").read_text())["tool"]["hatch"]["metadata"]["hooks"]
    declared = {name.replace("-", "_") for name in hooks["custom"]["needs"]}
    assert imported - sys.stdlib_module_names - {"scoring"} == declared
    assert imported & UNIX_ONLY == set()
