"""A table in each of its formats."""

from collections.abc import Callable
from typing import NamedTuple

from scoring.tables.render.data import to_csv, to_json
from scoring.tables.render.latex import to_latex
from scoring.tables.table import Table


class FileFormat(NamedTuple):
    label: str
    content_type: str
    render: Callable[[Table], str]


FORMATS = {
    "csv": FileFormat("CSV", "text/csv; charset=utf-8", to_csv),
    "tex": FileFormat("LaTeX", "text/x-tex; charset=utf-8", to_latex),
    "json": FileFormat("JSON", "application/json", to_json),
}
