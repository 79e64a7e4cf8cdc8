"""`foafrec changes`"""

from typing import Any

import click

from foafrec.cli.options import configured, json_option, subject_option, viewer_option
from foafrec.settings import Settings


@click.command("changes")
@click.option(
    "--since",
    default="1w",
    metavar="WHEN",
    help="A date such as 2026-03-01, or a span such as 3d. Default: 1w.",
)
@subject_option(required=False)
@click.option("--person", metavar="PERSON", help="Only what they changed, and the opinions of them.")
@viewer_option
@click.option("--full", is_flag=True, help="List every change, however many there are.")
@json_option
@configured
def changes_command(settings: Settings, full: bool, as_json: bool, **question: Any) -> None:
    """List what crawls have found changed among the people you can reach, the newest first.

    \b
    foafrec changes
    foafrec changes --since 2026-03-01 --subject tea
    """
    from foafrec.ask import changes
    from foafrec.cli.store import store_to_report
    from foafrec.report.changes import changes_json, print_changes
    from foafrec.report.terminal import print_json

    with store_to_report(settings) as store:
        found = changes(store, **question)
    if as_json:
        print_json(changes_json(found))
    else:
        print_changes(found, full=full)
