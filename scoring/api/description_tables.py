"""The tables that `corefboard stats` prints."""

from collections.abc import Mapping
from dataclasses import replace

from scoring.analysis.distances import Links
from scoring.api.describing import StatisticsReport
from scoring.tables import distances
from scoring.tables.statistics import DESCRIPTIONS
from scoring.tables.table import Cell, Column, Mark, Row, Section, Style, Table

_SYSTEM = Column("system", "System", Style.NAME)


def tables_of(report: StatisticsReport, scope: str) -> dict[str, Table]:
    """By name, the main one first. `scope` names what is described."""
    if not report.statistics:
        return {}
    each = [(name, part.statistics) for name, part in report.datasets.items() if part.statistics]
    tables = {name: description.by_dataset(scope, each) for name, description in DESCRIPTIONS.items()}
    if report.answers:
        systems = {name: _beside_gold(name, report) for name in DESCRIPTIONS if name != "sizes"}
        tables = {"distances": _distances(report), **tables, **systems}
    headless = ", ".join(name for name, part in report.datasets.items() if part.lacks_heads)
    note = f"Heads are unnamed in {headless}. Such a mention's head is its first word."
    noted = ("sizes", "mention-types", "distances") if headless else ()
    return {
        name: replace(table, name=name, notes=(*table.notes, *[note] * (name in noted)))
        for name, table in tables.items()
    }


def _sections(report: StatisticsReport, gold: Row, cells: Mapping[str, list[Cell]]) -> tuple[Section, ...]:
    def row(name: str, answer: StatisticsReport) -> Row:
        absent = tuple(f"{n} left out" for n, part in answer.datasets.items() if not part.statistics)
        return Row((Cell(name), *cells[name]), (Mark.LEFT_OUT,) if absent else (), notes=absent)

    return Section((gold,)), Section(tuple(row(*named) for named in report.answers.items()))


def _beside_gold(name: str, report: StatisticsReport) -> Table:
    description = DESCRIPTIONS[name]
    gold = Row((Cell("gold"), *description.cells(report.statistics)))
    cells = {system: description.cells(answer.statistics) for system, answer in report.answers.items()}
    caption = description.caption.format(scope="all datasets together")
    return Table(caption, (_SYSTEM, *description.columns), _sections(report, gold, cells))


def _distances(report: StatisticsReport) -> Table:
    links = report.links or Links()
    labels = distances.classes([links])
    gold = Row((Cell(distances.GOLD_ROW), *distances.gold_cells(links, len(labels))))
    cells = {
        name: distances.share_cells(answer.links or Links(), len(labels))
        for name, answer in report.answers.items()
    }
    caption = distances.caption(f"{report.setting and report.setting.label}; all datasets together")
    return Table(caption, (_SYSTEM, *distances.columns(labels)), _sections(report, gold, cells))
