"""Reading a command's arguments: the parser, paths, and the options that commands share."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from scoring.inputs.file_names import STDIN
from scoring.reading import Ends, Offsets, Reading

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

    def add_output(self, help: str) -> None:
        self.add_argument("-o", "--output", type=output_path, metavar="PATH", help=help)

    def add_flag(self, *names: str, help: str) -> None:
        self.add_argument(*names, action="store_true", help=help)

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
        options = self.parse_args(argv)
        if list(vars(options).values()).count(STDIN) > 1:
            self.error("only one file can come from standard input (-)")
        return options


def reading_of(options: argparse.Namespace) -> Reading:
    ends, offsets = options.ends and Ends(options.ends), options.offsets and Offsets(options.offsets)
    return Reading(ends, offsets, options.heads_only)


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
