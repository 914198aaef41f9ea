"""The `corefboard` console script. It imports a command only to run it, so scoring loads no Django."""

import os
import sys
from importlib import import_module

# name: (module with a `main(argv) -> int`, summary)
TOOLS = {
    "score": ("scoring.commands.score", "Score an answer against gold"),
    "check": ("scoring.commands.check", "Check an answer against the public input, without scoring it"),
    "clean": ("scoring.commands.clean", "Repair an LLM's plaintext and report what was changed"),
    "convert": ("scoring.commands.convert", "Convert between CoNLL-U, plaintext and JSON"),
    "baseline": ("scoring.commands.baseline", "Annotate input files with the rule-based baseline"),
    "prepare": ("scoring.commands.prepare", "Derive a phase's gold, input and starting points from a corpus"),
}


def main() -> int:
    name, *arguments = sys.argv[1:]
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.config.settings")
    status: int = import_module(TOOLS[name][0]).main(arguments)
    return status
