"""`foafrec block`"""

import click

from foafrec.cli.options import configured, json_option
from foafrec.settings import Settings


@click.command("block")
@click.argument("target", metavar="[PERSON_OR_HOST]", required=False)
@click.option("--host", is_flag=True, help="Take it as a host, even if it could be a person.")
@click.option("--undo", is_flag=True, help="Lift the block.")
@json_option
@configured
def block_command(settings: Settings, target: str | None, host: bool, undo: bool, as_json: bool) -> None:
    """Silence a person or a host, in your store alone. With no argument, list the blocks.

    A blocked person is neither heard nor ranked. What a blocked host and its subdomains serve does
    not count, and is not fetched.

    \b
    foafrec block mallory@example.org
    foafrec block spam.example
    foafrec block --undo spam.example
    """
    from foafrec.ask.blocks import block, list_blocks, unblock
    from foafrec.report.blocks import blocks_json, print_blocks
    from foafrec.report.terminal import print_json, print_text, printable
    from foafrec.store import Store

    if target is None and (undo or host):
        raise click.UsageError("Name the person or the host.")
    with Store(settings=settings, create=target is not None) as store:
        if target is None:
            done = []
        elif undo:
            done = [f"Unblocked {label}." for label in unblock(store, target)]
        else:
            kind, label = block(store, target, host=host)
            done = [f"Blocked the {kind} {label}. To lift it, add --undo."]
        blocks = list_blocks(store)
    if as_json:
        print_json(blocks_json(blocks))
    elif done:
        print_text("\n".join(map(printable, done)))
    else:
        print_blocks(blocks)
