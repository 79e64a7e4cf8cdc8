"""The seeds, and what the next crawl has to do."""

from collections.abc import Iterable
from typing import NamedTuple

from foafrec.model.documents import PRIVATE
from foafrec.store.database import Store


def seeds(store: Store) -> list[str]:
    return [url for (url,) in store.db.execute("SELECT url FROM seeds ORDER BY url")]


def private_links(store: Store, *, favourable: bool = False) -> list[str]:
    """The documents that the user's private opinions link to. A crawl follows these as it does a seed's."""
    rows = store.db.execute(
        "SELECT links FROM copies, json_each(people) AS person JOIN mentions ON mentions.id = person.value"
        " WHERE url = ? AND (NOT ? OR EXISTS (SELECT 1 FROM recommendations AS said WHERE copy = copies.id"
        " AND belief > disbelief AND person.value IN (said.person, json_extract(makers, '$[0]'))))",
        (PRIVATE, favourable),
    )
    return sorted({url for (links,) in rows for url in links.split()})


def add_seed(store: Store, url: str) -> None:
    store.db.execute("INSERT OR IGNORE INTO seeds VALUES (?)", (url,))


def remove_seed(store: Store, url: str) -> None:
    with store.transaction() as db:
        db.execute("DELETE FROM seeds WHERE url = ?", (url,))


def make_due(store: Store, urls: Iterable[str] | None = None) -> None:
    """Have the next crawl visit these URLs, or every URL, and what they redirect to.

    A URL that has moved permanently is left alone.
    """
    if urls is None:
        store.db.execute("UPDATE addresses SET due = 0 WHERE NOT moved")
        return
    store.db.executemany(
        "UPDATE addresses SET due = 0"
        " WHERE NOT moved AND url IN (SELECT :url UNION SELECT target FROM redirects WHERE url = :url)",
        [{"url": url} for url in urls],
    )


def count_due(store: Store, now: float, limit: int) -> int:
    query = "SELECT count(*) FROM (SELECT 1 FROM addresses WHERE due <= ? LIMIT ?)"
    return int(store.db.execute(query, (now, limit)).fetchone()[0])


def revisit_failing_moves(store: Store) -> None:
    """Have the next crawl ask again at each URL that moved to one that has since begun to fail."""
    updated = store.db.execute(
        "UPDATE addresses SET due = 0 WHERE rowid IN (SELECT old.rowid FROM redirects"
        " CROSS JOIN addresses AS old ON old.url = redirects.url"
        " CROSS JOIN addresses AS new ON new.url = target"
        " WHERE old.moved AND old.due AND new.failing_since > old.visited)"
    )
    if updated.rowcount:
        require_walk(store)


class Unfinished(NamedTuple):
    """A limit stopped the last run."""

    since: float
    """When the first such run in a row began."""
    strangers_only: bool = False
    """Whether it was only the limit on the time for strangers."""


def unfinished(store: Store) -> Unfinished | None:
    row = store.db.execute("SELECT since, strangers_only FROM unfinished").fetchone()
    return Unfinished._make(row) if row else None


def set_unfinished(store: Store, found: Unfinished | None) -> None:
    store.db.execute("DELETE FROM unfinished")
    if found:
        store.db.execute("INSERT INTO unfinished VALUES (?, ?)", found)


class Idle(NamedTuple):
    """Nothing is due before `until`, so a crawl need not walk the links."""

    until: float = 0.0
    too_deep: bool = False
    """Whether the walk that found this was cut short by `max_depth`."""


def idle(store: Store, configuration: str) -> Idle:
    """What the last walk found, if it had the same `configuration` of seeds and limits."""
    row = store.db.execute("SELECT until, too_deep FROM rest WHERE scope = ?", (configuration,)).fetchone()
    return Idle(row[0], bool(row[1])) if row else Idle()


def require_walk(store: Store) -> None:
    """Make the next crawl walk the links, even if a walk that is under way finds nothing due."""
    store.db.execute("DELETE FROM rest")


def begin_walk(store: Store, configuration: str) -> None:
    require_walk(store)
    store.db.execute("INSERT INTO rest VALUES (?, ?, ?)", (configuration, *Idle()))


def end_walk(store: Store, found: Idle) -> None:
    store.db.execute("UPDATE rest SET until = ?, too_deep = ?", found)
