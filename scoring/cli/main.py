"""The `corefboard` console script. It imports a command only to run it, so that each starts quickly."""

import os
import sys
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from importlib import import_module

Site = Callable[[list[str]], int]

FILE_COMMANDS = {
    "score": "Score an answer against gold",
    "check": "Check an answer against the public input, without scoring it",
    "explain": "Sort an answer's errors into kinds, with what each costs",
    "compare": "Test one answer against others: difference, interval and p-value",
    "stats": "Describe a corpus, and how far back answers link",
    "clean": "Repair an LLM's plaintext and report what was changed",
    "convert": "Convert between CoNLL-U, plaintext and JSON",
    "baseline": "Annotate input files with the rule-based baseline",
    "prepare": "Derive a phase's gold, input and starting points from a corpus",
}
CLIENT_COMMANDS = {
    "login": "Remember a site's address and your API token",
    "download": "Fetch a phase's data",
    "submit": "Zip, check and upload a folder of answers",
    "status": "Show your submissions and the attempts left",
    "leaderboard": "Show a phase's leaderboard",
}
SITE_COMMANDS = {
    "serve": "Start the site (--demo fills it with a demo task)",
    "worker": "Score waiting uploads, in a process of its own",
    "migrate": "Create or upgrade the database's tables",
    "add-organizer": "Create an organizer's account",
    "import-task": "Create a task from a folder with a task.toml",
    "export-task": "Write a task back to such a folder",
    "add-team": "Create an approved team and print its API token",
    "import-published": "Add published figures from CSV as reference rows",
    "export": "Write a phase's findings pack",
    "backup": "Save the database and the files",
    "restore": "Restore them into an empty site",
    "verify": "Check the stored files against their hashes",
    "prune": "Remove the files that nothing refers to",
    "manage": "Run any Django management command (manage help lists them)",
}
# The commands that need no site, each a module with `main(argv) -> int`.
TOOLS = {n: f"scoring.cli.{n}" for n in FILE_COMMANDS} | {
    n: f"scoring.cli.client.{n}" for n in CLIENT_COMMANDS
}
SITE_CHECK_FLAGS = ("--deploy", "--database", "--tag", "--list-tags", "--fail-level")
INSTALL = "pip install the corefboard wheel or its git URL"


def main(site: Site | None = None) -> int:
    """Runs the command in `sys.argv` and returns its exit status. `site` runs those that are not in TOOLS."""
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in TOOLS and not (name == "check" and _checks_the_site(arguments, site)):
        try:
            return int(import_module(TOOLS[name]).main(arguments))
        except KeyboardInterrupt:
            return 130
    site = site or _installed_site()
    if name in ("-h", "--help") or (name == "help" and not arguments):
        print("usage: corefboard COMMAND [options]     (corefboard COMMAND --help describes one)")
        groups = {"Work with files": FILE_COMMANDS, "Take part in a task": CLIENT_COMMANDS}
        for title, commands in (groups | {"Run a site": SITE_COMMANDS} if site else groups).items():
            print(f"\n{title}:", *(f"  {n:18}{summary}" for n, summary in commands.items()), sep="\n")
        if not site:
            print(f"\nOnly the scorer is installed. To run a site, {INSTALL}.")
        return 0
    if name == "--version":
        from importlib.metadata import version

        print("corefboard", version("corefboard" if site else "corefboard-scorer"))
        return 0
    if name == "help" and arguments[0] in TOOLS:
        return int(import_module(TOOLS[arguments[0]]).main(["--help"]))
    if site:
        return site(arguments if name == "manage" else [name, *arguments])
    if name.replace("_", "-") not in (*SITE_COMMANDS, "check", "help"):
        return no_such_command(name)
    print(f"corefboard: only the scorer is installed. For a site's commands, {INSTALL}.", file=sys.stderr)
    return 2


def no_such_command(name: str, others: Iterable[str] = ()) -> int:
    """Prints one line with the closest command, preferring the listed ones to `others`. Returns status 2."""
    close = get_close_matches(name.lower(), [*TOOLS, *SITE_COMMANDS]) or get_close_matches(name, list(others))
    hint = f"Did you mean {close[0]!r}?" if close else "`corefboard --help` lists them."
    print(f"corefboard: no command {name!r}. {hint}", file=sys.stderr)
    return 2


def _installed_site() -> Site | None:
    """The full package declares this entry point, and the scorer's wheel does not."""
    from importlib.metadata import entry_points

    return next((entry.load() for entry in entry_points(group="corefboard", name="site")), None)


def _checks_the_site(arguments: list[str], site: Site | None) -> bool:
    """Django has a `check` too. Away from a site, its "no issues" would pass for a verdict on answers."""
    if arguments:
        return any(argument.startswith(SITE_CHECK_FLAGS) for argument in arguments)
    configured = any(os.environ.get(name, "").strip() for name in ("COREFBOARD_DATA", "DATABASE_URL"))
    return configured and bool(site or _installed_site())
