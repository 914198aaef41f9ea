"""`corefboard baseline`: a first answer, from rules over the input's dependency trees."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from scoring.commands import deriving, reporting
from scoring.problems import Problem, Severity

_EXAMPLES = """examples:
  corefboard baseline input/ -o answers/
  corefboard baseline es_ancora.conllu --zeros-only > es_ancora-zeros.conllu

These are simple rules, not the neural baseline of the CRAC shared tasks.
Exit status: 0 written, 1 an input is refused, 2 wrong call."""


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="corefboard baseline",
        description="Predict zeros and coreference by language-independent rules over UD trees.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "input",
        type=reporting.existing_path,
        metavar="INPUT",
        help="a CoNLL-U file, or a folder or zip of them",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="PATH",
        help="the folder to write to; for one input also a .conllu file (default: standard output)",
    )
    parser.add_argument("--zeros-only", action="store_true", help="predict empty nodes and no coreference")
    options = parser.parse_args(argv)
    return deriving.run(lambda: _annotate(options, parser))


def _annotate(options: argparse.Namespace, parser: argparse.ArgumentParser) -> None:
    from scoring.baseline import annotate
    from scoring.preparation import missing_trees
    from scoring.sources import datasets_in

    sources = datasets_in(options.input).values()
    is_one_file = options.output is None or options.output.suffix.lower() == ".conllu"
    if is_one_file and len(sources) > 1:
        parser.error(f"there are {len(sources)} input files: name a folder for the answers with -o")
    answers = {}
    for source in sources:
        corpus = source.corpus()
        deriving.print_problems(missing_trees(corpus))
        if any(document.entities for document in corpus.documents):
            message = "This file has coreference, which is replaced. Its empty nodes, if any, are kept."
            deriving.print_problems(
                [Problem(Severity.WARNING, "annotated-input", corpus.name, None, message)]
            )
        path = options.output if is_one_file else options.output / f"{deriving.stem(source)}.conllu"
        answers[path] = annotate(corpus, coreference=not options.zeros_only)
    if options.output is None:
        sys.stdout.buffer.write(answers[None].encode())
    else:
        deriving.write_files(answers, sources)
