"""`corefboard prepare`: a phase's gold, blind input and starting points, from an annotated corpus."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout

from scoring.cli import reporting, writing
from scoring.cli.arguments import GOLD_PATH, STDOUT, Parser, output_path, positive
from scoring.formats.conllu.reader import read_corpus
from scoring.inputs.paths import Location, check_pairing, datasets_in, files_for, located, skipped_in
from scoring.preparation import prepare
from scoring.problems import Problem, Refused

_EXAMPLES = """examples:
  corefboard prepare corefud/dev/ minidev/ --max-words 25000
  corefboard prepare corefud/test/ minitest/ --max-words 25000 --seed 7 --reparsed parsed/

OUTPUT gets the folders gold (keep it secret), input, input-text, input-json, baseline-zeros and baseline.
Gold in CoNLL-2012 or JSON adds input-conll2012, and has the last two only with --reparsed.
Exit status: 0 written, 1 a file is refused and nothing is written, 2 wrong call."""


def main(argv: Sequence[str]) -> int:
    description = "Derive a phase's gold, blind input and starting points from annotated files."
    parser = Parser("prepare", description, _EXAMPLES)
    parser.add_path("gold", f"{GOLD_PATH}; - for standard input")
    folder = "the folder to write to; - for a zip on standard output"
    parser.add_argument("output", type=output_path, metavar="OUTPUT", help=folder)
    cap = "keep randomly chosen whole documents, up to N words a dataset"
    parser.add_argument("--max-words", type=positive, metavar="N", help=cap)
    parser.add_argument("--seed", type=int, help="of that choice (default: 0)")
    trees = "the same words with a parser's tags and trees, for the input (default: those of gold)"
    parser.add_path("--reparsed", trees)
    options = parser.read(argv)
    return reporting.run(lambda: _prepare(options))


def _prepare(options: argparse.Namespace) -> None:
    if options.seed is not None and options.max_words is None:
        message = "--seed does nothing without --max-words: every document is kept."
        reporting.print_problems([reporting.ignored_option(message)])
    with (
        located(options.gold) as gold,
        located(options.reparsed) if options.reparsed else nullcontext() as trees,
    ):
        golds = datasets_in(gold)
        reporting.print_problems(skipped_in(gold))
        _write(golds, _reparsed_files(trees, gold, list(golds)) if trees else {}, options)


def _write(golds: dict[str, Location], reparsed: dict[str, Location], options: argparse.Namespace) -> None:
    texts, sizes = {}, []
    for dataset, gold in golds.items():
        trees = reparsed[dataset].read() if reparsed else None
        prepared = prepare(
            gold.read(), gold.name, max_words=options.max_words, seed=options.seed or 0, reparsed=trees
        )
        reporting.print_problems(prepared.problems)
        for folder, extension, text in (
            ("gold", "conllu", prepared.gold),
            ("input", "conllu", prepared.input),
            ("input-text", "txt", prepared.text),
            ("input-json", "json", prepared.json),
            ("input-conll2012", "conll", prepared.columns),
            ("baseline-zeros", "conllu", prepared.baseline_zeros),
            ("baseline", "conllu", prepared.baseline),
        ):
            if text:
                texts[options.output / folder / f"{writing.file_name(gold).stem}.{extension}"] = text
        kept = read_corpus(prepared.input.encode(), gold.name)
        sizes.append([dataset, f"{len(kept.documents):,}", f"{kept.word_count:,}"])
    is_piped = options.output == STDOUT
    if is_piped:
        writing.print_zip(texts)
    else:
        writing.write_files(texts, [*golds.values(), *reparsed.values()])
    with redirect_stdout(sys.stderr if is_piped else sys.stdout):
        reporting.print_table(["Dataset", "Documents", "Words"], sizes)


def _reparsed_files(reparsed: Location, gold: Location, datasets: Sequence[str]) -> dict[str, Location]:
    check_pairing(gold, reparsed)
    found, _ = files_for(reparsed, datasets, as_input=True)
    if problems := [problem for problem in found.values() if isinstance(problem, Problem)]:
        raise Refused(problems)
    return {dataset: source for dataset, source in found.items() if not isinstance(source, Problem)}
