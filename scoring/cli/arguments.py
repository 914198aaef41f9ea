"""Reading a command's arguments: the parser, paths, and the options that commands share."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from scoring.choice import Choice
from scoring.inputs.file_names import STDIN
from scoring.reading import Ends, Offsets, Reading
from scoring.settings import Match, ZeroMatch

STDOUT = Path("<stdout>")
ANY_PATH = "a file, a folder or a zip; - for standard input"
GOLD_PATH = "a file in CoNLL-U, CoNLL-2012 or JSON Lines, or a folder or zip of them"
CONLLU_PATH = "a CoNLL-U file, or a folder or zip of them"
ANY_OUTPUT = "a file or a folder; - for standard output (the default for one file)"


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, examples: str) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(f"corefboard {command}", None, description, examples, formatter_class=formatter)

    def add_path(self, name: str, help: str, required: bool = False) -> None:
        """A file or folder that must exist, or `-`."""
        metavar = "PATH" if name.startswith("-") else name.upper()
        self.add_argument(name, type=existing_path, metavar=metavar, help=help).required |= required

    def add_paths(self, name: str, nargs: str, help: str) -> None:
        self.add_argument(name, type=existing_path, nargs=nargs, default=[], metavar=name.upper(), help=help)

    def add_output(self, help: str) -> None:
        self.add_argument("-o", "--output", type=output_path, metavar="PATH", help=help)

    def add_flag(self, *names: str, help: str) -> None:
        self.add_argument(*names, action="store_true", help=help)

    def add_matching_options(self) -> None:
        """What `choice_of` takes, with the zeros' method and the input."""
        add = self.add_argument
        self.add_flag("-s", "--keep-singletons", help="also score entities of one mention")
        how = "how mentions match (default: head; with CoNLL-2012 or JSON gold, exact with singletons)"
        add("-a", "--match", choices=[m.value for m in Match], help=how)
        self.add_flag("-x", "--exact-match", help="the same as -a exact, which it overrides")
        zeros, methods = "match zeros by their dependencies (default) or by position", map(str, ZeroMatch)
        add("-z", "--zero-match-method", choices=list(methods), default="dependent", help=zeros)
        self.add_path("--input", "the public input, a file or a folder (default: derived from gold)")

    def add_checking_options(self, *, json: bool = True) -> None:
        """A command with `printing.add_options` has its `--json` from there."""
        if json:
            self.add_flag("--json", help="print a report in JSON, also on refusal")
        moving = "derive the answer's heads, and those that gold lacks, from the input's dependency trees"
        self.add_flag("--move-heads", help=moving)
        self.add_reading_options()
        jobs = "datasets to work on at once (default: %(default)s)"
        self.add_argument(
            "--jobs", type=positive, default=min(os.cpu_count() or 1, 8), metavar="N", help=jobs
        )

    def add_reading_options(self) -> None:
        """What `reading_of` takes."""
        ends = "whether a mention's end in JSON is its last unit or the one after (default: by the file)"
        self.add_argument("--ends", choices=[end.value for end in Ends], help=ends)
        offsets = "what offsets in JSON count (default: by the file)"
        self.add_argument("--offsets", choices=[unit.value for unit in Offsets], help=offsets)
        self.add_flag("--heads-only", help="the answer marks one word of each mention, which is its head")

    def read(self, argv: Sequence[str]) -> argparse.Namespace:
        # Only this way may options stand between the paths of a list.
        has_list = any(not action.option_strings and action.nargs in ("*", "+") for action in self._actions)
        options = self.parse_intermixed_args(argv) if has_list else self.parse_args(argv)
        given = (value if isinstance(value, list) else [value] for value in vars(options).values())
        if sum(values.count(STDIN) for values in given) > 1:
            self.error("only one file can come from standard input (-)")
        return options


def choice_of(options: argparse.Namespace) -> Choice:
    match = Match.EXACT if options.exact_match else options.match and Match(options.match)
    return Choice(match, options.keep_singletons)


def overruled_match(options: argparse.Namespace) -> list[str]:
    """What to say if -x and -a disagree."""
    if options.match in (None, choice_of(options).match):
        return []
    return [f"-x overrides -a {options.match}: mentions are matched exactly. Give only one of them."]


def reading_of(options: argparse.Namespace) -> Reading:
    ends, offsets = options.ends and Ends(options.ends), options.offsets and Offsets(options.offsets)
    return Reading(ends, offsets, options.heads_only)


class Scoring(TypedDict):
    """The keywords that `score`, `explain`, `compare` and `stats` share."""

    input: Path | None
    zeros: ZeroMatch
    move_heads: bool
    reading: Reading
    jobs: int


def scoring_of(options: argparse.Namespace) -> Scoring:
    return Scoring(
        input=options.input,
        zeros=ZeroMatch(options.zero_match_method),
        move_heads=options.move_heads,
        reading=reading_of(options),
        jobs=options.jobs,
    )


def existing_path(text: str) -> Path:
    if text == "-":
        return STDIN
    if not text or not os.path.exists(text):  # noqa: PTH110 (Path.exists raises on names that are too long)
        raise argparse.ArgumentTypeError(f"there is no file or folder {text!r}")
    return Path(text)


def output_path(text: str) -> Path:
    return STDOUT if text == "-" else Path(text)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a number from 1, found {text!r}")
    return int(text)
