"""What came of looking vocabularies up, and when to look again."""

import json
import sqlite3
from typing import NamedTuple

from foafrec.model.subjects import Authority
from foafrec.store.subjects import drop_vocabulary


class Lookup(NamedTuple):
    """The defaults describe an address that was never tried."""

    authority: Authority
    address: str
    scope: str = ""
    due: float = 0.0
    answered: float | None = None
    origin: str = ""
    etag: str = ""
    last_modified: str = ""
    reach: int = 0
    """The most that the addresses in it may touch."""
    failure: str = ""
    dropped: tuple[str, ...] = ()
    """Why some of its mappings were left out."""


def load_lookups(db: sqlite3.Connection) -> dict[tuple[Authority, str], Lookup]:
    rows = db.execute("SELECT * FROM lookups ORDER BY address, authority")
    found = (Lookup._make((Authority(row[0]), *row[1:-1], tuple(json.loads(row[-1])))) for row in rows)
    return {(lookup.authority, lookup.address): lookup for lookup in found}


def save_lookup(db: sqlite3.Connection, lookup: Lookup) -> None:
    db.execute(
        "INSERT OR REPLACE INTO lookups VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*lookup[:-1], json.dumps(lookup.dropped)),
    )


def forget_lookup(db: sqlite3.Connection, authority: Authority, address: str) -> None:
    db.execute("DELETE FROM lookups WHERE authority = ? AND address = ?", (authority, address))
    drop_vocabulary(db, authority, address)
