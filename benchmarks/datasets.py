"""Larger data made from a data folder: more datasets, more documents, or longer ones."""

import re
import shutil
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from scoring.inputs.file_names import dataset_name, is_data_file

CRAC_DATASETS = 22

_WORD = re.compile(r"^[0-9]+\t", re.M)
_NEWDOC = re.compile(r"^# newdoc.*\n", re.M)
_ENTITY = re.compile(r"(?<=[\t|]Entity=)[^|\n]+")
_BRACKET = re.compile(r"(\(?)([^()]+\)?)")


def files_by_dataset(folder: Path) -> dict[str, Path]:
    return {dataset_name(path.name): path for path in sorted(folder.iterdir()) if is_data_file(path.name)}


def copy_at_crac_size(source: Path, target: Path) -> Path:
    """Copy one folder's datasets, in turn, under 22 names: `cs_faust` becomes `cs_faust01`, and so on."""
    target.mkdir(parents=True)
    for number, (name, path) in zip(range(1, CRAC_DATASETS + 1), cycle(files_by_dataset(source).items())):
        shutil.copyfile(path, target / path.name.replace(name, f"{name}{number:02}", 1))
    return target


def more_documents(conllu: str, times: int) -> str:
    return "".join(
        copy.replace("# newdoc id = ", f"# newdoc id = {number}-")
        for number, copy in enumerate(_copies(conllu, times))
    )


def one_document(conllu: str, words: int, times: int) -> str:
    """The first sentences, up to so many words, repeated as a single document."""
    sentences = []
    for sentence in _NEWDOC.sub("", conllu).split("\n\n"):
        words -= len(_WORD.findall(sentence))
        if words < 0:
            break
        sentences.append(f"{sentence}\n\n")
    return "# newdoc id = novel\n" + "".join(_copies("".join(sentences), times))


def _copies(conllu: str, times: int) -> Iterator[str]:
    """Each with its own entities and sentence ids. The entity's id must be the first field."""
    for number in range(times):
        yield _with_prefix(conllu, f"c{number}").replace("# sent_id = ", f"# sent_id = {number}-")


def _with_prefix(conllu: str, prefix: str) -> str:
    return _ENTITY.sub(lambda value: _BRACKET.sub(rf"\1{prefix}\2", value[0]), conllu)
