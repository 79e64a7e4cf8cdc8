"""The stored keys, as text or as JSON."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from foafrec.ask.keys import KeyReport
from foafrec.model.json_types import Constraint, PersonJson, json_of
from foafrec.report.terminal import print_text, print_wrapped, user_id


class KeyJson(TypedDict):
    fingerprint: str
    name: str
    url: str
    mailboxes: list[str]
    state: Annotated[str, Constraint(enum=["live", "expired", "revoked"])]
    standing: Annotated[
        str, Constraint(enum=["yours", "pinned", "keyring", "vouched", "unvouched", "blocked"])
    ]
    voucher: PersonJson | None
    rivals: list[str]


class KeysJson(TypedDict):
    keys: list[KeyJson]


def keys_json(keys: Sequence[KeyReport]) -> KeysJson:
    return {
        "keys": [
            json_of(KeyJson, x, fingerprint=x.owner.id, name=x.owner.name, url=x.owner.url) for x in keys
        ]
    }


def print_keys(keys: Sequence[KeyReport]) -> None:
    """A few lines a key, because a fingerprint is only of use unbroken."""
    for key in keys:
        standing = {
            "vouched": f"vouched for by {key.voucher.name if key.voucher else 'you'}",
            "keyring": "valid in your keyring",
            "unvouched": "nobody you trust vouches for it",
        }.get(key.standing, key.standing)
        state = "" if key.state == "live" else f", {key.state}"
        print_wrapped(f"{key.owner.id}  {standing}{state}", "", "  ")
        print_wrapped(user_id(key.owner.name, key.mailboxes), "  ", "  ")
        if key.owner.url:
            print_wrapped(key.owner.url, "  ", "  ", dim=True)
        for rival in key.rivals:
            print_text(f"  rival: {rival}")
