"""How a command offers its tables: readable, or with `--json`, `--csv` or `--latex`."""

import argparse
import io
import shutil
import sys
from collections.abc import Callable, Mapping

from scoring.cli.reporting import print_json
from scoring.tables.render.data import to_csv
from scoring.tables.render.latex import to_latex
from scoring.tables.render.terminal import paragraph, to_text
from scoring.tables.table import Table

_WIDTH_IN_A_FILE = 120


def add_options(parser: argparse.ArgumentParser, *tables: str) -> None:
    """Adds the three flags, and `--table` if the command has several tables. The first is its main one."""
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help="print a report in JSON, also on refusal")
    forms.add_argument("--csv", action="store_true", help="print a table as CSV")
    forms.add_argument("--latex", action="store_true", help="print LaTeX, which needs booktabs and graphicx")
    parser.set_defaults(table=None)
    if len(tables) > 1:
        only = f"print only this table: %(choices)s (default: all; with --csv, {tables[0]})"
        parser.add_argument("--table", choices=tables, metavar="NAME", help=only)


def show(
    options: argparse.Namespace, data: Callable[[], object], tables: Mapping[str, Table], *after: str
) -> None:
    """Prints `data()` as JSON, or the tables. Only the readable form ends with the paragraphs `after`."""
    if options.json:
        print_json(data())
        return
    chosen = [table for name, table in tables.items() if options.table in (None, name)]
    if options.csv or options.latex:
        # These are files, whatever the terminal's encoding, and CSV has its own line ends.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        sys.stdout.write("\n".join(map(to_csv, chosen[:1]) if options.csv else map(to_latex, chosen)))
        return
    blocks = [to_text(table, width()) for table in chosen] + [paragraph(a, width()) + "\n" for a in after]
    sys.stdout.write("\n".join(blocks))


def width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_IN_A_FILE
