"""What the crawl knows of each address: its verdict, its links, and when to look again."""

import time
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from foafrec.model.documents import Problem, Verdict
from foafrec.store.database import Store

UNREAD = (Verdict.UNREADABLE, Verdict.UNREACHABLE, Verdict.GONE, Verdict.REFUSED)


class Address(NamedTuple):
    """The latest visit to one address. The defaults describe one that was never visited."""

    url: str
    verdict: Verdict | None = None
    """None if it redirects, and keeps no copy of its own."""
    reason: str = ""
    signer: str = ""
    people: int = 0
    recommendations: int = 0
    moved: bool = False
    """Whether it redirects for good."""
    asked_reach: int = 0
    """The most that the visit was allowed to touch."""
    reach: int = 0
    """The most that its links may touch."""
    visited: float = 0.0
    due: float = 0.0
    failing_since: float | None = None
    pointers: tuple[str, ...] = ()
    """Where it redirects to, or the documents that it names as its own."""
    recommended: tuple[str, ...] = ()
    """The links that signed recommendations point at."""
    linked: tuple[str, ...] = ()
    """Its other links."""
    key_places: tuple[str, ...] = ()
    """Where the key of its last good copy was looked for."""
    versions: str = ""
    """How to tell that nothing has changed. Only a visit reads this."""


def _address(row: tuple[Any, ...]) -> Address:
    url, verdict, *plain, pointers, recommended, linked, key_places, versions = row
    lists = (_lines(pointers), _lines(recommended), _lines(linked), _lines(key_places))
    return Address._make((url, verdict and Verdict(verdict), *plain, *lists, versions))


def _lines(text: str) -> tuple[str, ...]:
    return tuple(text.split("\n")) if text else ()


def load_address(store: Store, url: str) -> Address:
    row = store.db.execute("SELECT * FROM addresses WHERE url = ?", (url,)).fetchone()
    return _address(row) if row else Address(url)


def all_addresses(store: Store) -> Iterator[Address]:
    return map(_address, store.db.execute("SELECT * FROM addresses"))


def count_addresses(store: Store) -> int:
    return int(store.db.execute("SELECT count(*) FROM addresses").fetchone()[0])


def save_address(store: Store, address: Address, before: Address) -> None:
    db, url = store.db, address.url
    lists = map("\n".join, (address.pointers, address.recommended, address.linked, address.key_places))
    db.execute(
        "INSERT OR REPLACE INTO addresses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*address[:-5], *lists, address.versions),
    )
    if address.pointers != before.pointers:
        db.execute("DELETE FROM redirects WHERE url = ?", (url,))
        db.executemany(
            "INSERT OR IGNORE INTO redirects VALUES (?, ?)", [(url, to) for to in address.pointers]
        )


def unreached(store: Store) -> list[str]:
    """The stored addresses that no seed leads to."""
    rows = store.db.execute(
        "SELECT url, pointers || char(10) || recommended || char(10) || linked FROM addresses"
    )
    links: dict[str, str] = dict(rows)
    ahead = [url for (url,) in store.db.execute("SELECT url FROM seeds")]
    while ahead:
        ahead += filter(links.__contains__, links.pop(ahead.pop(), "").split("\n"))
    return sorted(links)


def forget_addresses(store: Store, urls: Collection[str]) -> None:
    """Delete all that was fetched from these addresses. Who signed there, and when, is remembered."""
    for table in ("addresses", "redirects", "problems", "held", "rechecks", "copies"):
        store.db.executemany(f"DELETE FROM {table} WHERE url = ?", [(url,) for url in urls])
    store.db.execute(
        "DELETE FROM mentions WHERE id NOT IN (SELECT author FROM copies"
        " UNION SELECT value FROM copies, json_each(people)"
        " UNION SELECT person FROM recommendations WHERE person NOT NULL"
        " UNION SELECT value FROM recommendations, json_each(makers) WHERE makers NOT NULL)"
    )


def save_problems(store: Store, url: str, problems: Iterable[Problem]) -> None:
    store.db.execute("DELETE FROM problems WHERE url = ?", (url,))
    rows = [(url, position, *problem) for position, problem in enumerate(problems)]
    store.db.executemany("INSERT INTO problems VALUES (?, ?, ?, ?)", rows)


def save_lookup_problems(store: Store, problems: Iterable[tuple[str, Problem]]) -> None:
    store.db.execute("DELETE FROM lookup_problems")
    rows = [(url, *problem) for url, problem in problems]
    store.db.executemany("INSERT INTO lookup_problems VALUES (?, ?, ?)", rows)


def problems(store: Store) -> list[tuple[str, Problem]]:
    """Everything that was dropped from a document or a vocabulary, with its address."""
    rows = store.db.execute(
        "SELECT url, position, kind, message FROM problems"
        " UNION ALL SELECT url, rowid, kind, message FROM lookup_problems ORDER BY 1, 2"
    )
    return [(url, Problem(kind, message)) for url, _, kind, message in rows]


def problems_at(store: Store, url: str) -> list[Problem]:
    rows = store.db.execute("SELECT kind, message FROM problems WHERE url = ? ORDER BY position", (url,))
    return list(map(Problem._make, rows))


class Standing(NamedTuple):
    """A document's verdict as it stands now, by the clock and the user's pins."""

    url: str
    verdict: Verdict
    reason: str
    people: int
    recommendations: int
    fingerprint: str
    visited: float
    due: float
    counts: bool
    """Whether what the address serves now may be believed."""
    stale_until: float | None
    """If an earlier copy still counts in place of this one: until when."""


_STANDINGS = """
SELECT a.url, verdict, reason, a.people, recommendations, a.signer, visited, due,
    c.id NOT NULL AND NOT c.waiting,
    (SELECT max(stale_until) FROM copies AS old JOIN keys ON fingerprint = old.signer
     WHERE old.url = a.url AND NOT old.waiting AND NOT revoked AND stale_until > :now
        AND coalesce(old.expires > :now, 1) AND coalesce(keys.expires > :now, 1)),
    k.revoked, k.expires <= :now, c.expires <= :now, c.waiting AND c.signer IN (SELECT fingerprint FROM pins)
FROM addresses AS a
LEFT JOIN copies AS c ON c.url = a.url AND c.signer = a.signer AND c.stale_until IS NULL
LEFT JOIN keys AS k ON k.fingerprint = c.signer
WHERE verdict NOT NULL
"""


def _standing(row: tuple[Any, ...], accepted: Collection[str] = ()) -> Standing:
    url, verdict, reason, *facts, counts, stale_until, revoked, key_expired, expired, pinned = row
    confirmed = pinned or (verdict == Verdict.KEY_CHANGED and url in accepted)
    if revoked:
        verdict, reason = Verdict.KEY_REVOKED, "Its key has been revoked."
    elif key_expired:
        verdict, reason = Verdict.KEY_EXPIRED, "Its key has expired."
    elif expired:
        verdict, reason = Verdict.SIGNATURE_EXPIRED, "Its signature, or the subkey that made it, has expired."
    elif confirmed:
        verdict, reason, stale_until = Verdict.VALID, "", None
    counts = bool(counts or confirmed) and not (revoked or key_expired or expired)
    return Standing._make((url, Verdict(verdict), reason, *facts, counts, stale_until))


def standings(store: Store, accepted: Collection[str] = ()) -> list[Standing]:
    rows = store.db.execute(_STANDINGS + "ORDER BY a.url", {"now": time.time()})
    return [_standing(row, accepted) for row in rows]


def standing_of(store: Store, url: str) -> Standing | None:
    """That of the document at `url`, or of the one that it redirects to."""
    address = load_address(store, url)
    if address.verdict is None and address.pointers:
        url = address.pointers[0]
    row = store.db.execute(_STANDINGS + "AND a.url = :url", {"now": time.time(), "url": url}).fetchone()
    return _standing(row) if row else None


def verdict_of(store: Store, url: str) -> tuple[Verdict, str] | None:
    """The verdict on the document at `url`, with its reason. None if it was never visited."""
    standing = standing_of(store, url)
    return (standing.verdict, standing.reason) if standing else None


def count_verdicts(store: Store) -> dict[Verdict, int]:
    """How many documents had each verdict when the last crawl ended."""
    counts = dict(store.db.execute("SELECT verdict, count(*) FROM addresses GROUP BY verdict"))
    return {verdict: counts[verdict] for verdict in Verdict if verdict in counts}


def reach_of(store: Store, url: str) -> int:
    """The most that links found in the document at `url` may touch."""
    return load_address(store, url).reach


def redirects(store: Store) -> list[tuple[str, str]]:
    return store.db.execute("SELECT url, target FROM redirects ORDER BY url, target").fetchall()
