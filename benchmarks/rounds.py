"""A warm worker of whichever checkout is on the path, this one or release 1. `benchmarks.versus` drives it.

The argument is JSON: gold's, the input's and the answer's path by dataset. For each line `library` or `site`
on standard input, it does that work once, and prints the CPU seconds and the CoNLL scores.
"""

import importlib
import io
import json
import os
import sys
import time
import zipfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from scoring import Counts, check_answer, count, read_corpus

Datasets = dict[str, list[Path]]
Round = Callable[[], list[Counts]]


def library(datasets: Datasets) -> Round:
    """Checking and counting."""
    loaded = [
        (read_corpus(gold.read_bytes(), gold.name), read_corpus(input.read_bytes(), input.name), answer)
        for gold, input, answer in datasets.values()
    ]

    def one(gold: Any, reference: Any, answer: Path) -> Counts:
        corpus = check_answer(answer.read_bytes(), answer.name, reference).corpus
        assert corpus, f"{answer} is refused"
        return count(gold, corpus)

    return lambda: [one(*each) for each in loaded]


def site(datasets: Datasets) -> Round:
    """What a site's job processes do besides: unzip and hash each file, and store it and its digest."""
    import django
    from django.conf import settings
    from django.core.files.base import ContentFile
    from django.core.files.storage import default_storage

    os.environ["DJANGO_SETTINGS_MODULE"] = "leaderboard.config.settings"
    django.setup()
    is_release_1 = find_spec("leaderboard.files") is not None
    files = importlib.import_module("leaderboard.files" if is_release_1 else "leaderboard.storage.files")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for _, _, answer in datasets.values():
            archive.write(answer, answer.name)
    blob = files.put_blob(ContentFile(buffer.getvalue()))
    terms = [
        {
            "dataset": name,
            "file": answer.name,
            "gold": files.put_text(gold.read_bytes()),
            "input": files.put_text(input.read_bytes()),
            "formats": tuple(importlib.import_module("scoring.formats").Format),
            "move_heads": False,
            "others": {},
        }
        for name, (gold, input, answer) in datasets.items()
    ]

    def in_release_1() -> list[Any]:
        examining = importlib.import_module("submissions.examining")
        limits, examined = settings.FILE_LIMITS, []
        with files.open_blob(blob) as file:
            archive = importlib.import_module("scoring.archives").open_archive(file, "a.zip", limits=limits)
            for each in terms:
                assignment, data = examining.Assignment(**each, limits=limits), archive.read(each["file"])
                examined.append(examining.examine(assignment, data, assignment.fingerprint(data)))
        return examined

    def today() -> list[Any]:
        from submissions.examining.answers import Assignment, examine
        from submissions.examining.archive import StoredZip, survey

        stored = StoredZip(blob, "a.zip", settings.FILE_LIMITS)
        hashes = survey(stored, dict.fromkeys(datasets), False)[1]
        return [
            examine(Assignment(**each, archive=stored, file_hash=hashes[each["dataset"]])) for each in terms
        ]

    def round() -> list[Counts]:
        scored = [each.scored for each in (in_release_1 if is_release_1 else today)()]
        for each in scored:
            # Or the next round would find it stored.
            default_storage.delete(files.text_path(each.answer))
        return [Counts.from_bytes(each.counts) for each in scored]

    return round


def main() -> None:
    datasets = {name: list(map(Path, paths)) for name, paths in json.loads(sys.argv[1]).items()}
    rounds: dict[str, Round] = {}
    for work in map(str.strip, sys.stdin):
        if work not in rounds:
            rounds[work] = {"library": library, "site": site}[work](datasets)
        start = time.process_time()
        scores = [counts.scores() for counts in rounds[work]()]
        seconds = time.process_time() - start
        print(json.dumps([seconds, [each["head"].conll for each in scores]]), flush=True)


if __name__ == "__main__":
    main()
