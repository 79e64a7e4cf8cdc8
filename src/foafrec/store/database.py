"""Opening a store, and changing it safely."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import Self

from foafrec.errors import StoreError
from foafrec.settings import Settings

APPLICATION_ID = 0x464F4146  # "FOAF"

# Entry n lists the scripts that take a store from format n to n + 1. A released script never changes.
MIGRATIONS = [
    ("1-documents.sql", "1-crawl.sql", "1-subjects.sql", "1-choices.sql"),
    (
        "2-sources.sql",
        "2-crawl.sql",
        "2-successions.sql",
    ),
]

AMONG = "IN (SELECT value FROM json_each(?))"
"""A test against any number of values, whose parameter `listed` makes."""


def listed(values: Iterable[str | int]) -> str:
    return json.dumps(list(values))


class Store:
    """An open store, with the settings to use it by. Use it in a `with` block, or call `close`.

    `path` overrides `settings.db`. With `create=False`, a missing store is an error.
    """

    def __init__(
        self, path: str | Path | None = None, settings: Settings | None = None, *, create: bool = True
    ) -> None:
        if sqlite3.sqlite_version_info < (3, 35):
            raise StoreError(
                f"foafrec needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}. "
                "Upgrade the system's SQLite, or use a Python that brings its own."
            )
        settings = settings or Settings.load()
        self.settings = settings if path is None else replace(settings, db=str(path))
        self.path = self.settings.store_path
        if not create and not self.path.exists():
            raise StoreError(f"There is no store at {self.path} yet. Start with `foafrec crawl SEED`.")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)  # it may come to hold private opinions
            # SQLite reads through files beside the store. Where it cannot make them, and no writer has, it
            # must be promised that the store will not change. Closing checks that it did not.
            frozen = not os.access(self.path.parent, os.W_OK) and not Path(f"{self.path}-wal").exists()
            self._frozen_at = self.path.stat().st_mtime_ns if frozen else None
            address = self.path.absolute().as_uri() + "?immutable=1" * frozen
            self.db = sqlite3.connect(address, uri=True, timeout=60, isolation_level=None)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"The store {self.path} cannot be opened: {error}.") from None
        try:
            self._prepare()
        except BaseException as error:
            self.__exit__(type(error), error, None)
            raise

    def _prepare(self) -> None:
        version = self._version()
        self.db.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
        if version == len(MIGRATIONS):
            return
        self.db.execute("PRAGMA journal_mode = WAL")
        with self.transaction():
            # Read again under the lock: another process may have got here first.
            for scripts in MIGRATIONS[self._version() :]:
                for script in scripts:
                    for statement in (Path(__file__).parent / "schema" / script).read_text().split(";\n"):
                        self.db.execute(statement)
            self.db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            self.db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self) -> int:
        owner, version, tables = self.db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise StoreError(f"{self.path} is another program's database. Choose another file with --db.")
        if version > len(MIGRATIONS):
            raise StoreError(
                f"The store {self.path} was written by a newer foafrec (format {version}; this one reads up "
                f"to {len(MIGRATIONS)}). It was left untouched. Upgrade foafrec, or choose another --db."
            )
        return int(version)

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing. With `write=False`, one steady view while a crawl goes on. Nested calls join in."""
        if self.db.in_transaction:
            yield self.db
            return
        self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        with self.db:
            yield self.db

    def close(self) -> None:
        self.db.close()
        if self._frozen_at is not None and self._frozen_at != self.path.stat().st_mtime_ns:
            raise StoreError(f"The store {self.path} changed while it was read. Run the command again.")

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise StoreError(
                f"The store {self.path} is damaged, or is not a store ({error}). It was left untouched. "
                "Restore a backup, or move it away and crawl again."
            ) from error
        if isinstance(error, sqlite3.OperationalError):
            raise StoreError(
                f"The store {self.path} cannot be used: {error}. What it held is safe. "
                "Check the disk's free space and the folder's permissions, then run the command again."
            ) from error
