"""`corefboard compare`: one answer against others, with the site's intervals and tests."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from scoring.cli import printing, reporting
from scoring.cli.arguments import ANY_PATH, GOLD_PATH, Parser, choice_of, overruled_match, scoring_of

if TYPE_CHECKING:
    from scoring.api.comparing import ComparisonReport
    from scoring.tables.table import Table

_EXAMPLES = """examples:
  corefboard compare gold/ new.zip old.zip
  corefboard compare gold.conllu ours.conllu baseline.conllu llm.txt --latex

Exit status: 0 compared, 1 a file is missing or refused, 2 wrong call."""


def main(argv: Sequence[str]) -> int:
    about = "Test answer A against each B: the difference in CoNLL F1, its 95% interval and its p-value."
    parser = Parser("compare", about, _EXAMPLES)
    parser.add_path("gold", GOLD_PATH)
    parser.add_path("a", ANY_PATH)
    parser.add_paths("b", "+", "one or more answers to test A against")
    parser.add_matching_options()
    printing.add_options(parser, "differences")
    parser.add_checking_options(json=False)
    options = parser.read(argv)
    return reporting.run(lambda: _compare(options))


def _compare(options: argparse.Namespace) -> int:
    from scoring.api.comparing import compare

    with reporting.progress_bar("Comparing") as progress:
        report = compare(
            options.gold,
            [options.a, *options.b],
            setting=choice_of(options),
            progress=progress,
            **scoring_of(options),
        )
    overruled = map(reporting.ignored_option, overruled_match(options))
    report = replace(report, problems=(*report.problems, *overruled))
    if not options.json:
        reporting.print_several_findings(report.problems, report.answers)
    printing.show(options, report.as_dict, _tables(report, options))
    return reporting.exit_status(report)


def _tables(report: "ComparisonReport", options: argparse.Namespace) -> dict[str, "Table"]:
    from scoring.api.comparing import side
    from scoring.tables.differences import Differences, stacked
    from scoring.tables.signing import signed

    if not report.setting or not report.comparisons:
        return {}
    made = []
    for number, found in enumerate(report.comparisons, 1):
        pair = report.answers[found.a], report.answers[found.b]
        differences = Differences(side(pair[0]), side(pair[1]), found.contrast)
        table = differences.table(f"CoNLL F1 ({report.setting.label}) of A ({found.a}) and B ({found.b}).")
        table = replace(
            table,
            caption=table.caption if options.latex else table.caption.replace("bold is", "a star is"),
            notes=(differences.verdict(found.a, found.b), *table.notes, *report.notes),
            name=table.name if len(report.comparisons) == 1 else f"{table.name}-{number}",
        )
        made.append((found.a, found.b, signed(table, found.signature)))
    return {table.name: table for table in ([stacked(made)] if options.csv else [t for _, _, t in made])}
