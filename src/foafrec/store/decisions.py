"""The user's own decisions: pinned keys, and blocked people and hosts."""

from typing import Literal, NamedTuple

from foafrec.model.hosts import host_of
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
    with store.transaction() as db:
        db.execute("INSERT OR REPLACE INTO pins VALUES (?, ?, ?)", pin)


def remove_pin(store: Store, pin: Pin) -> None:
    store.db.execute("DELETE FROM pins WHERE person = ?", (pin.person,))


def blocks(store: Store) -> list[Block]:
    return [Block(*row) for row in store.db.execute("SELECT * FROM blocks ORDER BY kind, label, target")]


def add_block(store: Store, block: Block) -> None:
    with store.transaction() as db:
        db.execute("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?)", block)


def remove_block(store: Store, block: Block) -> None:
    store.db.execute("DELETE FROM blocks WHERE kind = ? AND target = ?", block[:2])


def blocked_hosts(store: Store) -> frozenset[str]:
    """Spelled as `is_on_host` needs them, however they were stored."""
    return frozenset(host_of(f"http://{block.target}") for block in blocks(store) if block.kind == "host")
