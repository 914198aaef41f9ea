"""`corefboard baseline`: a first answer, from rules over the input's dependency trees."""

import argparse
from collections.abc import Sequence

from scoring.baseline import annotate
from scoring.cli import reporting, writing
from scoring.cli.arguments import CONLLU_PATH, STDOUT, Parser
from scoring.corpus.heads import has_trees
from scoring.corpus.model import Corpus
from scoring.formats import Format
from scoring.inputs.paths import datasets_in, located, skipped_in
from scoring.preparation import missing_trees
from scoring.problems import Problem, Severity, refusal
from scoring.settings import Rules

_EXAMPLES = """examples:
  corefboard baseline input/ -o answers/
  corefboard baseline es_ancora.conllu --zeros-only > es_ancora-zeros.conllu

These are simple rules, not the neural baseline of the CRAC shared tasks.
Exit status: 0 written, 1 an input is refused, 2 wrong call."""


def main(argv: Sequence[str]) -> int:
    description = "Predict zeros and coreference by language-independent rules over UD trees."
    parser = Parser("baseline", description, _EXAMPLES)
    parser.add_path("input", f"{CONLLU_PATH}; - for standard input")
    parser.add_output("a folder, or - for standard output; for one input also a .conllu file (default: -)")
    parser.add_flag("--zeros-only", help="predict empty nodes and no coreference")
    options = parser.read(argv)
    return reporting.run(lambda: _annotate(options, parser))


def _annotate(options: argparse.Namespace, parser: Parser) -> None:
    output = options.output or STDOUT
    with located(options.input) as input:
        sources = datasets_in(input).values()
        reporting.print_problems(skipped_in(input))
        if output == STDOUT:
            is_one_file = not (options.output and input.is_collection)
        else:
            is_pipe = output.is_fifo() or output.is_char_device()
            is_one_file = is_pipe or Format.of_name(output.name) is Format.CONLLU
        if is_one_file and len(sources) > 1:
            parser.error(f"there are {len(sources)} input files: name a folder for the answers with -o")
        answers = {}
        for source in sources:
            corpus = source.corpus()
            if corpus.rules is not Rules.COREFUD and not has_trees(corpus):
                message = (
                    "The baseline needs dependency trees, and this format has none. Write the file as "
                    "CoNLL-U with `corefboard convert`, and run a UD parser on that."
                )
                raise refusal("no-trees", corpus.name, message)
            reporting.print_problems([*missing_trees(corpus), *_about_annotation(corpus, options.zeros_only)])
            path = output if is_one_file else output / f"{writing.file_name(source).stem}.conllu"
            answers[path] = annotate(corpus, coreference=not options.zeros_only)
    if output != STDOUT:
        writing.write_files(answers, sources)
    elif is_one_file:
        writing.print_text(answers[output])
    else:
        writing.print_zip(answers)


def _about_annotation(corpus: Corpus, zeros_only: bool) -> list[Problem]:
    if any(document.entities for document in corpus.documents):
        message = "This file has coreference, which is replaced. Its empty nodes, if any, are kept."
    elif zeros_only and any(s.empty_nodes for document in corpus.documents for s in document.sentences):
        message = "This file has empty nodes, which are kept, so --zeros-only predicts none."
    else:
        return []
    return [Problem(Severity.WARNING, "annotated-input", corpus.name, None, message)]
