"""`corefboard status`: your submissions and the attempts left, or one submission in full."""

import argparse
from collections.abc import Sequence

from scoring.cli.client import outcomes, selection, terminal
from scoring.cli.client.site import BRIEF, PERSISTENT, Json, Site, connect
from scoring.cli.client.terminal import WrongCall, moment, say
from scoring.cli.reporting import print_json

LISTED = 20

_EPILOG = """\
With an ID, the exit status is 1 if that submission was rejected or failed.

examples:
  corefboard status
  corefboard status 42 --wait --json"""


def main(argv: Sequence[str]) -> int:
    parser = terminal.parser("status", "Show your submissions and the attempts left.", _EPILOG)
    parser.add_argument("id", nargs="?", type=int, metavar="ID", help="show this submission in full")
    parser.add_argument("--wait", action="store_true", help="with an ID: wait until it has ended")
    parser.add_argument("--task", help="this task alone (default: all that you have a team in)")
    parser.add_argument("--phase", help="this phase alone")
    parser.add_argument("--all", action="store_true", help=f"list all submissions, not the last {LISTED}")
    parser.add_argument("--json", action="store_true", help="print the site's answers as JSON")
    options = parser.parse_args(argv)
    if options.wait and options.id is None:
        parser.error("--wait needs a submission's ID")
    return terminal.run(lambda: _overview(options) if options.id is None else _one(options))


def _one(options: argparse.Namespace) -> int:
    with connect(signed_in=True, delays=PERSISTENT if options.wait else BRIEF) as site:
        submission = outcomes.fetch(site, options.id)
        if options.wait:
            submission = outcomes.wait(site, submission)
        return outcomes.show(site, submission, as_json=options.json)


def _overview(options: argparse.Namespace) -> int:
    with connect(signed_in=True) as site:
        teams = site.get("me/")["teams"]
        tasks = [team["task"] for team in teams]
        query = {}
        if options.task:
            query["task"] = selection.pick("task", options.task, site.all("tasks/"))["slug"]
            tasks = [task for task in tasks if task == query["task"]]
        phases = [phase | {"task": task} for task in tasks for phase in site.all(f"tasks/{task}/phases/")]
        if options.phase:
            if not phases:
                raise WrongCall("--phase needs a task that you have a team in.")
            query["phase"] = selection.pick("phase", options.phase, phases)["slug"]
            phases = [phase for phase in phases if phase["slug"] == query["phase"]]
        open_phases = [_open_phase(site, phase) for phase in phases if phase["takes_uploads"]]
        if options.all:
            submissions = site.all("submissions/", **query)
        else:
            submissions = site.get("submissions/", **query, page_size=LISTED)["results"]
    if options.json:
        print_json({"submissions": submissions, "open_phases": open_phases})
        return 0
    for team in teams:
        if team["task"] in tasks and team.get("suspended"):
            say(f"The organizers of {team['task']} have suspended your team, so it cannot upload.")
    _print_submissions(submissions)
    for phase in open_phases:
        _print_attempts(phase)
    return 0


def _open_phase(site: Site, phase: Json) -> Json:
    quotas = site.all(f"tasks/{phase['task']}/phases/{phase['slug']}/quotas/")
    return {"task": phase["task"], "phase": phase["slug"], "deadline": phase["deadline"], "quotas": quotas}


def _print_submissions(submissions: Sequence[Json]) -> None:
    if not submissions:
        say("No submissions yet.")
        return
    rows = [
        [
            str(row["id"]),
            moment(row["received_at"]),
            f"{row['task']}/{row['phase']}",
            row["system"] or "-",
            row["standing"] if row["standing"] not in (None, "valid") else row["status"],
            "hidden" if row["scores_hidden"] else terminal.figure(row["score"]),
            "yes" if row["counts"] else "",
        ]
        for row in submissions
    ]
    header = ["id", "received", "phase", "system", "status", "score", "counts"]
    terminal.table(header, rows, text_columns=range(1, 5))
    terminal.cite(row.get("signature") for row in submissions)


def _print_attempts(phase: Json) -> None:
    until = f"until {moment(phase['deadline'])}" if phase["deadline"] else "with no deadline"
    say()
    say(f"{phase['task']}/{phase['phase']} is open {until}.")
    for quota in phase["quotas"]:
        count = quota["left"]
        left = "no limit on attempts" if count is None else f"{count} attempt{'s' * (count != 1)} left now"
        total = (
            ""
            if quota["left_in_total"] is None
            else f", {quota['left_in_total'] + quota['granted_left']} in all"
        )
        frees = f"; one frees up at {moment(quota['next_free_at'])}" if quota["next_free_at"] else ""
        say(f"  {quota['system'] or quota['track']}: {left}{total}{frees}")
