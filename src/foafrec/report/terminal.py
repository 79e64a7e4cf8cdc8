"""Printing, in such a way that other people's text stays text."""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

# Control characters, the marks that reorder or break a line, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would obey."""
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\r\n" else "\ufffd", text)


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 key" and "1,200 keys"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def say(text: str = "", *, err: bool = False) -> None:
    """Print a result, on stdout."""
    click.echo("\n".join(map(inert, text.split("\n"))), err=err)


def say_wrapped(text: str, indent: str = "", later_indent: str = "", *, dim: bool = False) -> None:
    """Print one line of a result, wrapped at its spaces if it goes to a terminal."""
    width = shutil.get_terminal_size().columns if _is_fitted() else sys.maxsize
    lines = textwrap.wrap(
        inert(text), max(width - len(later_indent), 20), break_long_words=False, break_on_hyphens=False
    )
    for number, line in enumerate(lines):
        click.echo((later_indent if number else indent) + (click.style(line, dim=True) if dim else line))


def _is_fitted() -> bool:
    return sys.stdout.isatty() or "COLUMNS" in os.environ


def remark(text: str) -> None:
    """Print what is not a result, on stderr."""
    say(text, err=True)


def say_json(report: Mapping[str, object]) -> None:
    """Print a report as JSON, with its schema number."""
    click.echo(json.dumps({"schema": 1, **report}, indent=2, allow_nan=False))


def show(renderable: "RenderableType") -> None:
    """Print something from rich: coloured and fitted on a terminal, plain and unwrapped to a pipe."""
    from rich.console import Console

    console = Console(width=None if _is_fitted() else 10_000, markup=False, emoji=False, highlight=False)
    with console.capture() as captured:
        console.print(renderable)
    click.echo("\n".join(line.rstrip() for line in captured.get().splitlines()))


def show_table(headings: Sequence[str], rows: Iterable[Sequence["str | Text"]]) -> None:
    """Print a table. A heading that starts with ">" marks a column of numbers, which aligns right."""
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        numeric = heading.startswith(">")
        table.add_column(
            inert(heading.removeprefix(">")),
            justify="right" if numeric else "left",
            no_wrap=numeric,
            overflow="fold",
        )
    for row in rows:
        table.add_row(*(Text(inert(cell)) if isinstance(cell, str) else cell for cell in row))
    show(table)
