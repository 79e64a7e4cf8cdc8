"""What the user has decided, from the store, the settings and their keyring."""

from foafrec.model.facts import Decisions
from foafrec.model.people import HASHED, mailbox_hash
from foafrec.store import Store, decisions
from foafrec.verify.keyring import valid_keys


def load_decisions(store: Store, *, private: bool) -> Decisions:
    return Decisions(
        pins={pin.person: pin.fingerprint for pin in decisions.pins(store)},
        keyring={HASHED + mailbox_hash(mailbox): keys for mailbox, keys in valid_keys().items()},
        blocked=[block.target for block in decisions.blocks(store) if block.kind == "person"],
        blocked_hosts=decisions.blocked_hosts(store),
        own_document=store.settings.document and file_url(store.settings.document),
        include_private=private,
        clock_skew=store.settings.clock_skew_seconds,
    )


def file_url(path: str) -> str:
    """A local file's URL, as a crawl spells it."""
    from foafrec.web import as_url  # slow to import, and most questions name no file

    return as_url(path)
