"""A small model-labelled corpus, and made-up answers to it, for the demo and the tests."""

from importlib.resources import files

from scoring.sample.degrading import degrade
from scoring.sample.garbling import garble

__all__ = ["degrade", "garble", "gold_files"]


def gold_files() -> dict[str, bytes]:
    """The gold CoNLL-U files by name, such as `es_demo-corefud-dev.conllu`."""
    found = sorted(files(__name__).iterdir(), key=lambda file: file.name)
    return {file.name: file.read_bytes() for file in found if file.name.endswith(".conllu")}
