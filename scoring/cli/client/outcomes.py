"""Waiting for a submission, and showing what became of it."""

import time

from scoring.cli.client.site import Json, Refusal, Site
from scoring.cli.client.terminal import Failure, cite, figure, note, say, some_of, table
from scoring.cli.reporting import print_json

PENDING = ("queued", "running")
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 3.0


def title(submission: Json) -> str:
    return f"{'Check' if submission['is_check'] else 'Submission'} {submission['id']}"


def fetch(site: Site, id: int) -> Json:
    try:
        return site.get(f"submissions/{id}/")
    except Refusal as refusal:
        if refusal.status == 404:
            raise Failure(f"Your teams have no submission {id}.") from refusal
        raise


def wait(site: Site, submission: Json) -> Json:
    pause, told = FIRST_PAUSE, ""
    while submission["status"] in PENDING:
        if (state := _state(submission)) != told:
            note(f"{title(submission)}: {state}")
            told = state
        time.sleep(pause)
        pause = min(pause * 1.3, LONGEST_PAUSE)
        submission = site.get(f"submissions/{submission['id']}/")
    return submission


def show(site: Site, submission: Json, *, as_json: bool) -> int:
    """Print a submission, and give the exit status that it calls for."""
    if as_json:
        print_json(submission)
    else:
        for line in findings(submission):
            say(line)
        _print_datasets(submission["datasets"], submission["scores"], has_base=bool(submission.get("base")))
        say(f"{title(submission)}: {_state(submission)}")
        say(site.address + submission["page_url"])
        cite(sorted(submission.get("signatures", {}).values()))
    return 1 if submission["status"] in ("rejected", "failed") else 0


def findings(submission: Json) -> list[str]:
    """Problems, repairs and ignored files, one a line."""
    lines = [_problem(p, "") for p in submission["problems"] if p["message"] != submission["reason"]]
    for name, verdict in submission["datasets"].items():
        lines += [_problem(problem, name) for problem in verdict["problems"]]
        # A repair usually comes with a warning of its kind, which says all that and the remedy too.
        warned = {problem["code"] for problem in verdict["problems"]}
        for repair in (repair for repair in verdict["repairs"] if repair["kind"] not in warned):
            example = "".join(f", as in “{before}” → “{after}”" for before, after in repair["examples"][:1])
            lines.append(
                f"{name}: repaired {repair['count']:,}×: {repair['description'].rstrip('.')}{example}"
            )
    if submission.get("same_as_base"):
        lines.append(f"warning: nothing is new, since submission {submission['base']} has the same files")
    if submission["ignored"]:
        lines.append(f"ignored: {some_of(submission['ignored'])}")
    return lines


def _problem(problem: Json, dataset: str) -> str:
    place = ":".join(str(part) for part in (problem["file"] or dataset, problem["line"]) if part)
    return f"{place}{': ' if place else ''}{problem['severity']}: {problem['message']} [{problem['code']}]"


def _print_datasets(datasets: Json, average: Json, *, has_base: bool) -> None:
    if not datasets:
        return
    # The site's JSON may come back in any order.
    settings = sorted(average, key=lambda name: ("+" in name, name[0] != "h", name[0] != "p"))

    def figures(scores: Json) -> list[str]:
        return [figure(scores.get(setting, {}).get("conll")) for setting in settings]

    heads = ["dataset", "verdict", *["from"] * has_base]
    rows = [
        [name, verdict["state"], *([_origin(verdict)] if has_base else []), *figures(verdict["scores"])]
        for name, verdict in datasets.items()
    ]
    if average:
        rows.append(["macro-average", *[""] * (len(heads) - 1), *figures(average)])
    table([*heads, *settings], rows, text_columns=range(len(heads)))
    if average and (lacking := [name for name, verdict in datasets.items() if not verdict["scores"]]):
        say(f"No result, and counted as 0 in the average: {some_of(lacking)}")


def _origin(verdict: Json) -> str:
    if verdict["carried_from"]:
        return f"submission {verdict['carried_from']}"
    return "" if verdict["state"] == "missing" else "this upload"


def _state(submission: Json) -> str:
    status: str = submission["status"]
    verdicts = submission["datasets"].values()
    if submission["place_in_queue"]:
        return f"queued, place {submission['place_in_queue']}"
    if status == "running" and verdicts:
        return f"running, {sum(v['state'] != 'waiting' for v in verdicts)} of {len(verdicts)} datasets done"
    if status == "checked":
        return "checked, and it can be submitted. No attempt was used."
    if status == "rejected":
        return f"rejected, and no attempt was used. {submission['reason']}"
    if status != "scored":
        return f"{status}. {submission['reason']}" if submission["reason"] else status
    score = (
        "the phase hides scores" if submission["scores_hidden"] else f"CoNLL F1 {figure(submission['score'])}"
    )
    standing = "" if submission["standing"] == "valid" else f" It is {submission['standing']}."
    counts = f" It counts for “{submission['system']}”." if submission["counts"] else ""
    return f"scored; {score}.{standing}{counts}"
