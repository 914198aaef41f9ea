"""Today's code has all that a program written against release 1 can name."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.releases import recording
from tests.releases.kept import MIGRATIONS, PATHS, SURFACE
from tests.services import Site

ROOT = Path(__file__).parents[2]
# In a fresh process, as a worker or another web server would load them.
LOAD = """
import json, os, pkgutil, sys
paths = json.loads(sys.argv[1])
os.environ["DJANGO_SETTINGS_MODULE"] = paths["settings"]
from celery.app.utils import find_app
from django.conf import settings
app = find_app(paths["celery app"])
app.loader.import_default_modules()
for path in paths["importable"]:
    pkgutil.resolve_name(path)
backends = settings.AUTHENTICATION_BACKENDS
print(json.dumps({"celery tasks": list(app.tasks), "authentication backends": backends}))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("surface")) as site:
        yield site


@pytest.fixture(scope="module")
def today(site):
    return recording.surface(site, SURFACE["commands"])


def assert_takes_the_same_calls(old, new):
    """Parameters keep their names, places and defaults. New ones are optional, and take no one's place."""
    by_name = {parameter[0]: parameter for parameter in new}
    for place, (name, kind, default) in enumerate(old):
        assert name in by_name
        _, kind_now, default_now = by_name.pop(name)
        assert kind_now in (kind, "POSITIONAL_OR_KEYWORD"), name
        assert kind == "KEYWORD_ONLY" or new[place][0] == name
        assert default in ("required", default_now) or (
            default == "optional" and default_now != "required"
        ), name
    assert [
        name for name, kind, default in by_name.values() if default == "required" and "VAR" not in kind
    ] == []


@pytest.mark.parametrize("name", SURFACE["scoring"])
def test_scoring_still_exports(today, name):
    old, new = SURFACE["scoring"][name], today["scoring"][name]
    assert old.get("type") == new.get("type")
    assert old.get("members", {}).items() <= new.get("members", {}).items()
    assert set(old.get("bases", ())) <= set(new.get("bases", ()))
    assert old.get("attributes", {}).keys() <= new.get("attributes", {}).keys()
    methods = [(described, new["attributes"][key]) for key, described in old.get("attributes", {}).items()]
    for then, now in [(old, new), *methods]:
        if "parameters" in then:
            assert_takes_the_same_calls(then["parameters"], now["parameters"])


@pytest.mark.parametrize("name", SURFACE["commands"])
def test_a_command_still_takes_its_arguments(today, name):
    old, new = SURFACE["commands"][name], today["commands"][name]
    assert new is not None
    assert set(new["required"]) <= set(old["required"])
    assert old["flags"].keys() <= new["flags"].keys()
    for flag, then in old["flags"].items():
        now = new["flags"][flag]
        assert now["values"] == then["values"], flag
        assert not now["choices"] or set(then["choices"]) <= set(now["choices"]), flag
    # As argparse's nargs: an argument may come to take more values or none, and a new one is optional.
    wider = {None: (None, "?", "+", "*"), "?": ("?", "*"), "+": ("+", "*"), "*": ("*",)}
    count = len(old["positionals"])
    assert all(
        now in wider[then] for then, now in zip(old["positionals"], new["positionals"][:count], strict=True)
    )
    assert set(new["positionals"][count:]) <= {"?", "*"}


@pytest.mark.parametrize("part", ["routes", "variables"])
def test_every_route_is_still_served_and_every_variable_read(today, part):
    assert set(SURFACE[part]) - set(today[part]) == set()


def test_stored_and_configured_paths_still_load(site):
    found = json.loads(recording.script(site, "-c", LOAD, json.dumps(PATHS)))
    for part, names in found.items():
        assert set(PATHS[part]) <= set(names)


def test_the_console_script_that_release_1_installed_still_runs_every_kind_of_command(site):
    """An editable install keeps its script when the checkout is updated."""
    script = f"import pkgutil, sys; sys.exit(pkgutil.resolve_name({PATHS['console script']!r})())"
    assert "--keep-singletons" in recording.script(site, "-c", script, "score", "--help")
    assert "migrate" in recording.script(site, "-c", script, "manage", "help")


@pytest.mark.parametrize("name", MIGRATIONS)
def test_a_released_migration_is_not_rewritten(name):
    assert hashlib.sha256((ROOT / name).read_bytes()).hexdigest() == MIGRATIONS[name]
