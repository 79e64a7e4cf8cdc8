"""The sources that the user has imported, such as tables of ratings. Each author's part is one copy."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from foafrec.model.documents import Content, Copy, SourceKind
from foafrec.model.subjects import plain_subject_uri
from foafrec.store.copies import CopyWriter, drop_copies
from foafrec.store.database import AMONG, Store, listed

TABLE = SourceKind.TABLE.url("")
"""How the URL of a table's copies starts."""


class StoredTable(NamedTuple):
    name: str
    raters: int
    ratings: int
    imported_at: float


def imported_tables(store: Store) -> list[StoredTable]:
    rows = store.db.execute(
        "SELECT url, count(DISTINCT id), count(*), max(signed_at)"
        " FROM copies JOIN recommendations ON copy = id WHERE kind = ? GROUP BY url",
        (SourceKind.TABLE,),
    )
    return [StoredTable(url.removeprefix(TABLE), *counts) for url, *counts in rows]


def replace_source(store: Store, kind: SourceKind, name: str, parts: Iterable[tuple[str, Content]]) -> bool:
    """Store what each author says, in place of the source of that name. Returns whether there was one."""
    url, now = kind.url(name), time.time()
    with store.transaction():
        replaced = drop_copies(store, url) > 0
        store.db.execute("DELETE FROM tables_without_subject WHERE url = ?", (url,))
        writer = CopyWriter(store)
        for author, content in parts:
            writer.save(Copy(url, author, now, content, kind=kind))
    return replaced


def note_table_without_subject(store: Store, name: str) -> None:
    store.db.execute("INSERT INTO tables_without_subject VALUES (?)", (TABLE + name,))


def is_named_after_table(store: Store, subject: str) -> bool:
    """Whether this subject's label is only a table's file name, which a public page should not give away."""
    urls = store.db.execute("SELECT url FROM tables_without_subject").fetchall()
    named = [url for (url,) in urls if plain_subject_uri(url.removeprefix(TABLE)) == subject]
    others = (
        "SELECT 1 FROM recommendations JOIN copies ON copy = copies.id JOIN subjects ON subject = subjects.id"
        f" WHERE uri = ? AND NOT url {AMONG}"
    )
    return bool(named) and not store.db.execute(others, (subject, listed(named))).fetchone()
