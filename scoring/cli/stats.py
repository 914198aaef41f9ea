"""`corefboard stats`: a corpus's sizes and range, and how far back answers link."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from scoring.cli import printing, reporting
from scoring.cli.arguments import GOLD_PATH, Parser, choice_of, overruled_match, scoring_of

_EXAMPLES = """examples:
  corefboard stats gold/ --table sizes
  corefboard stats answer.txt --input input.conllu --json
  corefboard stats gold/ new.zip old.zip --table distances

With --csv, the default table is sizes, or distances if there are answers.
Exit status: 0 described, 1 a file is missing or refused, 2 wrong call."""
_TABLES = ("sizes", "entities", "mentions", "singletons", "mention-types", "distances")


def main(argv: Sequence[str]) -> int:
    about = "Describe a corpus: sizes, entities, mentions and range. With answers, also links by distance."
    parser = Parser("stats", about, _EXAMPLES)
    parser.add_path("path", f"{GOLD_PATH}; with --input, an answer in any format")
    parser.add_paths("answer", "*", "answers to PATH, which is then their gold")
    parser.add_matching_options()
    printing.add_options(parser, *_TABLES)
    parser.add_checking_options(json=False)
    options = parser.read(argv)
    if options.table == "distances" and not options.answer:
        parser.error("the table of distances needs gold and at least one answer")
    return reporting.run(lambda: _stats(options))


def _stats(options: argparse.Namespace) -> int:
    from scoring.api.describing import stats
    from scoring.api.description_tables import tables_of
    from scoring.tables.distances import bars
    from scoring.tables.render.terminal import plain

    with reporting.progress_bar("Counting") as progress:
        report = stats(
            options.path,
            options.answer,
            setting=choice_of(options),
            progress=progress,
            **scoring_of(options),
        )
    report = replace(report, problems=(*report.problems, *map(reporting.ignored_option, _unused(options))))
    if not options.json:
        reporting.print_several_findings(report.problems, report.answers or {"": report})
    printing.show(options, report.as_dict, tables_of(report, options.path.name or str(options.path)))
    is_readable = not (options.json or options.csv or options.latex)
    if is_readable and report.links and options.table in (None, "distances"):
        for name, answer in report.answers.items():
            if answer.links:
                print(f"\n{plain(name)}: linked [%], by distance", *bars(answer.links), sep="\n")
    return reporting.exit_status(report)


def _unused(options: argparse.Namespace) -> list[str]:
    if options.answer:
        return overruled_match(options)
    given = {"-a": options.match, "-x": options.exact_match, "-s": options.keep_singletons}
    if not options.input:
        given |= {"--move-heads": options.move_heads, "--heads-only": options.heads_only}
        given |= {"--ends": options.ends, "--offsets": options.offsets}
    flags = " and ".join(flag for flag, value in given.items() if value)
    return [f"Without an answer to compare, {flags} can change nothing."] if flags else []
