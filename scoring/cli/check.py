"""`corefboard check`: the verdict on an answer, from the public input alone."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from scoring.cli import reporting
from scoring.cli.arguments import ANY_PATH, GOLD_PATH, Parser, reading_of

if TYPE_CHECKING:
    from scoring.api.reports import Report

_EXAMPLES = """examples:
  corefboard check input/es_ancora.conllu es_ancora.txt
  corefboard check input/ answers.zip --json

Exit status: 0 it would be scored, 1 a file is missing or refused, 2 wrong call."""


def main(argv: Sequence[str]) -> int:
    description = "Check answers in any format against the public input. Needs no gold."
    parser = Parser("check", description, _EXAMPLES)
    parser.add_path("input", GOLD_PATH)
    parser.add_path("answer", ANY_PATH)
    parser.add_checking_options()
    options = parser.read(argv)
    return reporting.run(lambda: _check(options))


def _check(options: argparse.Namespace) -> int:
    from scoring.api.reports import check

    with reporting.progress_bar("Checking") as progress:
        report = check(
            options.input,
            options.answer,
            move_heads=options.move_heads,
            reading=reading_of(options),
            jobs=options.jobs,
            progress=progress,
        )
    if options.json:
        reporting.print_json(report.as_dict())
    else:
        reporting.print_findings(report)
        if report.datasets:
            reporting.print_table(
                ["Dataset", "Verdict"], [[n, _verdict(r)] for n, r in report.datasets.items()]
            )
        else:
            print(f"{options.answer}: {_verdict(report)}")
    return reporting.exit_status(report)


def _verdict(report: "Report") -> str:
    if not report.ok:
        return "missing" if report.problems[0].code == "missing-dataset" else "refused"
    return "accepted with warnings" if report.problems else "accepted"
