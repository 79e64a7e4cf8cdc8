"""A series of crawls in which no host answered, as when this machine is offline."""

from typing import NamedTuple

from foafrec.store.database import Store

_ON_THE_WEB = "url NOT GLOB 'file:*'"


class Outage(NamedTuple):
    since: float | None
    """When a signed document was last fetched from the web. None if none is stored."""
    checked: float
    """When the latest of these crawls ended."""


def current_outage(store: Store) -> Outage | None:
    """None unless the latest crawl that asked the web got no answer."""
    row = store.db.execute("SELECT since, checked FROM outage").fetchone()
    return Outage._make(row) if row else None


def offline_since(store: Store) -> float | None:
    """During an outage that keeps stored documents from being refreshed: when the web last answered."""
    outage = current_outage(store)
    return outage.since if outage else None


def extend_outage(store: Store, now: float) -> None:
    """Note a crawl in which no host answered. The time since the previous one ages no copy or failure."""
    db = store.db
    if (outage := current_outage(store)) is None:
        query = f"SELECT max(visited) FROM addresses JOIN copies USING (url) WHERE {_ON_THE_WEB}"
        (since,) = db.execute(query).fetchone()
        outage = Outage(since, since or now)
    times = {"then": outage.checked, "gap": max(0.0, now - outage.checked)}
    db.execute(
        f"UPDATE copies SET stale_until = stale_until + :gap WHERE stale_until > :then AND {_ON_THE_WEB}",
        times,
    )
    db.execute(
        "UPDATE addresses SET failing_since = failing_since + :gap"
        f" WHERE failing_since NOT NULL AND {_ON_THE_WEB}",
        times,
    )
    end_outage(store)
    db.execute("INSERT INTO outage VALUES (?, ?)", (outage.since, now))


def end_outage(store: Store) -> None:
    store.db.execute("DELETE FROM outage")
