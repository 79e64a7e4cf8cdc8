"""The `status` command."""

import click

from foafrec.cli.options import configured, json_option
from foafrec.model.documents import Verdict
from foafrec.settings import Settings


@click.command("status")
@click.argument("text", default="")
@click.option(
    "--verdict",
    "verdicts",
    multiple=True,
    metavar="VERDICT",
    type=click.Choice([verdict.value for verdict in Verdict]),
    help="Show only documents with this verdict. May repeat.",
)
@json_option
@configured
def status_command(settings: Settings, text: str, verdicts: tuple[str, ...], as_json: bool) -> None:
    """Show each document's verdict, and everything that was dropped, with the reason.

    With TEXT, show only the URLs that contain it.
    """
    from foafrec.ask import accepted_changes
    from foafrec.cli.store import store_to_report
    from foafrec.crawl import status
    from foafrec.report.status import print_status, status_json
    from foafrec.report.terminal import print_json

    with store_to_report(settings) as store:
        found = status(
            store, verdicts=list(map(Verdict, verdicts)), containing=text, accepted=accepted_changes(store)
        )
    if as_json:
        print_json(status_json(found))
    else:
        print_status(found, filtered=bool(text or verdicts))
