"""`corefboard score`: the official scorer's command line, and folders, zips and JSON besides."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from scoring.cli import reporting
from scoring.cli.arguments import ANY_PATH, GOLD_PATH, Parser, choice_of, overruled_match, scoring_of
from scoring.metrics import CONLL_METRICS, METRICS
from scoring.settings import Rules

if TYPE_CHECKING:
    from scoring.api.reports import Report
    from scoring.metrics.counts import Scores

_EXAMPLES = """examples:
  corefboard score gold.conllu answer.conllu -m muc bcub ceafe
  corefboard score gold/ answers.zip --all --json

Exit status: 0 scored, 1 a file is missing or refused, 2 wrong call."""


def main(argv: Sequence[str]) -> int:
    parser = Parser("score", "Score answers in any format against gold.", _EXAMPLES)
    parser.add_path("gold", GOLD_PATH)
    parser.add_path("answer", ANY_PATH)
    add, flag = parser.add_argument, parser.add_flag
    any_of = f"any of {', '.join(METRICS)} (default: all); write it after the paths"
    add(
        "-m",
        "--metrics",
        choices=["all", *METRICS],
        nargs="*",
        action="extend",
        metavar="METRIC",
        help=any_of,
    )
    parser.add_matching_options()
    flag("--all", help="all settings: each kind of match that gold allows, with and without singletons")
    parser.add_checking_options()
    options = parser.read(argv)
    return reporting.run(lambda: _score(options))


def _score(options: argparse.Namespace) -> int:
    from scoring.api.reports import score

    metrics = tuple(dict.fromkeys(METRICS if "all" in (options.metrics or ["all"]) else options.metrics))
    with reporting.progress_bar("Scoring") as progress:
        report = score(
            options.gold,
            options.answer,
            settings=None if options.all else choice_of(options),
            progress=progress,
            **scoring_of(options),
        )
    report = replace(report, problems=(*report.problems, *map(reporting.ignored_option, _overruled(options))))
    if options.json:
        reporting.print_json(_with_only(metrics, report.as_dict()))
    else:
        reporting.print_findings(report)
        if report.scores:
            _print_scores(report, metrics)
            reporting.print_signatures(report.signatures.values())
    return reporting.exit_status(report)


def _overruled(options: argparse.Namespace) -> list[str]:
    """What to say of the options that another one overrides."""
    given = {"-a": options.match, "-x": options.exact_match, "-s": options.keep_singletons}
    if options.all and (flags := " and ".join(flag for flag, value in given.items() if value)):
        return [f"--all overrides {flags}: all settings are scored. Leave it out to score one."]
    return overruled_match(options)


def _with_only(metrics: Sequence[str], report: dict[str, Any]) -> dict[str, Any]:
    for part in (report, *report.get("datasets", {}).values()):
        for scores in part["scores"].values():
            for metric in set(METRICS) - set(metrics):
                del scores[metric]
    return report


def _print_scores(report: "Report", metrics: Sequence[str]) -> None:
    settings = list(report.scores)
    if report.datasets:
        rows = [
            [name, *(f"{part.scores[s].conll:.2f}" if part.scores else "–" for s in settings)]
            for name, part in [*report.datasets.items(), ("macro-average", report)]
        ]
        reporting.print_table(["CoNLL F1", *settings], rows)
        print()
        if "zero" in metrics and 0 < len(report.without_zero_anaphors) < len(report.datasets):
            _print_zero_anaphors(report)
    if len(settings) > 1 and sys.stdout.isatty():
        rows = [[metric, *(_figures(report.scores[s], metric)[2] for s in settings)] for metric in metrics]
        conll = ["CoNLL score", *(f"{report.scores[s].conll:.2f}" for s in settings)]
        reporting.print_table(["F1", *settings], [*rows, conll])
        return
    # One CorefUD file gets the official scorer's lines, which programs parse.
    dashes = bool(report.datasets) or report.rules is not Rules.COREFUD
    for setting, scores in report.scores.items():
        if len(settings) > 1:
            print(f"== {setting} ==")
        for metric in metrics:
            recall, precision, f1 = _figures(scores, metric, dashes=dashes)
            print(f"{metric}\nRecall: {recall}  Precision: {precision}  F1: {f1}")
        if CONLL_METRICS.issubset(metrics):
            print(f"CoNLL score: {scores.conll:.2f}")


def _figures(scores: "Scores", metric: str, *, dashes: bool = True) -> list[str]:
    """Recall, precision and F1 as printed."""
    is_undefined = dashes and metric == "zero" and not scores.has_zero_anaphors
    return ["–" if is_undefined else f"{figure:.2f}" for figure in scores[metric]]


def _print_zero_anaphors(report: "Report") -> None:
    """Show which datasets the mean of the zero-anaphor score is taken over."""

    def cell(part: "Report", setting: str) -> str:
        if part.scores:
            return _figures(part.scores[setting], "zero")[2]
        return "–" if part.without_zero_anaphors else "not scored"

    rows = [
        [name, *(cell(part, setting) for setting in report.scores)]
        for name, part in [*report.datasets.items(), ("mean", report)]
    ]
    reporting.print_table(["Zero-anaphor F1", *report.scores], rows)
    print("A dash: gold has no zero anaphors, and the mean leaves the dataset out.\n")
