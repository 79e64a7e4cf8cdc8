"""Copying SQLite's write-ahead log into the store on another thread, so that no visit waits for the disk."""

import sqlite3
import time
from concurrent.futures import Future
from contextlib import closing, suppress

from foafrec.store import Store
from foafrec.web.threads import in_thread

_SECONDS_APART = 1.5


class Checkpoints:
    """SQLite's own checkpoints go on as well. They find little to do, unless these fail or fall behind."""

    def __init__(self, store: Store) -> None:
        self._store, self._last = store, time.monotonic()
        self._running: Future[None] | None = None

    def start_if_due(self) -> None:
        """Call it after a commit."""
        busy = self._running and not self._running.done()
        if not (busy or self._store.in_memory) and time.monotonic() - self._last > _SECONDS_APART:
            self._running, self._last = in_thread(self._checkpoint), time.monotonic()

    def wait(self) -> None:
        if self._running:
            self._running.result()

    def _checkpoint(self) -> None:
        uri = f"{self._store.path.absolute().as_uri()}?mode=rw"
        with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as db:
            db.execute("PRAGMA wal_checkpoint(PASSIVE)")
