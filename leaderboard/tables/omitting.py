"""The tables that are left out where gold's format has no heads, trees or zeros, and from an archive."""

from dataclasses import replace

from leaderboard.tables.archives import is_archive
from leaderboard.tables.board import Board
from leaderboard.tables.catalog import GROUPS, TABLES, Entry
from scoring.tables.table import Column, Style, Table

_NEED_SYNTAX = ("zeros", "upos-entities", "upos-mentions", "empty-nodes", "mention-types")


def groups_of(board: Board) -> dict[str, list[Entry]]:
    """The tables that the phase's gold allows, or that an archive has figures for, by group."""
    groups = {
        group: [entry for entry in entries if _offered(entry, board)] for group, entries in GROUPS.items()
    }
    return {group: entries for group, entries in groups.items() if entries}


def tables_of(board: Board) -> list[Table]:
    """Those tables, made. Raises Pending."""
    return [entry.table(board) for entry in TABLES.values() if _offered(entry, board)]


def table_of(entry: Entry, board: Board) -> Table:
    """A table that is asked for by name. One that is left out has no rows, and says why."""
    return (entry if _fits(entry, board) else replace(entry, build=_left_out)).table(board)


def omissions(board: Board) -> str:
    """What is left out and why, or ""."""
    titles = "; ".join(entry.title for entry in TABLES.values() if not _fits(entry, board))
    return titles and f"{board.why_spans_only} So head and partial match are left out, and so are: {titles}."


def _offered(entry: Entry, board: Board) -> bool:
    # The leaderboard heads every export, if only to say why it is empty.
    if is_archive(board) and entry.name != "leaderboard" and not entry.table(board).rows:
        return False
    return _fits(entry, board)


def _fits(entry: Entry, board: Board) -> bool:
    return entry.name not in _NEED_SYNTAX or not board.why_spans_only


def _left_out(board: Board) -> Table:
    columns = (Column("system", "System", Style.NAME),)
    return Table("This table needs heads, trees or zeros.", columns, (), why_empty=board.why_spans_only)
