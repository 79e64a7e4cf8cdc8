"""Options and questions that the commands which sign share."""

import sys
from functools import wraps
from typing import Any, BinaryIO

import click

from foafrec.cli.options import Command
from foafrec.errors import InvalidValue
from foafrec.report.terminal import printable
from foafrec.settings import Settings


def on_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def signing(command: Command) -> Command:
    """Add `--passphrase-file`, and pass `agent`."""

    @click.option(
        "--passphrase-file",
        type=click.File("rb"),
        metavar="FILE",
        help="Take the key's passphrase from the first line of FILE, for unattended use.",
    )
    @wraps(command)
    def run(*settings: Settings, passphrase_file: BinaryIO | None, **options: Any) -> None:
        from foafrec.publish import Agent

        passphrase = "" if options.pop("no_passphrase", False) else None
        if passphrase_file:
            passphrase = passphrase_file.readline(1000).decode("utf-8-sig", "replace").rstrip("\r\n")
            if not passphrase or not passphrase.isprintable() or "\ufffd" in passphrase:
                raise InvalidValue(
                    f"The first line of {passphrase_file.name} must be a passphrase, in UTF-8."
                )
        command(*settings, agent=Agent(ask=on_terminal(), passphrase=passphrase), **options)

    return run


def confirmed(question: str, *, default: bool = False) -> bool:
    """False if there is no terminal to ask on."""
    return on_terminal() and click.confirm(printable(question), default, err=True)


document_option = click.option("--document", metavar="FILE", help="Default: the one that `init` made.")
