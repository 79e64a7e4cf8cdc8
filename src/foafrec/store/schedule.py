"""Where a crawl starts, and what is waiting for the next one."""

from collections.abc import Iterable
from typing import NamedTuple

from foafrec.store.database import Store


def seeds(store: Store) -> list[str]:
    return [url for (url,) in store.db.execute("SELECT url FROM seeds ORDER BY url")]


def add_seed(store: Store, url: str) -> None:
    store.db.execute("INSERT OR IGNORE INTO seeds VALUES (?)", (url,))


def remove_seed(store: Store, url: str) -> None:
    store.db.execute("DELETE FROM seeds WHERE url = ?", (url,))


def make_due(store: Store, urls: Iterable[str] | None = None) -> None:
    """Have the next crawl visit these addresses, or every address, and what they redirect to.

    An address that has moved for good is left alone.
    """
    if urls is None:
        store.db.execute("UPDATE addresses SET due = 0 WHERE NOT moved")
        return
    store.db.executemany(
        "UPDATE addresses SET due = 0"
        " WHERE NOT moved AND url IN (SELECT :url UNION SELECT target FROM redirects WHERE url = :url)",
        [{"url": url} for url in urls],
    )


def doubt_moves(store: Store) -> None:
    """Have the next crawl ask again at each address that moved to one that has since begun to fail."""
    doubted = store.db.execute(
        "UPDATE addresses SET due = 0 WHERE rowid IN (SELECT old.rowid FROM redirects"
        " CROSS JOIN addresses AS old ON old.url = redirects.url"
        " CROSS JOIN addresses AS new ON new.url = target"
        " WHERE old.moved AND old.due AND new.failing_since > old.visited)"
    )
    if doubted.rowcount:
        end_rest(store)


def unfinished_since(store: Store) -> float | None:
    """If a limit stopped the last run: when the first such run in a row began."""
    since: float | None = store.db.execute("SELECT min(since) FROM unfinished").fetchone()[0]
    return since


def set_unfinished_since(store: Store, since: float | None) -> None:
    store.db.execute("DELETE FROM unfinished")
    if since is not None:
        store.db.execute("INSERT INTO unfinished VALUES (?)", (since,))


class Rest(NamedTuple):
    """What the last crawl found, which spares the next one the walk while nothing is due."""

    until: float = 0.0
    too_deep: bool = False


def rest(store: Store, scope: str) -> Rest:
    row = store.db.execute("SELECT until, too_deep FROM rest WHERE scope = ?", (scope,)).fetchone()
    return Rest(row[0], bool(row[1])) if row else Rest()


def end_rest(store: Store) -> None:
    store.db.execute("DELETE FROM rest")


def begin_walk(store: Store, scope: str) -> None:
    end_rest(store)
    store.db.execute("INSERT INTO rest VALUES (?, ?, ?)", (scope, *Rest()))


def end_walk(store: Store, earned: Rest) -> None:
    """Begin a rest, unless `end_rest` was called during the walk."""
    store.db.execute("UPDATE rest SET until = ?, too_deep = ?", earned)
