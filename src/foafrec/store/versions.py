"""What a cache needs in order to tell which of its contents are out of date."""

import marshal
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from foafrec.model.keys import Key
from foafrec.store.database import AMONG, Store, listed

_CRAWL_TABLES = ("revision", "rest", "unfinished", "rechecks", "space", "garbage", "key_data", "held")
_CRAWL_COLUMNS = ("visited", "due", "versions", "answered", "checked", "failing_since")


class CopyVersion(NamedTuple):
    id: int
    url: str
    digest: str
    """Of its bytes, their media type and `key`. An ID may be used again for other bytes."""
    size: int
    key: Key
    """The signer's fingerprint, name and mailboxes."""


def copy_versions(store: Store, copy_ids: Iterable[int]) -> list[CopyVersion]:
    """Those of these copies that are signed documents."""
    rows = store.db.execute(
        "SELECT id, url, media_type, body, signer, name, mailboxes FROM copies JOIN bodies ON copy = id"
        f" JOIN keys ON fingerprint = signer WHERE id {AMONG} ORDER BY id",
        (listed(copy_ids),),
    )
    found = []
    for copy, url, media_type, body, signer, name, mailboxes in rows:
        digest = sha256(ascii((media_type, signer, name, mailboxes)).encode() + body).hexdigest()[:32]
        key = Key(signer, b"", (), name, tuple(mailboxes.split()))
        found.append(CopyVersion(copy, url, digest, len(body), key))
    return found


def contents_digest(store: Store) -> str:
    """Of every row that this connection sees, less what changes in a crawl that finds nothing new."""
    digest = sha256()
    for (table,) in store.db.execute("SELECT name FROM main.sqlite_master WHERE type = 'table'").fetchall():
        if table not in _CRAWL_TABLES:
            columns = store.db.execute("SELECT name FROM pragma_table_info(?)", (table,)).fetchall()
            kept = ", ".join(f'"{name}"' for (name,) in columns if name not in _CRAWL_COLUMNS)
            rows = store.db.execute(f'SELECT {kept} FROM "{table}"')
            digest.update(table.encode())
            while some := rows.fetchmany(1000):
                digest.update(marshal.dumps(some, 2))  # later versions depend on which objects are shared
    return digest.hexdigest()


def cache_folder(store: Store) -> Path:
    """Where to keep what can be made again from a store on disk. It may not exist."""
    return Path(f"{store.path.resolve()}-cache")
