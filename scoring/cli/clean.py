"""`corefboard clean`: repair a model's plaintext or JSON, and say what was done."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from scoring.cleaning.cleaner import clean
from scoring.cli import deriving, reporting, rewriting
from scoring.cli.rewriting import Outcome, Text
from scoring.formats import Format
from scoring.formats.json_format import write_json
from scoring.formats.plaintext import write_plaintext
from scoring.inputs.paths import Source, located
from scoring.problems import Problem, Refused, refusal

_EXAMPLES = """examples:
  corefboard clean answer.txt --input input.conllu > cleaned.txt
  corefboard clean answers/ --input input/ -o cleaned/
  corefboard clean answers/ --input input/ --json

`score`, `check`, `convert` and the site clean in the same way by themselves.
Exit status: 0 cleaned, 1 a file is refused, 2 wrong call."""


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="corefboard clean",
        description="Repair plaintext or JSON answers so that they have the input's words and paired tags.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    path = reporting.existing_path
    parser.add_argument(
        "answer", type=path, metavar="ANSWER", help="a file, a folder or a zip; - for standard input"
    )
    parser.add_argument(
        "--input",
        type=path,
        required=True,
        metavar="PATH",
        help="the CoNLL-U file, folder or zip that it answers",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=reporting.output_path,
        metavar="PATH",
        help="a file or a folder; - for standard output (the default for one file)",
    )
    parser.add_argument(
        "--json", action="store_true", help="print a report in JSON; the cleaned text then goes only to -o"
    )
    options = reporting.parse(parser, argv)
    if options.json and options.output == reporting.STDOUT:
        parser.error("--json and -o - would both write to standard output")
    return reporting.run(partial(_clean_all, options, parser))


def _clean_all(options: argparse.Namespace, parser: argparse.ArgumentParser) -> int:
    is_collection = False
    skipped: list[Problem] = []
    try:
        with located(options.answer) as answer, located(options.input) as inputs:
            is_collection = answer.is_collection
            if is_collection and not options.output and not options.json:
                parser.error(f"{options.answer} is a folder or a zip: name a folder to write to with -o")
            sources = rewriting.files_in(answer, [Format.TEXT, Format.JSON])
            skipped = rewriting.left_out(answer, sources, "CoNLL-U is never repaired. Copy it as it is.")
            output = options.output or (None if options.json else reporting.STDOUT)
            outcomes = rewriting.rewrite_all(sources, partial(_clean, inputs=inputs), output, inputs)
    except Refused as refused:
        outcomes = {str(options.answer): Outcome(None, refused.problems)}
    if options.json:
        reports = {name: _report(outcome) for name, outcome in outcomes.items()}
        problems = [problem for outcome in outcomes.values() for problem in outcome.problems]
        for_folder = {"problems": list(map(asdict, problems + skipped)), "files": reports}
        reporting.print_json(for_folder if is_collection else reports[str(options.answer)])
    else:
        for name, outcome in outcomes.items():
            _describe(name, outcome)
        deriving.print_problems(skipped)
    return rewriting.exit_status(outcomes)


def _clean(text: Text, *, inputs: Source) -> Outcome:
    if text.format is Format.CONLLU:
        message = (
            "Expected plaintext or JSON, found CoNLL-U, which is never repaired. Use `corefboard check`."
        )
        raise refusal("wrong-format", text.name, message)
    cleaned = clean(text.content, text.name, text.format, rewriting.input_for(text.source, inputs))
    content = (write_json if text.format is Format.JSON else write_plaintext)(cleaned.documents)
    return Outcome(replace(text, content=content), cleaned.problems, cleaned.repairs, cleaned.touched)


def _report(outcome: Outcome) -> dict[str, object]:
    return {
        "problems": [asdict(problem) for problem in outcome.problems],
        "repairs": [asdict(repair) for repair in outcome.repairs],
        "touched": outcome.touched,
    }


def _describe(name: str, outcome: Outcome) -> None:
    deriving.print_problems(outcome.problems)
    if outcome.text:
        count = sum(repair.count for repair in outcome.repairs)
        done = f"{count:,} repair{'s' * (count != 1)}, {outcome.touched:.1%} of words touched"
        print(f"{name}: {done if count else 'nothing to repair'}", file=sys.stderr)
