"""`corefboard clean`: repair an answer, and say what was done."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial

from scoring.checking.options import unused_reading
from scoring.cleaning.cleaner import clean
from scoring.cli import batch, reporting
from scoring.cli.arguments import ANY_OUTPUT, ANY_PATH, STDOUT, Parser, reading_of
from scoring.cli.batch import Outcome, Text
from scoring.formats import Format
from scoring.formats.flat import with_sentences
from scoring.inputs.paths import Location, located
from scoring.problems import Problem, Refused, refusal
from scoring.reading import Reading

_EXAMPLES = """examples:
  corefboard clean answer.txt --input input.conllu > cleaned.txt
  corefboard clean answers/ --input input/ -o cleaned/
  corefboard clean answers/ --input input/ --json

`score`, `check`, `convert` and the site clean in the same way by themselves,
except CoNLL-2012, which they take as it is written.
Exit status: 0 cleaned, 1 a file is refused, 2 wrong call."""


def main(argv: Sequence[str]) -> int:
    description = (
        "Repair answers in any format but CoNLL-U, so that they have the input's words and paired tags."
    )
    parser = Parser("clean", description, _EXAMPLES)
    parser.add_path("answer", ANY_PATH)
    parser.add_path("--input", "the file, folder or zip that it answers", required=True)
    parser.add_output(ANY_OUTPUT)
    parser.add_flag("--json", help="print a report in JSON; the cleaned text then goes only to -o")
    parser.add_reading_options()
    options = parser.read(argv)
    if options.json and options.output == STDOUT:
        parser.error("--json and -o - would both write to standard output")
    return reporting.run(partial(_clean_all, options, parser))


def _clean_all(options: argparse.Namespace, parser: Parser) -> int:
    is_collection = False
    skipped: list[Problem] = []
    try:
        with located(options.answer) as answer, located(options.input) as inputs:
            is_collection = answer.is_collection
            if is_collection and not options.output and not options.json:
                parser.error(f"{options.answer} is a folder or a zip: name a folder to write to with -o")
            sources = batch.files_in(answer, [format for format in Format if format is not Format.CONLLU])
            skipped = batch.left_out(answer, sources, "CoNLL-U is never repaired. Copy it as it is.")
            output = options.output or (None if options.json else STDOUT)
            work = partial(_clean, inputs=inputs, reading=reading_of(options))
            outcomes = batch.rewrite_all(sources, work, output, inputs)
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
        reporting.print_problems(skipped)
    return batch.exit_status(outcomes)


def _clean(text: Text, *, inputs: Location, reading: Reading) -> Outcome:
    outcome = _cleaned(text, inputs, reading)
    return replace(outcome, problems=(*outcome.problems, *unused_reading(reading, text.format, text.name)))


def _cleaned(text: Text, inputs: Location, reading: Reading) -> Outcome:
    if text.format is Format.CONLLU:
        message = (
            "Expected plaintext or JSON, found CoNLL-U, which is never repaired. Use `corefboard check`."
        )
        raise refusal("wrong-format", text.name, message)
    reference = batch.input_for(text.source, inputs)
    if text.format is Format.STANZA:
        # Like any CoNLL-U, it is checked and never repaired.
        return Outcome(text, batch.accepted(text, reference, reading).problems)
    if text.format is Format.CONLL2012:
        # What can be scored stays as it is, with its other columns.
        with suppress(Refused):
            if answer := batch.as_written(text, reference, reading):
                return Outcome(text, answer.problems)
    cleaned = clean(text.content, text.name, text.format, reference, reading=reading)
    content = text.format.write(map(with_sentences, cleaned.documents, reference.documents), False)
    return Outcome(replace(text, content=content), cleaned.problems, cleaned.repairs, cleaned.touched)


def _report(outcome: Outcome) -> dict[str, object]:
    return {
        "problems": [asdict(problem) for problem in outcome.problems],
        "repairs": [asdict(repair) for repair in outcome.repairs],
        "touched": outcome.touched,
    }


def _describe(name: str, outcome: Outcome) -> None:
    reporting.print_problems(outcome.problems)
    if outcome.text:
        count = sum(repair.count for repair in outcome.repairs)
        done = f"{count:,} repair{'s' * (count != 1)}, {outcome.touched:.1%} of words touched"
        print(f"{name}: {done if count else 'nothing to repair'}", file=sys.stderr)
