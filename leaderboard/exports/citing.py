"""How to cite a task, its datasets and the scorer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from django.conf import settings

from leaderboard import bibtex
from leaderboard.bibtex import Entry
from leaderboard.exports.bib_file import to_bib
from leaderboard.models import Dataset, Task
from leaderboard.results.signatures import signature_of
from leaderboard.tables.board import Board
from scoring.settings import Method, Setting

BIB_NAME = "references.bib"


@dataclass(frozen=True, slots=True)
class Work:
    entry: Entry
    # The datasets that it is cited for.
    datasets: tuple[str, ...] = ()

    @property
    def reference(self) -> str:
        return bibtex.reference(self.entry)

    @property
    def source(self) -> str:
        return to_bib([self.entry])


@dataclass(frozen=True, slots=True)
class Citations:
    task: list[Work]
    data: list[Work]
    # The datasets for which the organizers gave no reference.
    uncited: list[str]
    # Empty where nothing is scored on this site.
    scorer: list[Work]

    @property
    def bib(self) -> str:
        return to_bib(work.entry for work in (*self.task, *self.data, *self.scorer))


def citations(task: Task, boards: Sequence[Board]) -> Citations:
    """For what a reader may see of these phases."""
    datasets = [dataset for board in boards if board.sight.data for dataset in board.datasets]
    keys = _Keys()
    own = [Work(keys.unique(work.entry)) for work in of_task(task)]
    scorer = [Work(keys.unique(entry)) for entry in _scorer(boards)]
    data = [Work(keys.unique(entry), tuple(names)) for entry, names in _by_work(datasets)]
    cited = {name for work in data for name in work.datasets}
    return Citations(own, data, sorted({dataset.name for dataset in datasets} - cited), scorer)


def of_task(task: Task) -> list[Work]:
    return [Work(entry) for entry in _entries(task.citation, task.slug, task.title) or [_default(task)]]


class _Keys:
    """BibTeX refuses a key that is used twice, in whatever case."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def unique(self, entry: Entry) -> Entry:
        stem = re.sub(r"[^A-Za-z0-9_:./-]+", "-", entry.key)
        candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        key = next(key for key in candidates if key.lower() not in self._taken)
        self._taken.add(key.lower())
        return entry._replace(key=key)


def _entries(text: str, key: str, label: str) -> list[Entry]:
    """What is not readable BibTeX is a reference in plain text. Styles sort such an entry by its `label`."""
    if not text.strip():
        return []
    try:
        found = bibtex.read(text)
    except bibtex.Unreadable:
        found = []
    return found or [Entry("misc", key, {"key": label, "note": " ".join(text.split())}, literal=True)]


def _default(task: Task) -> Entry:
    fields = {"key": task.title, "title": task.title, "howpublished": "Shared task"}
    # A phase of published figures opened when they were imported, which says nothing of the task's year.
    if first := task.phases.filter(datasets__gold__gt="").order_by("opens").first():
        fields["year"] = str(first.opens.year)
    if settings.SITE_URL:
        fields["url"] = settings.SITE_URL + task.get_absolute_url()
    return Entry("misc", task.slug, fields, literal=True)


def _by_work(datasets: Iterable[Dataset]) -> Iterable[tuple[Entry, Iterable[str]]]:
    """Each work once, with the names of its datasets."""
    works: dict[object, tuple[Entry, dict[str, None]]] = {}
    for dataset in datasets:
        for entry in _entries(dataset.citation, dataset.name, dataset.label or dataset.name):
            content = frozenset(item for item in entry.fields.items() if item[0] != "key")
            works.setdefault(content, (entry, {}))[1][dataset.name] = None
    return works.values()


def _scorer(boards: Sequence[Board]) -> list[Entry]:
    signatures = sorted({signature for board in boards for signature in _signatures(board)})
    if not signatures:
        return []
    note = f"Release {settings.VERSION}. Signature{'s' * (len(signatures) > 1)}: {' and '.join(signatures)}"
    fields = {"key": "corefboard", "title": "corefboard", "howpublished": "Coreference scorer", "note": note}
    return [Entry("misc", "corefboard", fields, literal=True)]


def _signatures(board: Board) -> Iterator[str]:
    """Those of the results in sight, or else the one that an upload would get."""
    yield from filter(None, (signature_of(standing.result, board.setting) for standing in board.computed))
    if not board.computed and board.sight.data and board.with_gold:
        yield Method(board.rules).signature(Setting.parse(board.setting))
