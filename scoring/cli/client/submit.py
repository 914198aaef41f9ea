"""`corefboard submit`: zip, check and upload answers."""

import argparse
from collections.abc import Sequence

from scoring.cli.arguments import existing_path
from scoring.cli.client import entries, outcomes, packing, selection, terminal
from scoring.cli.client.entries import Entry
from scoring.cli.client.selection import Place
from scoring.cli.client.site import PERSISTENT, Json, Outage, Site, connect
from scoring.cli.client.terminal import Failure, WrongCall, note, utf8

_EPILOG = """\
The free check comes first, and nothing is submitted if it finds an error. It is
skipped near the deadline, and whenever it is slow or rate-limited.

Running the command again is safe: answers that the site already has from this
system are not counted twice.

examples:
  corefboard submit answers/ --track llm --system my-model --wait
  corefboard submit es_ancora.txt --base 42 --wait
  corefboard submit answers.zip --check-only

Exit status: 0 received (with --wait: scored), 1 refused or rejected, 2 wrong call."""


def _parser() -> argparse.ArgumentParser:
    parser = terminal.parser("submit", "Zip, check and upload a system's answers.", _EPILOG)
    add = parser.add_argument
    add("path", type=existing_path, metavar="FOLDER_OR_ZIP", help="the answers, one file a dataset")
    selection.add_options(parser)
    add("--track", help="the track's short name (default: the system's, or the only one possible)")
    add("--system", type=utf8, help="the system's name, created on first use (default: your only one)")
    add("--note", type=utf8, default="", help="a remark for your team and the organizers")
    add(
        "--base",
        type=int,
        metavar="ID",
        help="take the datasets that are left out from this scored submission of your team; "
        "its task, phase, track, system and --move-heads become the defaults",
    )
    add("--wait", action="store_true", help="wait for the result and print it")
    add("--partial", action="store_true", help="score it even if datasets are missing or refused (as 0)")
    add("--move-heads", action="store_true", help="derive heads from the input's dependency trees")
    add("--again", action="store_true", help="use an attempt even if the site has these very answers")
    checking = parser.add_mutually_exclusive_group()
    checking.add_argument("--check-only", action="store_true", help="check, and do not submit")
    checking.add_argument("--no-check", action="store_true", help="submit without the free check")
    return parser


def main(argv: Sequence[str]) -> int:
    options = _parser().parse_args(argv)
    return terminal.run(lambda: _run(options))


def _run(options: argparse.Namespace) -> int:
    with connect(signed_in=True, delays=PERSISTENT) as site:
        teams = selection.own_teams(site)
        if options.base is not None:
            _follow_base(site, options)
        place = selection.find_place(site, options, teams)
        task = place.task["slug"]
        if task not in teams:
            raise Failure(f"You have no team in {task}. Create or join one at {site.address}/tasks/{task}/")
        with packing.packed(options.path, _datasets(place), has_base=options.base is not None) as package:
            entry = _entry(options, place, package, site.all(f"tasks/{task}/systems/"))
            if options.check_only:
                outcome = entries.check(site, entry)
            else:
                outcome = _submit(site, entry, teams[task], options)
        if options.wait:
            outcome = _wait(site, outcome)
        status = outcomes.show(site, outcome, as_json=options.json)
    if outcome["status"] in outcomes.PENDING:
        note(f"Follow it with: corefboard status {outcome['id']} --wait")
    return status


def _follow_base(site: Site, options: argparse.Namespace) -> None:
    """Fill in the options that were not given. Whether it may be a base is for the site to say."""
    base = outcomes.fetch(site, options.base)
    if "base" not in base:
        # It would ignore the field, and with --partial count the other datasets as 0.
        raise Failure("This site's release of corefboard takes no base. Submit every dataset.")
    for name in ("task", "phase", "track", "system", "move_heads"):
        setattr(options, name, getattr(options, name) or base[name])


def _datasets(place: Place) -> list[str]:
    if place.phase["state"] == "upcoming":
        raise Failure(f"{place} opens at {terminal.moment(place.phase['opens'])}.")
    if not place.phase["datasets"]:
        raise Failure(f"{place} has no data yet.")
    return [dataset["name"] for dataset in place.phase["datasets"]]


def _entry(options: argparse.Namespace, place: Place, package: packing.Package, systems: list[Json]) -> Entry:
    name = (options.system or "").strip()
    if not name and not options.check_only:
        possible = [s for s in systems if (options.track or s["track"]).casefold() == s["track"].casefold()]
        if len(possible) != 1:
            known = "".join(f"“{system['name']}”, " for system in possible)
            raise WrongCall(f"Name the system with --system: {known}{'or ' if known else ''}any new name.")
        name = possible[0]["name"]
    tracks = place.task["tracks"]
    own = {system["track"] for system in systems if not name or entries.same_name(system["name"], name)}
    fitting = [track for track in tracks if all(f.is_among(track["formats"]) for f in package.formats)]
    usual = [track for track in (tracks if name else fitting) if track["slug"] in own]
    return Entry(
        place=place,
        package=package,
        track=selection.pick("track", options.track, tracks, usual, fitting)["slug"],
        system=name,
        partial=options.partial,
        move_heads=options.move_heads,
        note=options.note,
        base=options.base,
    )


def _submit(site: Site, entry: Entry, team: str, options: argparse.Namespace) -> Json:
    """The submission, or the check that stopped it."""
    # An organizer's list holds every team's submissions.
    earlier = [row for row in site.all(entry.place.path("submissions")) if row["team"] == team]
    if not options.again and (twin := entries.already_submitted(entry, earlier)):
        note(f"The site already has these answers as submission {twin['id']}. (--again submits them anew.)")
        return site.get(f"submissions/{twin['id']}/")
    wants_check = entry.place.phase["takes_uploads"] and not options.no_check
    if wants_check and (checked := entries.check_if_there_is_time(site, entry)):
        if checked["status"] == "rejected":
            note("Nothing was submitted.")
            return checked
        if checked.get("same_as_base") and not options.again:
            raise Failure(
                f"Submission {entry.base} already has these very files, so nothing was submitted. "
                "(--again submits them anew.)"
            )
        if not options.wait:
            for line in outcomes.findings(checked):
                note(line)
    receipt = entries.submit(site, entry, earlier)
    note(f"Received as submission {receipt['id']}: “{entry.system}” in {entry.place}, track {entry.track}.")
    return receipt


def _wait(site: Site, submission: Json) -> Json:
    try:
        return outcomes.wait(site, submission)
    except Outage as outage:
        later = f"corefboard status {submission['id']}"
        raise Failure(f"{outage} The submission is safe; see it later with `{later}`.") from outage
