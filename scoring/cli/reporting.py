"""What a command shows: progress, problems, tables and its exit status."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from scoring.problems import Problem, Refused, Severity

if TYPE_CHECKING:
    from scoring.api.comparing import ComparisonReport
    from scoring.api.reports import Report


def ignored_option(message: str) -> Problem:
    return Problem(Severity.WARNING, "ignored-option", "", None, message)


def run(command: Callable[[], int | None]) -> int:
    """Run a command so that a refusal, a closed pipe, Ctrl-C or a narrow encoding ends in no traceback."""
    # Nothing here multiplies matrices, and starting numpy's threads takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
    try:
        status = command() or 0
        sys.stdout.flush()
    except Refused as refused:
        print_problems(refused.problems)
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status


def exit_status(report: "Report | ComparisonReport") -> int:
    if any(problem.code == "not-a-collection" for problem in report.problems):
        return 2
    return 0 if report.ok else 1


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # No thread refreshes it, because worker processes are forked meanwhile.
    columns = (label, BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def print_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        place = ":".join(str(part) for part in (problem.file, problem.line) if part)
        _say(f"{place}{': ' if place else ''}{problem.severity}: {problem.message} [{problem.code}]")


def print_findings(report: "Report") -> None:
    """Problems, repairs and ignored files, on standard error."""
    print_several_findings(report.problems, {"": report})


def print_several_findings(problems: Iterable[Problem], answers: Mapping[str, "Report"]) -> None:
    """The problems of all answers, then each one's repairs and ignored files under its name."""
    print_problems(problems)
    for answer, report in answers.items():
        _print_changes(report, f"{answer}: " if answer else "")


def _print_changes(report: "Report", lead: str) -> None:
    for name, part in (report.datasets or {"": report}).items():
        for repair in part.repairs:
            example = "".join(f", as in {before!r} → {after!r}" for before, after in repair.examples[:1])
            what = f"repaired {repair.count:,}×: {repair.description.rstrip('.')}{example}"
            _say(f"{lead}{name}: {what}" if name else lead + what)
    if report.ignored:
        more = f" and {len(report.ignored) - 10:,} more" if len(report.ignored) > 10 else ""
        _say(f"{lead}ignored: {', '.join(report.ignored[:10])}{more}")


def print_signatures(signatures: Iterable[str | None]) -> None:
    """Each distinct one, on standard error: programs parse the lines of standard output."""
    sys.stdout.flush()
    for signature in dict.fromkeys(filter(None, signatures)):
        _say(f"Signature: {signature}")


def _say(line: str) -> None:
    print(line, file=sys.stderr)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """The first column is on the left, and the others are on the right."""
    if not sys.stdout.isatty():
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        for first, *rest in (header, *rows):
            print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = [
        Column(title.replace("+", "\n+"), justify="right" if index else "left", overflow="fold")
        for index, title in enumerate(header)
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, highlight=False, emoji=False).print(table)
