"""Opening a store, and changing it safely."""

import json
import os
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import Self

from foafrec.errors import StoreError
from foafrec.model.people import mailbox_hash
from foafrec.settings import Settings

APPLICATION_ID = 0x464F4146  # "FOAF"

# Entry n lists the scripts that take a store from format n to n + 1. A released script never changes.
MIGRATIONS = [
    ("1-documents.sql", "1-crawl.sql", "1-subjects.sql", "1-choices.sql"),
    (
        "2-sources.sql",
        "2-crawl.sql",
        "2-successions.sql",
        "2-identity.sql",
        "2-repositories.sql",
        "2-space.sql",
        "2-referrals.sql",
        "2-history.sql",
        "2-revision.sql",
        "2-reread.sql",
        "2-private.sql",
    ),
]

AMONG = "IN (SELECT value FROM json_each(?))"
"""A test against any number of values, whose parameter `listed` makes."""


def listed(values: Iterable[str | int]) -> str:
    return json.dumps(list(values))


def checksum(text: str) -> int:
    """What `mention_handles` keeps of a handle."""
    return zlib.crc32(text.encode(errors="replace"))


class Store:
    """An open store, with the settings to use it by. Use it in a `with` block, or call `close`.

    `path` overrides `settings.db`. With `create=False`, a missing store is an error. The path ":memory:"
    gives a store that lasts until it is closed. A store belongs to the thread that opened it.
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
        self.in_memory = self.settings.db == ":memory:"
        self._thread, self._closed = threading.get_ident(), False
        self._frozen_at: int | None = None
        self._cleanup = ExitStack()
        if not create and (self.in_memory or not self.path.exists()):
            raise StoreError(f"There is no store at {self.path} yet. Start with `foafrec crawl SEED`.")
        try:
            uri = ":memory:" if self.in_memory else self._file_uri()
            # `db` checks the thread. The garbage collector may close the connection from any.
            self._db = sqlite3.connect(
                uri, uri=True, timeout=60, isolation_level=None, check_same_thread=False
            )
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"The store {self.path} cannot be opened: {error}.") from None
        try:
            self._prepare()
        except BaseException as error:
            self.__exit__(type(error), error, None)
            raise

    @property
    def db(self) -> sqlite3.Connection:
        if self._closed:
            raise StoreError(f"The store {self.path} is closed. Use it inside its `with` block.")
        return self._connection_for_this_thread()

    def _connection_for_this_thread(self) -> sqlite3.Connection:
        if threading.get_ident() != self._thread:
            raise StoreError(f"The store {self.path} was opened by another thread. Open one in each thread.")
        return self._db

    def _file_uri(self) -> str:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not self.path.exists():
            self.path.touch(0o600)  # it may come to hold private opinions
        # SQLite reads through files beside the store. Where it cannot make them, and no writer has, it
        # must be promised that the store will not change. Closing checks that it did not.
        frozen = not os.access(self.path.parent, os.W_OK) and not Path(f"{self.path}-wal").exists()
        self._frozen_at = self.path.stat().st_mtime_ns if frozen else None
        return self.path.absolute().as_uri() + "?immutable=1" * frozen

    def _prepare(self) -> None:
        outdated = self._version() < len(MIGRATIONS)
        self.db.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA cache_size = -16000"
        )
        writable = self.in_memory or all(os.access(x, os.W_OK) for x in (self.path, self.path.parent))
        if outdated and writable:
            self._migrate()
        elif outdated:
            self._read_migrated_copy()

    def _read_migrated_copy(self) -> None:
        """An older store that cannot be written is read through a temporary copy in the present format."""
        from tempfile import TemporaryDirectory

        copy = Path(self._cleanup.enter_context(TemporaryDirectory())) / "store.db"
        with closing(self._db) as original:
            self._db = sqlite3.connect(copy, isolation_level=None)
            original.backup(self._db)
        with closing(self._db):
            self._migrate()
        self._db = sqlite3.connect(f"{copy.as_uri()}?immutable=1", uri=True, isolation_level=None)

    def _migrate(self) -> None:
        self.db.execute("PRAGMA journal_mode = WAL")
        for function in (checksum, mailbox_hash):
            self.db.create_function(function.__name__, 1, function)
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
        """All or nothing. With `write=False`, one view while a crawl goes on. Nested calls join in."""
        if self.db.in_transaction:
            yield self.db
            return
        self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        with self.db:
            rows_written = self.db.total_changes
            yield self.db
            if write and self.db.total_changes != rows_written:
                self.db.execute("UPDATE revision SET number = random()")

    @property
    def revision(self) -> int:
        """A number that is different after each transaction that writes."""
        return int(self.db.execute("SELECT number FROM revision").fetchone()[0])

    def close(self) -> None:
        self._connection_for_this_thread().close()
        self._closed = True
        self._cleanup.close()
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
