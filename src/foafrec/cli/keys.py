"""`foafrec keys`"""

from typing import TYPE_CHECKING

import click

from foafrec.cli.options import configured, json_option
from foafrec.cli.signing import confirmed, document_option, signing
from foafrec.errors import Refused
from foafrec.report.terminal import print_json, print_text, printable, user_id
from foafrec.settings import Settings
from foafrec.store import Store

if TYPE_CHECKING:
    from foafrec.publish import Agent


@click.group("keys", invoke_without_command=True)
@json_option
@configured
def keys_command(settings: Settings, as_json: bool) -> None:
    """List, pin and import keys, or back up and revoke your own. With no command, list them all.

    A key speaks for a person only when somebody vouches for it. Your pin settles that, and so does
    a key that is fully valid in your GnuPG keyring.
    """
    if click.get_current_context().invoked_subcommand is None:
        _list(settings, None, as_json)


@keys_command.command("list")
@click.argument("person", required=False)
@json_option
@configured
def list_command(settings: Settings, person: str | None, as_json: bool) -> None:
    """List the stored keys, or those that claim to be PERSON."""
    _list(settings, person, as_json)


@keys_command.command("rivals")
@json_option
@configured
def rivals_command(settings: Settings, as_json: bool) -> None:
    """List the keys that claim the same person as another."""
    _list(settings, None, as_json, rivals=True)


def _list(settings: Settings, person: str | None, as_json: bool, *, rivals: bool = False) -> None:
    from foafrec.ask.keys import list_keys
    from foafrec.report.keys import keys_json, print_keys

    with Store(settings=settings, create=False) as store:
        keys = [key for key in list_keys(store, person) if key.rivals or not rivals]
    if as_json:
        print_json(keys_json(keys))
    elif keys:
        print_keys(keys)
    else:
        print_text(
            "No two keys claim the same person." if rivals else "No such key is stored. See `foafrec status`."
        )


@keys_command.command("pin")
@click.argument("person")
@click.argument("fingerprint", nargs=-1, required=True)
@configured
def pin_command(settings: Settings, person: str, fingerprint: tuple[str, ...]) -> None:
    """Settle that the key with FINGERPRINT speaks for PERSON."""
    from foafrec.ask.keys import pin

    with Store(settings=settings, create=False) as store:
        made = pin(store, person, " ".join(fingerprint))
    print_text(printable(f"Pinned {made.fingerprint} for {made.label}."))


@keys_command.command("unpin")
@click.argument("person")
@configured
def unpin_command(settings: Settings, person: str) -> None:
    """Lift the pin on PERSON, or on a fingerprint."""
    from foafrec.ask.keys import unpin

    with Store(settings=settings, create=False) as store:
        for lifted in unpin(store, person):
            print_text(printable(f"Unpinned {lifted.fingerprint} for {lifted.label}."))


@keys_command.command("import")
@click.argument("sources", metavar="FILE_OR_URL...", nargs=-1, required=True)
@configured
def import_command(settings: Settings, sources: tuple[str, ...]) -> None:
    """Add public keys or their revocations. That vouches for none."""
    from foafrec.ask.keys import import_keys

    with Store(settings=settings) as store:
        for source in sources:
            for key in import_keys(store, source):
                owner = user_id(key.name, key.mailboxes) + (", revoked" if key.revoked else "")
                print_text(printable(f"Imported {key.fingerprint}  {owner}"))


@keys_command.command("backup")
@click.argument("file")
@document_option
@configured
def backup_command(settings: Settings, file: str) -> None:
    """Copy your secret key to FILE. `init --key FILE` restores it."""
    from foafrec import publish
    from foafrec.report import publish as report

    with Store(settings=settings) as store:
        report.print_backed_up(publish.back_up_key(store, file), file)


@keys_command.command("revoke")
@click.argument("fingerprint", required=False)
@click.option("--yes", is_flag=True, help="Do not ask.")
@document_option
@configured
@signing
def revoke_command(settings: Settings, fingerprint: str | None, yes: bool, agent: "Agent") -> None:
    """Revoke your own key, or an earlier one, for good."""
    from foafrec import publish
    from foafrec.report import publish as report

    warning = "Nothing that a revoked key signed counts again, and that cannot be undone."
    if not (yes or confirmed(f"{warning} Revoke it?")):
        raise Refused(f"{warning} Add --yes to revoke it.")
    with Store(settings=settings) as store:
        report.print_revoked(publish.revoke_key(store, fingerprint, agent=agent))
