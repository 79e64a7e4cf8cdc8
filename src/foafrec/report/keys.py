"""The stored keys, as text or as JSON."""

from collections.abc import Sequence

from foafrec.ask.keys import KeyReport
from foafrec.report.terminal import print_text, print_wrapped


def keys_json(keys: Sequence[KeyReport]) -> dict[str, object]:
    return {
        "keys": [
            {
                "fingerprint": key.owner.id,
                "name": key.owner.name,
                "url": key.owner.url,
                "mailboxes": key.mailboxes,
                "state": key.state,
                "standing": key.standing,
                "voucher": key.voucher and key.voucher._asdict(),
                "rivals": key.rivals,
            }
            for key in keys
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
        print_wrapped(f"{key.owner.id}  {standing}" + f", {key.state}" * (key.state != "live"), "", "  ")
        print_wrapped(" ".join([key.owner.name, *(f"<{mailbox}>" for mailbox in key.mailboxes)]), "  ", "  ")
        if key.owner.url:
            print_wrapped(key.owner.url, "  ", "  ", dim=True)
        for rival in key.rivals:
            print_text(f"  rival: {rival}")
