"""`corefboard convert`: from any format to any other."""

import argparse
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from scoring.checking.options import ignored, unused_reading
from scoring.cleaning.read.json.spans import read_json_gold
from scoring.cli import batch, reporting
from scoring.cli.arguments import ANY_OUTPUT, ANY_PATH, STDOUT, Parser, reading_of
from scoring.cli.batch import Outcome, Text
from scoring.corpus.model import Corpus
from scoring.formats import Format
from scoring.formats.conllu.reader import read_corpus
from scoring.formats.conllu.writer import write_annotation
from scoring.formats.convert import write
from scoring.formats.gold import read_gold
from scoring.formats.losses import losses
from scoring.formats.restore import restore
from scoring.formats.spans import corpus_of
from scoring.inputs.paths import Location, located
from scoring.limits import DEFAULT_LIMITS
from scoring.problems import Findings
from scoring.reading import Reading

_EXAMPLES = """examples:
  corefboard convert train/ --to text -o train-text/
  corefboard convert gold.conllu --blind --no-zeros -o input.txt
  corefboard convert answer.txt --input input.conllu -o answer.conllu
  corefboard convert dev.v4_gold_conll -o dev.conllu

Plaintext and JSON are cleaned on the way. Each repair, and each kind of loss, gives a warning.
Exit status: 0 written, 1 a file is refused, 2 wrong call."""
_ALIASES = {"txt": "text", "plaintext": "text", "conll": "conll2012", "conll-2012": "conll2012"}


def main(argv: Sequence[str]) -> int:
    parser = Parser("convert", "Convert a file from any format to any other.", _EXAMPLES)
    parser.add_path("source", ANY_PATH)
    parser.add_argument(
        "--to",
        type=lambda name: _ALIASES.get(name, name),
        choices=[format.value for format in Format],
        help="the format to write (default: by the extension of -o)",
    )
    parser.add_output(ANY_OUTPUT)
    parser.add_path("--input", "the file, folder or zip that the source answers; plaintext needs it")
    parser.add_flag("--blind", help="write no coreference")
    parser.add_flag("--no-zeros", help="write no empty nodes")
    parser.add_flag("--gold", help="of JSON that has a prediction beside gold, write gold")
    parser.add_reading_options()
    options = parser.read(argv)
    if options.gold and options.input:
        parser.error("--input makes the source an answer: leave out --gold or --input")
    named = Format.of_name(options.output.name) if options.output else None
    format = Format(options.to) if options.to else named
    if not format:
        parser.error("name the format to write with --to")
    if options.to and named and not format.fits(options.output.name):
        parser.error(f"--to {options.to} does not fit the extension of {options.output}")
    return reporting.run(partial(_convert_all, options, format, parser))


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
        found.add(text.format)
        corpus = _read(text, inputs, reading_of(options), gold=options.gold or options.blind)
        if corpus is None:
            parser.error(f"{text.name} is {text.format.label}: name the CoNLL-U that it answers with --input")
        unused = unused_reading(reading_of(options), text.format, text.name)
        if options.heads_only and (not inputs or text.format in (Format.CONLLU, Format.CONLL2012)):
            message = "--heads-only does nothing here: mentions are written as they are. Give it to `score`."
            unused.append(ignored(message, text.name))
        blind, zeros = options.blind, not options.no_zeros
        lost = losses(corpus, format, blind=blind, zeros=zeros, heads=text.format.traits.heads)
        content = write(corpus, format, blind=blind, zeros=zeros)
        return Outcome(Text(text.source, content, format), (*corpus.problems, *lost, *unused))

    sources = batch.files_in(source, list(Format))
    if not inputs:
        # A corpus's folder also holds README.txt and the like.
        sources = [s for s in sources if Format.of_name(s.name) not in (Format.TEXT, Format.JSON)] or sources
    outcomes = batch.rewrite_all(sources, convert, options.output or STDOUT, inputs)
    problems = [problem for outcome in outcomes.values() for problem in outcome.problems]
    problems += batch.left_out(source, sources, "plaintext and JSON need --input.")
    if inputs and found == {Format.CONLLU}:
        problems.append(
            reporting.ignored_option("--input does nothing for CoNLL-U, which has its own trees.")
        )
    if options.gold and found and not any(each.is_among([Format.JSON]) for each in found):
        problems.append(reporting.ignored_option("--gold does nothing here: only JSON holds both sides."))
    reporting.print_problems(problems)
    return batch.exit_status(outcomes)


def _read(text: Text, inputs: Location | None, reading: Reading, *, gold: bool) -> Corpus | None:
    """The file's annotation, with the warnings about it. None if it needs an input and has none."""
    if text.format is Format.CONLLU:
        return read_corpus(text.content.encode(), text.name)
    if text.format is Format.STANZA:
        if not inputs:
            return read_gold(text.content.encode(), text.name)
        checked = batch.accepted(text, batch.input_for(text.source, inputs), reading)
        return replace(read_corpus((checked.restored or "").encode(), text.name), problems=checked.problems)
    if inputs:
        reference = batch.input_for(text.source, inputs)
    else:
        reader, findings = text.format.traits.read_spans, Findings(text.name)
        if text.format.is_among([Format.JSON]) and not gold:
            predicted = read_json_gold(text.content, findings, reading, DEFAULT_LIMITS, prediction=True)
            return corpus_of(predicted, findings, DEFAULT_LIMITS)
        documents = reader(text.content, findings, reading, DEFAULT_LIMITS, None) if reader else None
        return None if documents is None else corpus_of(documents, findings, DEFAULT_LIMITS)
    if answer := batch.as_written(text, reference, reading):
        conllu, problems = write_annotation(answer), answer.problems
    else:
        restored = restore(text.content, text.name, text.format, reference, reading=reading)
        conllu, problems = restored.conllu, restored.problems
    return replace(read_corpus(conllu.encode(), text.name), problems=problems)
