"""`corefboard convert`: from any format to any other."""

import argparse
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial

from scoring.cli import batch, reporting
from scoring.cli.arguments import ANY_OUTPUT, ANY_PATH, STDOUT, Parser
from scoring.cli.batch import Outcome, Text
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.convert import write
from scoring.formats.restore import restore
from scoring.inputs.paths import Location, located

_EXAMPLES = """examples:
  corefboard convert train/ --to text -o train-text/
  corefboard convert gold.conllu --blind --no-zeros -o input.txt
  corefboard convert answer.txt --input input.conllu -o answer.conllu

Plaintext and JSON are cleaned on the way, and each repair gives a warning.
Exit status: 0 written, 1 a file is refused, 2 wrong call."""


def main(argv: Sequence[str]) -> int:
    parser = Parser("convert", "Convert between CoNLL-U, plaintext and JSON.", _EXAMPLES)
    parser.add_path("source", ANY_PATH)
    parser.add_argument(
        "--to",
        type=lambda name: "text" if name in ("txt", "plaintext") else name,
        choices=[format.value for format in Format],
        help="the format to write (default: by the extension of -o)",
    )
    parser.add_output(ANY_OUTPUT)
    parser.add_path("--input", "the CoNLL-U file, folder or zip that plaintext or JSON answers")
    parser.add_flag("--blind", help="write no coreference")
    parser.add_flag("--no-zeros", help="write no empty nodes")
    options = parser.read(argv)
    named = Format.of_name(options.output.name) if options.output else None
    if not options.to and not named:
        parser.error("name the format to write with --to")
    if options.to and named and options.to != named:
        parser.error(f"--to {options.to} does not fit the extension of {options.output}")
    return reporting.run(partial(_convert_all, options, named or Format(options.to), parser))


def _convert_all(options: argparse.Namespace, format: Format, parser: Parser) -> int:
    with (
        located(options.source) as source,
        located(options.input) if options.input else nullcontext() as inputs,
    ):
        if source.is_collection and (not options.output or Format.of_name(options.output.name)):
            parser.error(f"{options.source} is a folder or a zip: name a folder to write to with -o")
        return _convert_files(source, inputs, format, options, parser)


def _convert_files(
    source: Location, inputs: Location | None, format: Format, options: argparse.Namespace, parser: Parser
) -> int:
    found = set()

    def convert(text: Text) -> Outcome:
        if text.format is not Format.CONLLU and not inputs:
            parser.error(f"{text.name} is {text.format.label}: name the CoNLL-U that it answers with --input")
        found.add(text.format)
        return _convert(text, format, inputs, options)

    sources = batch.files_in(source, list(Format))
    if not inputs:
        # A corpus's folder also holds README.txt and the like.
        sources = [s for s in sources if Format.of_name(s.name) is Format.CONLLU] or sources
    outcomes = batch.rewrite_all(sources, convert, options.output or STDOUT, inputs)
    problems = [problem for outcome in outcomes.values() for problem in outcome.problems]
    problems += batch.left_out(source, sources, "plaintext and JSON need --input.")
    if inputs and found == {Format.CONLLU}:
        problems.append(
            reporting.ignored_option("--input does nothing for CoNLL-U, which has its own trees.")
        )
    reporting.print_problems(problems)
    return batch.exit_status(outcomes)


def _convert(text: Text, format: Format, inputs: Location | None, options: argparse.Namespace) -> Outcome:
    conllu, problems = text.content, None
    if inputs and text.format is not Format.CONLLU:
        reference = batch.input_for(text.source, inputs)
        restored = restore(text.content, text.name, text.format, reference)
        conllu, problems = restored.conllu, restored.problems
        if format is Format.CONLLU and not options.blind and not options.no_zeros:
            return Outcome(Text(text.source, conllu, format), problems)
    corpus = read_corpus(conllu.encode(), text.name)
    content = write(corpus, format, blind=options.blind, zeros=not options.no_zeros)
    return Outcome(Text(text.source, content, format), corpus.problems if problems is None else problems)
