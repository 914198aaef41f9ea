"""The site's part of the `corefboard` command, which finds `manage` through an entry point."""

import os
import sys
import tempfile
from importlib.util import find_spec

from scoring.cli import main as console

SETTINGS = "leaderboard.config.settings"
# Reading INSTALLED_APPS would load the settings, which create the data folder.
COMMAND_PACKAGES = (
    *("submissions", "leaderboard", "allauth.account", "rest_framework", "drf_spectacular", "django.core"),
    *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions", "staticfiles")),
)
QUESTIONS = ("help", "version", "-h", "--help", "--version")


def main() -> int:
    """What the console scripts that release 1 installed call."""
    return console.main(manage)


def manage(arguments: list[str]) -> int:
    """Runs a management command and returns its exit status. A typo or a call for help creates no file."""
    import django
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line, get_commands
    from django.db import OperationalError

    name, *rest = arguments or ["help"]
    command = name if name.startswith("-") else name.replace("-", "_")
    own_settings = os.environ.setdefault("DJANGO_SETTINGS_MODULE", SETTINGS) == SETTINGS
    if (name in QUESTIONS or rest in (["-h"], ["--help"])) and not settings.configured:
        # Given a folder that exists and a secret, the settings write nothing.
        os.environ.update(COREFBOARD_DATA=tempfile.gettempdir(), COREFBOARD_SECRET_KEY="unused")
    try:
        if own_settings and command not in (*own_commands(), *QUESTIONS):
            return console.no_such_command(name, own_commands())
        django.setup()
        if command not in (*get_commands(), *QUESTIONS):
            return console.no_such_command(name, get_commands())
        execute_from_command_line(["corefboard", command, *rest])
    except ImproperlyConfigured as error:
        print(f"corefboard: {error}", file=sys.stderr)
        return 2
    except OperationalError as error:
        print(f"corefboard: the database cannot be used: {str(error).splitlines()[0]}", file=sys.stderr)
        return 1
    return 0


def own_commands() -> set[str]:
    """The names of the management commands, found without loading the settings."""
    from django.core.management import find_commands

    # Unlike an import, find_spec runs none of a package's own code, which may read the settings.
    specs = filter(None, map(find_spec, COMMAND_PACKAGES))
    folders = (folder for spec in specs for folder in spec.submodule_search_locations or ())
    return {name for folder in folders for name in find_commands(f"{folder}/management")}
