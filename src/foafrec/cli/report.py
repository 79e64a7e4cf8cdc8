"""`foafrec report`"""

import sys

import click

from foafrec.cli.options import all_option, configured, standpoint_options, subject_option, top_option
from foafrec.settings import Settings

private_option = click.option(
    "--include-private", is_flag=True, help="Use your private opinions in the page. Do not publish it then."
)


def deliver(page: str, output: str) -> None:
    """Write a page to stdout or to a file. Only a terminal is told, since cron mails whatever is printed."""
    from foafrec.report.page.saving import save_page
    from foafrec.report.terminal import remark

    if output == "-":
        click.echo(page.encode())
        return
    save_page(page, output)
    if sys.stderr.isatty():
        remark(f"Wrote {output}.")


@click.command("report")
@subject_option()
@click.option("--output", "-o", metavar="FILE", required=True, help="Where to write the page; - for stdout.")
@top_option
@all_option
@private_option
@standpoint_options
@configured
def report_command(
    settings: Settings,
    subject: str,
    output: str,
    top: int,
    include_distrusted: bool,
    include_private: bool,
    viewer: str | None,
) -> None:
    """Write a ranking as one self-contained HTML page, which is safe to publish.

    \b
    foafrec report --subject tea -o tea.html
    """
    from foafrec.report.page.ranking import ranking_page
    from foafrec.store import Store

    with Store(settings=settings, create=False) as store:
        page = ranking_page(
            store,
            subject,
            viewer=viewer,
            top=top,
            include_distrusted=include_distrusted,
            private=include_private,
        )
    deliver(page, output)
