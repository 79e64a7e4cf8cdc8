"""`foafrec report`"""

import sys
from typing import Any

import click

from foafrec.cli.options import configured, evaluation_options, listing_options, subject_option
from foafrec.report import page
from foafrec.report.terminal import print_note
from foafrec.settings import Settings
from foafrec.store import Store

private_option = click.option(
    "--include-private",
    "private",
    is_flag=True,
    help="Use your private opinions. Do not publish the result then.",
)


def deliver(html: str, output: str) -> None:
    """Write a page to stdout or to a file. Only a terminal is told, since cron mails whatever is printed."""
    if output == "-":
        click.echo(html.encode())
        return
    page.save_page(html, output)
    if sys.stderr.isatty():
        print_note(f"Wrote {output}.")


@click.command("report")
@subject_option()
@click.option("--output", "-o", metavar="FILE", required=True, help="Where to write the page; - for stdout.")
@listing_options(top=20)
@private_option
@evaluation_options
@configured
def report_command(settings: Settings, output: str, **question: Any) -> None:
    """Write a ranking as one self-contained HTML page, which is safe to publish.

    \b
    foafrec report --subject tea -o tea.html
    """
    from foafrec.report.experts import print_left_out

    with Store(settings=settings, create=False) as store:
        html = page.ranking_page(store, on_ranking=print_left_out, **question)
    deliver(html, output)
