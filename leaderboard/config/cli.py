"""The `corefboard` console script. It imports a command only to run it, so scoring loads no Django."""

import os
import sys
from importlib import import_module

# Commands that need no site, each a module with `main(argv) -> int`.
TOOLS = {
    **{n: f"scoring.cli.{n}" for n in ("score", "check", "clean", "convert", "baseline", "prepare")},
    **{n: f"scoring.cli.client.{n}" for n in ("login", "download", "submit", "status", "leaderboard")},
}
DJANGO_CHECK_FLAGS = ("--deploy", "--database", "--tag", "--list-tags", "--fail-level")

USAGE = """\
usage: corefboard COMMAND [options]     (corefboard COMMAND --help describes one)

Work with files:
  score             Score an answer against gold
  check             Check an answer against the public input, without scoring it
  clean             Repair an LLM's plaintext and report what was changed
  convert           Convert between CoNLL-U, plaintext and JSON
  baseline          Annotate input files with the rule-based baseline
  prepare           Derive a phase's gold, input and starting points from a corpus

Take part in a task:
  login             Remember a site's address and your API token
  download          Fetch a phase's data
  submit            Zip, check and upload a folder of answers
  status            Show your submissions and the attempts left
  leaderboard       Show a phase's leaderboard

Run a site:
  serve             Start the site (--demo fills it with a demo task)
  add-organizer     Create an organizer's account
  import-task       Create a task from a folder with a task.toml
  export-task       Write a task back to such a folder
  add-team          Create an approved team and print its API token
  import-published  Add published figures from CSV as reference rows
  export            Write a phase's findings pack
  backup, restore   Save or restore the database and the files
  manage            Run any Django management command (manage help lists them)
"""


def main() -> int:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("-h", "--help") or (name == "help" and not arguments):
        print(USAGE, end="")
        return 0
    if name == "--version":
        from importlib.metadata import version

        print(f"corefboard {version('corefboard')}")
        return 0
    if name == "manage":
        return manage(arguments)
    if name not in TOOLS or _is_djangos_check(name, arguments):
        return manage([name, *arguments])
    try:
        status: int = import_module(TOOLS[name]).main(arguments)
    except KeyboardInterrupt:
        return 130
    return status


def _is_djangos_check(name: str, arguments: list[str]) -> bool:
    """Both programs have a `check`. Away from a site, "no issues" would pass for a verdict on answers."""
    if name != "check":
        return False
    if arguments:
        return any(argument.startswith(DJANGO_CHECK_FLAGS) for argument in arguments)
    # Imported late, since it loads Django and the tools must start quickly.
    from leaderboard.config import environment

    return bool(environment.text("COREFBOARD_DATA") or environment.text("DATABASE_URL"))


def manage(arguments: list[str]) -> int:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.config.settings")
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line, get_commands
    from django.db import OperationalError

    try:
        django.setup()
        name, *rest = arguments or ["help"]
        command = name if name.startswith("-") else name.replace("-", "_")
        if command not in {*get_commands(), "help", "version", "-h", "--help", "--version"}:
            print(f"corefboard: no command {name!r}. `corefboard --help` lists them.", file=sys.stderr)
            return 2
        execute_from_command_line(["corefboard", command, *rest])
    except ImproperlyConfigured as error:
        print(f"corefboard: {error}", file=sys.stderr)
        return 2
    except OperationalError as error:
        print(f"corefboard: the database cannot be used: {str(error).splitlines()[0]}", file=sys.stderr)
        return 1
    return 0
