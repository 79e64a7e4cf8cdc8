"""The `verify` command."""

import click

from foafrec.cli.crawl import accept_weak_option
from foafrec.cli.options import configured, json_option
from foafrec.settings import Settings

_PLACE = click.Path(readable=False)


@click.command("verify")
@click.argument("source", metavar="DOCUMENT", type=_PLACE)
@click.option("--signature", type=_PLACE, metavar="FILE_OR_URL", help="Use this detached signature.")
@click.option("--key", type=_PLACE, metavar="FILE_OR_URL", help="Use this public key, and look for no other.")
@accept_weak_option
@json_option
@configured
def verify_command(
    settings: Settings, source: str, signature: str | None, key: str | None, as_json: bool
) -> None:
    """Check one document's signature and recommendations, storing nothing.

    DOCUMENT is a URL or a local file. Exits with 0 if it counts, 3 if it is refused, and 1 if it could not
    be fetched.
    """
    from foafrec.crawl import verify_document
    from foafrec.model.documents import Verdict
    from foafrec.report.terminal import print_json
    from foafrec.report.verify import print_verification, verification_json

    verification = verify_document(source, settings, signature=signature, key=key)
    if as_json:
        print_json(verification_json(verification))
    else:
        print_verification(verification)
    if not verification.counts:
        click.get_current_context().exit(
            1 if verification.verdict in (Verdict.GONE, Verdict.UNREACHABLE) else 3
        )
