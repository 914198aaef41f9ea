"""Which task, phase and track a command is about: the one named, or the only one possible."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.cli.client.site import Json, Site
from scoring.cli.client.terminal import Failure, WrongCall


@dataclass(frozen=True, slots=True)
class Place:
    task: Json
    phase: Json

    def __str__(self) -> str:
        return f"{self.task['slug']}/{self.phase['slug']}"

    def path(self, rest: str) -> str:
        return f"tasks/{self.task['slug']}/phases/{self.phase['slug']}/{rest}/"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--task", help="the task's short name (default: the only one you have a team in)")
    parser.add_argument("--phase", help="the phase's short name (default: the only open one)")
    parser.add_argument("--json", action="store_true", help="print the site's answer as JSON")


def pick(kind: str, wanted: str | None, rows: Sequence[Json], *likely: Sequence[Json]) -> Json:
    """Unless one is wanted, the choice is among the first of `likely` that is not empty, else among all."""
    if wanted:
        # Slugs may differ in case alone, so the exact one goes first.
        for row in sorted(rows, key=lambda row: row["slug"] != wanted):
            if row["slug"].casefold() == wanted.casefold():
                return row
        raise WrongCall(f"There is no {kind} “{wanted}”. Choose from: {_slugs(rows) or 'none'}.")
    possible = next(filter(None, likely), rows)
    if not possible:
        raise Failure(f"There is no {kind} yet.")
    if len(possible) > 1:
        raise WrongCall(f"Name the {kind} with --{kind}: {_slugs(possible)}.")
    return possible[0]


def own_teams(site: Site) -> dict[str, str]:
    """The reader's team in each task."""
    return {team["task"]: team["name"] for team in site.get("me/")["teams"]} if site.signed_in else {}


def find_place(site: Site, options: argparse.Namespace, teams: dict[str, str]) -> Place:
    tasks = site.all("tasks/")
    running = [task for task in tasks if not task["archived"]]
    task = pick("task", options.task, tasks, [task for task in running if task["slug"] in teams], running)
    phases = site.all(f"tasks/{task['slug']}/phases/")
    open_now = [phase for phase in phases if phase["takes_uploads"] or phase["state"] == "open"]
    begun = [phase for phase in phases if phase["state"] != "upcoming"]
    return Place(task, pick("phase", options.phase, phases, open_now, begun))


def _slugs(rows: Sequence[Json]) -> str:
    return ", ".join(row["slug"] for row in rows)
