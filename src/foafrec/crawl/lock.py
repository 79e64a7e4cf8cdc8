"""The lock and the integrity check that come before a crawl or a pruning."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import Timeout

from foafrec.errors import StoreBusy, StoreError
from foafrec.files import file_lock
from foafrec.store import Store


@contextmanager
def crawl_lock(store: Store) -> Iterator[None]:
    """Hold the store's lock. The system releases it however this process ends."""
    if store.in_memory:  # no other process can see it
        yield
        return
    lock = file_lock(store.path.resolve())
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise StoreBusy(
            f"Another crawl is using the store {store.path}. Try again when it has finished."
        ) from None
    try:
        yield
    finally:
        lock.release()


def refuse_if_damaged(store: Store) -> None:
    """Check the whole file, since writing to a damaged store could make it worse."""
    try:
        (finding,) = store.db.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        finding = str(error)
    if finding != "ok":
        raise StoreError(
            f"The store {store.path} is damaged ({finding.splitlines()[-1]}). It was left untouched. "
            "Restore a backup, or move it away and crawl again."
        )
