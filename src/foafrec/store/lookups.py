"""Which vocabularies to look up, what came of it, and when to look again."""

import json
import sqlite3
from typing import NamedTuple

from foafrec.model.subjects import Authority
from foafrec.store.subjects import drop_vocabulary


class Lookup(NamedTuple):
    """The defaults describe a URL that was never tried."""

    authority: Authority
    url: str
    purpose: str = ""
    """A digest of what it was looked up for. If that changes, it is due at once."""
    due: float = 0.0
    answered: float | None = None
    final_url: str = ""
    etag: str = ""
    last_modified: str = ""
    scope: int = 0
    """The `NetworkScope` of the links in it."""
    failure: str = ""
    dropped: tuple[str, ...] = ()
    """Why some of its mappings were left out."""


def load_lookups(db: sqlite3.Connection) -> dict[tuple[Authority, str], Lookup]:
    rows = db.execute("SELECT * FROM lookups ORDER BY address, authority")
    found = (Lookup._make((Authority(row[0]), *row[1:-1], tuple(json.loads(row[-1])))) for row in rows)
    return {(lookup.authority, lookup.url): lookup for lookup in found}


def save_lookup(db: sqlite3.Connection, lookup: Lookup) -> None:
    db.execute(
        "INSERT OR REPLACE INTO lookups VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*lookup[:-1], json.dumps(lookup.dropped)),
    )


def forget_lookup(db: sqlite3.Connection, authority: Authority, url: str) -> None:
    db.execute("DELETE FROM lookups WHERE authority = ? AND address = ?", (authority, url))
    drop_vocabulary(db, authority, url)


def terms_used(db: sqlite3.Connection) -> list[tuple[str, int, str]]:
    """Each subject that has a URL, with the ID and URL of each signed copy that uses it."""
    # Tables and private opinions have no body. Looking up a private subject would tell its host about it.
    return db.execute(
        "SELECT uri, copies.id, url FROM (SELECT DISTINCT copy, subject FROM recommendations)"
        " JOIN subjects ON subjects.id = subject JOIN copies ON copies.id = copy"
        " WHERE NOT waiting AND copies.id IN (SELECT copy FROM bodies)"
        " AND (uri LIKE 'http%' OR uri LIKE 'file:%')"
    ).fetchall()


def definitions_claimed(db: sqlite3.Connection) -> list[tuple[str, int, str]]:
    """Each document that a signed copy calls a definition, with that copy's ID and URL."""
    return db.execute(
        "SELECT document, copy, origin FROM vocabularies JOIN definitions ON id = vocabulary"
        " WHERE copy IN (SELECT copy FROM bodies)"
    ).fetchall()


def definitions_found(db: sqlite3.Connection) -> list[tuple[str, str, str]]:
    """Each document that a term's own URL calls its definition, with the term and that URL."""
    return db.execute(
        "SELECT document, subject, address FROM vocabularies JOIN definitions ON id = vocabulary"
        " WHERE authority = 'found'"
    ).fetchall()
