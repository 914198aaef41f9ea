"""The four shapes of a sheet of published figures, told apart by their headings."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from leaderboard.errors import Invalid
from leaderboard.published.sheet import Record, Sheet, read_sheet
from leaderboard.published.stored import DIFFERENCE
from scoring.metrics import METRICS
from scoring.settings import SETTINGS

_SETTINGS = [setting.name for setting in SETTINGS]
_MEASURES = ("recall", "precision", "f1")
_AVERAGES = ("average", "avg", "avg.", "mean", "macro-average")
# Those of this site's own CSV files are among them.
_DESCRIPTIVE = ("system", "track", "kind", "team", "rank", "#", "notes", "other data")
_METRICS = {metric: metric for metric in METRICS} | {"b3": "bcub", "bcubed": "bcub", "zeros": "zero"}


class Address(NamedTuple):
    """Which figure it is. The macro-average has no dataset, and CoNLL F1 no measure."""

    dataset: str
    setting: str
    metric: str = "conll"
    measure: str = ""


@dataclass(slots=True)
class PublishedSystem:
    name: str
    first_record: Record
    figures: dict[Address, float] = field(default_factory=dict)
    # Between two settings' averages, which a paper takes before it rounds them.
    differences: dict[Address, float] = field(default_factory=dict)
    digits: dict[Address, int] = field(default_factory=dict)


def loosely(name: str) -> str:
    """The same for the ways in which people write one name: CEAF-e and ceafe, "es ancora" and es_ancora."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold()) or name


def read_published(data: bytes, name: str, *, primary: str) -> list[PublishedSystem]:
    """Figures of no stated setting are in the primary one. Raises Invalid."""
    sheet = read_sheet(data, name)
    headings = _figure_headings(sheet, name)
    systems: dict[str, PublishedSystem] = {}
    for record in sheet.records:
        called = record.cells["system"]
        if called.casefold() in (*_AVERAGES, "total", "sum"):
            continue
        if not called and not any(map(record.has_number, headings)):
            continue
        if not called:
            raise record.invalid("the row names no system.")
        system = systems.setdefault(_system_key(called), PublishedSystem(called, record))
        for heading, address in _addresses(record, headings, primary):
            figure = record.figure(heading)
            if figure is None or _is_unscored(record, address.dataset):
                continue
            if system.figures.setdefault(address, figure) != figure:
                raise record.invalid(f"an earlier row gives “{called}” another figure under “{heading}”.")
            system.digits[address] = record.digits(heading)
        for heading, address in _differences(sheet, primary):
            if (difference := record.difference(heading)) is not None:
                system.differences[address], system.digits[address] = difference, record.digits(heading)
    found = [system for system in systems.values() if system.figures]
    if not found:
        raise Invalid(f"{name} has a header but no figures.", field="file")
    if 0 < max(figure for system in found for figure in system.figures.values()) <= 1:
        raise Invalid(f"{name}: no figure is above 1. Give percentages: 75.84, not 0.7584.", field="file")
    return found


def _is_unscored(record: Record, dataset: str) -> bool:
    """Release 1's own CSV has a 0 for a dataset with no result, and says so in its notes."""
    return bool({f"{dataset} missing", f"{dataset} refused"} & set(record.cells.get("notes", "").split("; ")))


def _system_key(name: str) -> str:
    """Stricter than `loosely`: “GPT” and “GPT+” are two systems."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _figure_headings(sheet: Sheet, name: str) -> dict[str, str]:
    headings = {
        key: written
        for key, written in sheet.headings.items()
        if key not in _DESCRIPTIVE and not key.endswith(" difference") and not _is_remarks(sheet, key)
    }
    if headings.keys() & {"metric", "dataset", *_MEASURES}:
        known = ["metric", "dataset", *_MEASURES]
        if not headings.keys() & {"metric", "dataset"}:
            raise Invalid(
                f"{name}: recall, precision and F1 need a “metric” or “dataset” column.", field="file"
            )
    else:
        known = _SETTINGS if headings.keys() & _SETTINGS else []
    for key, written in headings.items():
        if known and key not in known:
            message = f"{name}: unknown column “{written[:40]}”. This shape takes: {', '.join(known)}."
            raise Invalid(message, field="file")
    return headings


def _is_remarks(sheet: Sheet, heading: str) -> bool:
    known = heading in ("metric", "dataset", *_MEASURES, *_SETTINGS)
    return not known and not any(record.has_number(heading) for record in sheet.records)


def _addresses(record: Record, headings: dict[str, str], primary: str) -> Iterator[tuple[str, Address]]:
    if headings.keys() & {"metric", "dataset"}:
        dataset = record.cells.get("dataset", "")
        if "dataset" in headings and not dataset:
            raise record.invalid("the row names no dataset.")
        metric = _metric(record) if "metric" in headings else "zero"
        yield from ((measure, Address(dataset, primary, metric, measure)) for measure in _MEASURES)
    elif headings.keys() & _SETTINGS:
        yield from ((setting, Address("", setting)) for setting in headings)
    else:
        yield from (
            (key, Address("" if key in _AVERAGES else name, primary)) for key, name in headings.items()
        )


def _differences(sheet: Sheet, primary: str) -> list[tuple[str, Address]]:
    """They are from the one setting that has no difference of its own, or else from the primary one."""
    having = [setting for setting in _SETTINGS if f"{setting} difference" in sheet.headings]
    plain = [setting for setting in _SETTINGS if setting in sheet.headings and setting not in having]
    base = plain[0] if len(plain) == 1 else primary
    return [(f"{s} difference", Address("", s, DIFFERENCE, base)) for s in having if s != base]


def _metric(record: Record) -> str:
    written = record.cells["metric"]
    key = loosely(written)
    if key not in _METRICS:
        raise record.invalid(
            f"unknown metric “{written[:40]}”. Use MUC, B3, CEAF-e, CEAF-m, BLANC, LEA, MOR or zero."
        )
    return _METRICS[key]
