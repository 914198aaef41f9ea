"""Running a command and writing to the terminal. Whatever a site sends is shown as plain text."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

from rich.cells import cell_len

from scoring.cli import reporting
from scoring.tables.render.terminal import plain

Progress = Callable[[int, int], None]


class Failure(Exception):
    """Ends a command with one line."""

    exit_status = 1


class WrongCall(Failure):
    exit_status = 2


def parser(command: str, description: str, epilog: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"corefboard {command}",
        description=description,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )


def utf8(argument: str) -> str:
    """An argparse type for text that is sent to the site."""
    try:
        argument.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError("it is not valid text; check the shell's locale") from None
    return argument


def run(command: Callable[[], int]) -> int:
    def guarded() -> int:
        try:
            return command()
        except Failure as failure:
            note(f"corefboard: {failure}")
            return failure.exit_status
        except BrokenPipeError:
            raise
        except OSError as error:
            note(f"corefboard: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
            return 1

    return reporting.run(guarded)


def say(line: str = "") -> None:
    print(plain(line), flush=True)


def note(line: str) -> None:
    print(plain(line), file=sys.stderr, flush=True)


def cite(signatures: Iterable[str | None]) -> None:
    reporting.print_signatures(plain(signature) for signature in signatures if signature)


def figure(score: float | None) -> str:
    return "-" if score is None else f"{score:.2f}"


def moment(timestamp: str) -> str:
    return f"{datetime.fromisoformat(timestamp).astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def some_of(names: Sequence[str], limit: int = 10) -> str:
    return ", ".join(names[:limit]) + (f" and {len(names) - limit} more" if len(names) > limit else "")


def table(header: Sequence[str], rows: Sequence[Sequence[str]], *, text_columns: range) -> None:
    """Text is on the left of its column, and everything else on the right."""
    lines = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [cell + gaps[i] if i in text_columns else gaps[i] + cell for i, cell in enumerate(line)]
        print("  ".join(cells).rstrip())


@contextmanager
def transfer_bar(label: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    with progress.Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task(plain(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
