"""A copy of a store in memory, which no longer depends on the store."""

import sqlite3
import weakref

from foafrec.store.database import Store
from foafrec.store.public import reading_view

_NOT_ASKED = ("key_data", "held")
"""The large tables that only a crawl reads."""


class FrozenStore(Store):
    """Any thread may read it, but only one at a time. Unless `private`, it holds only what is public."""

    def __init__(self, store: Store, *, private: bool) -> None:
        self.settings, self.path, self.in_memory = store.settings, store.path, True
        self._db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._db.close)
        with reading_view(store, private=private), self.transaction(write=False):
            # Indexes are quicker to make once the rows are in.
            for kind, name, sql in store.db.execute(
                "SELECT type, name, sql FROM main.sqlite_master"
                " WHERE type != 'trigger' AND name NOT GLOB 'sqlite_*' ORDER BY type != 'table'"
            ).fetchall():
                self._db.execute(sql)
                if kind == "table" and name not in _NOT_ASKED:
                    rows = store.db.execute(f"SELECT * FROM {name}")
                    marks = ", ".join("?" * len(rows.description))
                    self._db.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)

    @property
    def db(self) -> sqlite3.Connection:
        return self._db
