"""The files that release 1 left; release-1/README.md describes them."""

import json
import lzma
import tarfile
from pathlib import Path

FOLDER = Path(__file__).with_name("release-1")
ANSWERS = json.loads(lzma.decompress((FOLDER / "answers.json.xz").read_bytes()))
LOGINS, MIGRATIONS, PATHS, SURFACE = (
    json.loads((FOLDER / f"{name}.json").read_bytes())
    for name in ("logins", "migrations", "paths", "surface")
)


def unpack(name, folder):
    with tarfile.open(FOLDER / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
