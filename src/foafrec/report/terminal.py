"""Printing text, tables, JSON and progress. Other people's control characters never reach the terminal."""

import json
import os
import re
import shutil
import sys
import textwrap
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import TYPE_CHECKING
from urllib.parse import unquote

import click

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

# Control characters, the marks that reorder or break a line, and lone surrogates.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
SCHEMA_VERSION = 1
_MOST_FITTED_ROWS = 1000  # fitting takes a second for every 6,000
_WIDEST_PADDING = 200  # or one stranger's long text would widen every row


class Coloured:
    """Pieces of text, each with its style. rich is slow to import, and a pipe needs only the `str`."""

    def __init__(self, *pieces: tuple[str, str]) -> None:
        self.pieces = pieces

    def __str__(self) -> str:
        return "".join(text for text, _ in self.pieces)

    def __rich__(self) -> "Text":
        from rich.text import Text

        return Text.assemble(*self.pieces)


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: " " if found[0] in "\t\r\n" else "\ufffd", text)


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 key" and "1,200 keys"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def user_id(name: str, mailboxes: Iterable[str]) -> str:
    """Whom a key claims to be, such as "Alice <alice@example.org>"."""
    return " ".join([name, *(f"<{mailbox}>" for mailbox in mailboxes)]).lstrip()


def short_url(url: str) -> str:
    """A web URL as it is; a local file by its path, relative if it lies under the working folder."""
    if not url.startswith("file:///"):
        return url
    return unquote(url.removeprefix("file://")).removeprefix(f"{os.path.realpath(os.curdir)}/")


def print_text(text: str = "", *, err: bool = False) -> None:
    """Print a result, on stdout."""
    click.echo("\n".join(map(printable, text.split("\n"))), err=err)


def print_wrapped(text: str, indent: str = "", later_indent: str = "", *, dim: bool = False) -> None:
    """Print one line of a result, wrapped at its spaces if it goes to a terminal."""
    width = shutil.get_terminal_size().columns if _fits_to_width() else sys.maxsize
    lines = textwrap.wrap(
        printable(text), max(width - len(later_indent), 20), break_long_words=False, break_on_hyphens=False
    )
    for number, line in enumerate(lines):
        click.echo((later_indent if number else indent) + (click.style(line, dim=True) if dim else line))


def _fits_to_width() -> bool:
    return sys.stdout.isatty() or "COLUMNS" in os.environ


def print_note(text: str) -> None:
    """Print a warning, a hint or an error, on stderr."""
    print_text(text, err=True)


def print_notes(lines: Iterable[str]) -> None:
    """As `print_note`, for texts that may be other people's and so must each stay on one line."""
    for line in lines:
        print_note(printable(line))


def print_json(report: Mapping[str, object]) -> None:
    """Print a report as JSON, with its schema number."""
    click.echo(json.dumps({"schema": SCHEMA_VERSION, **report}, indent=2, allow_nan=False))


def print_coloured(line: Coloured) -> None:
    if _fits_to_width():
        _print_rich(line)
    else:
        print_text(str(line))


def _print_rich(renderable: "RenderableType") -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    with console.capture() as captured:
        console.print(renderable)
    click.echo("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str | Coloured]]) -> None:
    """Print a table. A heading that starts with ">" marks a column of numbers, which aligns right."""
    numeric = [heading.startswith(">") for heading in headings]
    titles = [printable(heading.removeprefix(">")) for heading in headings]
    cells = [[printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    if not _fits_to_width() or len(cells) > _MOST_FITTED_ROWS:
        _print_padded(numeric, [titles, *([str(cell) for cell in row] for row in cells)])
        return
    from rich.table import Table

    table = Table(box=None, pad_edge=False, header_style="bold")
    for title, right in zip(titles, numeric, strict=True):
        table.add_column(title, justify="right" if right else "left", no_wrap=right, overflow="fold")
    for row in cells:
        table.add_row(*row)
    _print_rich(table)


def _print_padded(numeric: Sequence[bool], rows: Sequence[Sequence[str]]) -> None:
    from rich.cells import cell_len

    columns = []
    for right, column in zip(numeric, zip_longest(*rows, fillvalue=""), strict=True):
        widths = list(map(cell_len, column))
        widest = min(max(widths), _WIDEST_PADDING)
        padded = zip(column, (" " * (widest - width) for width in widths), strict=True)
        columns.append([padding + text if right else text + padding for text, padding in padded])
    click.echo("\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True)))


@contextmanager
def progress_bar(title: str, *, hidden: bool = False) -> Iterator[Callable[[int, int], None] | None]:
    """A bar on stderr, if that is a terminal. Tell it how much is done, and how much is left."""
    if hidden or not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=5) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, left: bar.update(task, completed=done, total=done + left)


@contextmanager
def note_if_slow(text: str, seconds: float) -> Iterator[None]:
    """Print a note if the block takes this long, and stderr is a terminal."""
    timer = threading.Timer(seconds, print_note, [text])
    if sys.stderr.isatty():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
