"""An upload's zip, listed and read. This runs in a job process, whose caps stop what `zipfile` cannot."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from uuid import UUID, uuid4

from leaderboard.storage import files
from scoring.checking.size import limits_for
from scoring.inputs.archives import Archive, open_archive
from scoring.inputs.file_names import find_answers
from scoring.limits import Limits
from scoring.problems import Refused, refusal
from submissions.verdicts import Report, State, Verdict

_last_file = ExitStack()


@dataclass(frozen=True, slots=True)
class StoredZip:
    blob: str
    name: str
    limits: Limits
    # So that nothing that an earlier job read counts against the limits.
    reading: UUID = field(default_factory=uuid4)


@lru_cache(maxsize=1)
def opened(stored: StoredZip) -> Archive:
    """Kept open until the next, or it would be fetched from S3 for every dataset. Raises Refused."""
    _last_file.close()
    file = _last_file.enter_context(files.open_blob(stored.blob))
    return open_archive(file, stored.name, limits=stored.limits)


def survey(
    stored: StoredZip, datasets: Mapping[str, int | None], blame: bool
) -> tuple[Report, dict[str, str]]:
    """A first verdict for each dataset, and the hash of each file that waits to be examined.

    `datasets` has each one's number of words, if known, which bounds its file before that is unzipped.
    One process reads them all, since one limit is on their sum. With `blame`, what exhausts its memory
    is refused; without, the MemoryError passes.
    """
    try:
        with _within_memory(stored.name, blame):
            archive = opened(stored)
    except Refused as refused:
        return Report(problems=refused.problems), {}
    found = find_answers(archive.names, list(datasets))
    verdicts, hashes = [], {}
    for dataset, words in datasets.items():
        if problem := found.problems.get(dataset):
            state = State.MISSING if problem.code == "missing-dataset" else State.REFUSED
            verdicts.append(Verdict(dataset, state, problems=(problem,)))
            continue
        name = found.files[dataset]
        limits = limits_for(words, stored.limits) if words else None
        try:
            with _within_memory(name, blame):
                hashes[dataset] = hashlib.sha256(archive.read(name, limits)).hexdigest()
            verdicts.append(Verdict(dataset, State.WAITING, name))
        except Refused as refused:
            verdicts.append(Verdict(dataset, State.REFUSED, name, problems=refused.problems))
    return Report(tuple(verdicts), ignored=found.ignored), hashes


@contextmanager
def _within_memory(name: str, blame: bool) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        if not blame:
            raise
        message = "This is damaged or too large: it cannot be unpacked within the site's memory limit."
        raise refusal("damaged-archive", name, message) from None
