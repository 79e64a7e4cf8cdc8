"""Who is near the user. Anyone can label anything "Tea", but nobody can make themselves recommended."""

import sqlite3
from collections.abc import Collection, Iterator

from foafrec.store.subjects import AMONG, listed

_CIRCLES = 3


def circles(db: sqlite3.Connection, near: Collection[int] = ()) -> Iterator[set[int]]:
    """The copies `near` (by default the user's own), then those of whom they recommend, and so on."""
    circle = set(near) or _own_copies(db)
    seen: set[int] = set()
    for outwards in reversed(range(_CIRCLES)):
        if not circle:
            return
        yield circle
        seen |= circle
        if outwards:
            rows = db.execute(
                "SELECT DISTINCT links FROM recommendations CROSS JOIN mentions ON id = person"
                f" WHERE copy {AMONG} AND belief > disbelief AND about IS NULL",
                (listed(circle),),
            )
            circle = _copies_at(db, {url for (links,) in rows for url in links.split()}) - seen


def _own_copies(db: sqlite3.Connection) -> set[int]:
    local = db.execute("SELECT id FROM copies WHERE url = 'private:' OR url GLOB 'table:*'")
    return {copy for (copy,) in local} | _copies_at(
        db, [url for (url,) in db.execute("SELECT url FROM seeds")]
    )


def _copies_at(db: sqlite3.Connection, urls: Collection[str]) -> set[int]:
    rows = db.execute(
        "WITH RECURSIVE places (url) AS (SELECT value FROM json_each(?)"
        " UNION SELECT target FROM places CROSS JOIN redirects USING (url))"
        " SELECT id FROM places CROSS JOIN copies USING (url) WHERE NOT waiting",
        (listed(urls),),
    )
    return {copy for (copy,) in rows}


def subjects_used(db: sqlite3.Connection, copies: Collection[int] | None = None) -> set[str]:
    """The subjects of the recommendations in these copies, or in any."""
    select = "SELECT uri FROM subjects WHERE id IN (SELECT subject FROM recommendations"
    if copies is None:
        return {uri for (uri,) in db.execute(f"{select})")}
    return {uri for (uri,) in db.execute(f"{select} WHERE copy {AMONG})", (listed(copies),))}
