"""The user's own decisions: pinned keys, and blocked people and hosts."""

from collections.abc import Collection
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from foafrec.store.database import Store


class Pin(NamedTuple):
    person: str
    fingerprint: str
    label: str


class Block(NamedTuple):
    kind: Literal["person", "host"]
    target: str
    label: str


def pins(store: Store) -> list[Pin]:
    return [Pin(*row) for row in store.db.execute("SELECT * FROM pins ORDER BY label, person")]


def add_pin(store: Store, pin: Pin) -> None:
    store.db.execute("INSERT OR REPLACE INTO pins VALUES (?, ?, ?)", pin)


def remove_pin(store: Store, pin: Pin) -> None:
    store.db.execute("DELETE FROM pins WHERE person = ?", (pin.person,))


def blocks(store: Store) -> list[Block]:
    return [Block(*row) for row in store.db.execute("SELECT * FROM blocks ORDER BY kind, label, target")]


def add_block(store: Store, block: Block) -> None:
    store.db.execute("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?)", block)


def remove_block(store: Store, block: Block) -> None:
    store.db.execute("DELETE FROM blocks WHERE kind = ? AND target = ?", block[:2])


def blocked_hosts(store: Store) -> frozenset[str]:
    return frozenset(block.target for block in blocks(store) if block.kind == "host")


def is_on_host(url: str, hosts: Collection[str]) -> bool:
    """Whether `url` is on one of `hosts` or their subdomains. A host with a port matches that port alone."""
    if not hosts:
        return False
    parts = urlsplit(url)
    labels = (parts.hostname or "").rstrip(".").split(".")
    return parts.netloc in hosts or any(".".join(labels[i:]) in hosts for i in range(len(labels)))
