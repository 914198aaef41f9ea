"""`corefboard explain`: an answer's errors by kind, with what each kind costs."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from scoring.cli import printing, reporting
from scoring.cli.arguments import ANY_PATH, GOLD_PATH, Parser, choice_of, overruled_match, scoring_of

if TYPE_CHECKING:
    from scoring.api.explaining import ErrorReport
    from scoring.tables.table import Table

_EXAMPLES = """examples:
  corefboard explain gold.conllu answer.conllu -x --examples 10
  corefboard explain gold/ answers.zip --csv --table datasets

Exit status: 0 explained, 1 a file is missing or refused, 2 wrong call."""


def main(argv: Sequence[str]) -> int:
    about = "Sort an answer's errors into seven kinds, and show the CoNLL F1 that each kind costs."
    parser = Parser("explain", about, _EXAMPLES)
    parser.add_path("gold", GOLD_PATH)
    parser.add_path("answer", ANY_PATH)
    parser.add_matching_options()
    add = parser.add_argument
    add("--examples", type=_number, default=3, metavar="N", help="examples of each kind (default: 3)")
    printing.add_options(parser, "kinds", "datasets", "upos", "examples")
    parser.add_checking_options(json=False)
    options = parser.read(argv)
    return reporting.run(lambda: _explain(options))


def _number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a number from 0, found {text!r}")
    return int(text)


def _explain(options: argparse.Namespace) -> int:
    from scoring.api.explaining import explain

    with reporting.progress_bar("Explaining") as progress:
        report = explain(
            options.gold,
            options.answer,
            setting=choice_of(options),
            examples=options.examples,
            progress=progress,
            **scoring_of(options),
        )
    overruled = map(reporting.ignored_option, overruled_match(options))
    report = replace(report, problems=(*report.problems, *overruled))
    if not options.json:
        reporting.print_findings(report)
    tables = _tables(report, options)
    if options.json or options.csv or options.latex or options.table:
        printing.show(options, report.as_dict, tables)
    elif tables:
        # Sentences read better as paragraphs than in a table's cells.
        del tables["examples"]
        printing.show(options, report.as_dict, tables, f"Signature: {report.cited_as}")
        _print_examples(report)
    return reporting.exit_status(report)


def _tables(report: "ErrorReport", options: argparse.Namespace) -> dict[str, "Table"]:
    from scoring.api.running import why_unscored
    from scoring.tables import errors
    from scoring.tables.signing import signed

    found, setting = report.explanation, report.setting
    if not found or not setting:
        return {}
    scope = setting.label
    if report.datasets:
        scope += "; counts are summed and scores macro-averaged over datasets"
    datasets = {
        name: part.explanation or why_unscored(part.problems)
        for name, part in (report.datasets or {options.gold.name: report}).items()
    }
    unscored = [name for name, part in datasets.items() if isinstance(part, str)]
    tables = [
        errors.by_kind(found, scope, *errors.unscored_note(unscored, len(datasets))),
        *([errors.by_dataset(datasets)] if report.datasets or options.table == "datasets" else []),
        errors.by_upos(found),
        errors.examples(found),
    ]
    if not (options.csv or options.latex or options.table):
        return {table.name: table for table in tables}
    # A table that is printed alone, or as a file, must carry the signature itself.
    return {t.name: signed(t, report.cited_as) if t.name in ("kinds", "datasets") else t for t in tables}


def _print_examples(report: "ErrorReport") -> None:
    from scoring.tables.render.terminal import paragraph, plain

    for kind, loss in report.errors.items():
        if loss.examples:
            print(f"\n{kind.label}: {len(loss.examples)} of {loss.count:,}")
        for example in loss.examples:
            print(plain(f"  {example.dataset}, document {example.document}"))
            for excerpt in example.excerpts:
                print(
                    "    "
                    + paragraph(excerpt.described, max(printing.width() - 6, 20)).replace("\n", "\n      ")
                )
