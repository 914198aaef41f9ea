"""`corefboard download`: fetch a phase's data."""

import argparse
import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from scoring.cli.client import selection, terminal
from scoring.cli.client.selection import Place
from scoring.cli.client.site import Json, Site, connect
from scoring.cli.client.terminal import Failure
from scoring.cli.reporting import print_json

_EPILOG = """\
Each file is checked against its SHA-256. One that is already there is not fetched
again; one that the organizers have changed is replaced.

Licensed data needs a login and a team. If you have yet to accept the task's terms,
they are printed with their version, which you then give to --accept-terms.

examples:
  corefboard download --list
  corefboard download input-text --phase test --to data"""


def main(argv: Sequence[str]) -> int:
    parser = terminal.parser("download", "Fetch a phase's data.", _EPILOG)
    parser.add_argument("names", nargs="*", metavar="NAME", help="the downloads to fetch (default: all)")
    parser.add_argument("--to", type=Path, metavar="FOLDER", help="where to put them (default: TASK-PHASE)")
    parser.add_argument("--list", action="store_true", help="list the downloads, and fetch nothing")
    parser.add_argument(
        "--accept-terms", type=int, metavar="VERSION", help="accept the terms that you have read"
    )
    selection.add_options(parser)
    options = parser.parse_intermixed_args(argv)
    return terminal.run(lambda: _download(options))


def _download(options: argparse.Namespace) -> int:
    with connect(signed_in=False) as site:
        place = selection.find_place(site, options, selection.own_teams(site))
        if options.accept_terms is not None:
            place = _accept(site, place, options.accept_terms)
        offered: list[Json] = place.phase["downloads"]
        # An older site has no such key.
        if restricted := place.phase.get("restricted_downloads"):
            if options.list and not options.json:
                _list(restricted, as_json=False)
            raise _kept_from(site, place)
        if place.phase["state"] == "upcoming" and not offered:
            raise Failure(f"{place} opens at {terminal.moment(place.phase['opens'])}, and its data with it.")
        if not offered:
            raise Failure(f"{place} has no downloads.")
        wanted = [selection.pick("download", name, offered) for name in options.names] or offered
        if options.list:
            _list(wanted, as_json=options.json)
            return 0
        folder: Path = options.to or Path(_safe_name(str(place).replace("/", "-")))
        folder.mkdir(parents=True, exist_ok=True)
        saved = []
        for item in wanted:
            target = folder / _file_name(item, offered)
            is_new = not _holds(target, item)
            if is_new:
                _fetch(site, place.path(f"downloads/{item['slug']}"), item, target)
            if not options.json:
                terminal.say(f"{target}{'' if is_new else ' (already there)'}")
            saved.append(item | {"path": str(target)})
    if options.json:
        print_json({"downloads": saved})
    return 0


def _accept(site: Site, place: Place, version: int) -> Place:
    """The phase as it is offered afterwards."""
    if not site.signed_in:
        raise Failure(f"To accept terms, first run: corefboard login {site.address}")
    task = f"tasks/{place.task['slug']}/"
    site.post(f"{task}terms/", {"version": version})
    terminal.note(f"You have accepted version {version} of the terms.")
    return Place(place.task, site.get(f"{task}phases/{place.phase['slug']}/"))


def _kept_from(site: Site, place: Place) -> Failure:
    refusal = place.phase["data_refusal"]
    advice = f"See {site.address}{refusal['page_url']}"
    if licences := sorted({each["licence"] for each in place.phase["datasets"] if each["licence"]}):
        terminal.note(f"Licences: {terminal.some_of(licences)}")
    if refusal["code"] == "sign-in":
        advice = f"Then run: corefboard login {site.address}"
    elif refusal["code"] == "terms-not-accepted":
        for line in ["", *place.task["terms"].splitlines(), ""]:
            terminal.note(line)
        version = place.task["terms_version"]
        advice = f"If you accept the terms above, run this again with --accept-terms {version}"
    return Failure(f"{refusal['detail']} {advice}")


def _list(downloads: Sequence[Json], *, as_json: bool) -> None:
    if as_json:
        print_json({"downloads": downloads})
    else:
        rows = [[item["slug"], item["title"], f"{item['size']:,}"] for item in downloads]
        terminal.table(["name", "what it is", "bytes"], rows, text_columns=range(2))


def _safe_name(name: str) -> str:
    """The site proposes a name, never a path or a hidden file."""
    return re.sub(r"[^\w. +()-]", "_", name.replace("\\", "/").rpartition("/")[2]).lstrip(". ") or "download"


def _file_name(item: Json, offered: Sequence[Json]) -> str:
    name = _safe_name(item["file_name"])
    is_shared = sum(_safe_name(other["file_name"]).casefold() == name.casefold() for other in offered) > 1
    return _safe_name(f"{item['slug']}-{name}") if is_shared else name


def _holds(path: Path, item: Json) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(hashlib.file_digest(file, "sha256").hexdigest() == item["sha256"])


def _fetch(site: Site, path: str, item: Json, target: Path) -> None:
    partial = target.with_name(f".corefboard-{os.getpid()}.part")
    try:
        with partial.open("wb") as file, terminal.transfer_bar(target.name) as progress:
            site.download(path, file, item["size"], progress)
        if not _holds(partial, item):
            raise Failure(f"{target.name} arrived damaged, or has just been changed. Run this again.")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
