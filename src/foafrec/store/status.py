"""Each document's verdict at the moment of asking: the stored one, adjusted for the clock and the pins."""

import time
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from foafrec.model.crawl import EXPIRED
from foafrec.model.documents import Verdict
from foafrec.model.keys import has_expired, invalidity
from foafrec.store.database import AMONG, Store, listed
from foafrec.store.urls import load_url


class DocumentStatus(NamedTuple):
    url: str
    verdict: Verdict
    reason: str
    people: int
    recommendations: int
    fingerprint: str
    visited: float
    due: float
    counts: bool
    """Whether the opinions that the URL serves now count."""
    stale_until: float | None
    """If an earlier copy still counts in place of this one: until when."""


# A URL has at most one accepted copy: either the one that it serves now, or a stale one.
_QUERY = """
SELECT a.url, verdict, reason, a.people, recommendations, a.signer, visited, due,
    c.waiting, c.waiting AND c.signer IN (SELECT fingerprint FROM pins),
    k.revoked, k.expires, c.expires, old.stale_until, old_key.revoked, old_key.expires, old.expires
FROM addresses AS a
LEFT JOIN copies AS c ON c.url = a.url AND c.signer = a.signer AND c.stale_until IS NULL
LEFT JOIN keys AS k ON k.fingerprint = c.signer
LEFT JOIN copies AS old ON old.url = a.url AND old.stale_until NOT NULL AND NOT old.waiting
LEFT JOIN keys AS old_key ON old_key.fingerprint = old.signer
WHERE verdict NOT NULL
"""
_REASONS = {
    Verdict.KEY_REVOKED: "Its key has been revoked.",
    Verdict.KEY_EXPIRED: "Its key has expired.",
    Verdict.SIGNATURE_EXPIRED: "Its signature, or the subkey that made it, has expired.",
}


def _status(row: tuple[Any, ...], now: float, accepted: Collection[str] = ()) -> DocumentStatus:
    url, verdict, reason, *facts, waiting, pinned = row[:10]
    counts = waiting == 0  # and None if the URL serves no stored copy
    validity, stale_until, stale_validity = row[10:13], row[13], row[14:]
    if has_expired(stale_until, now) or invalidity(now, *stale_validity):
        stale_until = None
    if invalid := invalidity(now, *validity):
        verdict, reason, counts = invalid, _REASONS[invalid], False
    elif pinned or (verdict == Verdict.KEY_CHANGED and url in accepted):
        verdict, reason, counts, stale_until = Verdict.VALID, "", True, None
    elif verdict in EXPIRED and waiting is not None:  # it was visited under a wrong clock
        verdict, reason = Verdict.KEY_CHANGED if waiting else Verdict.VALID, ""
    return DocumentStatus._make((url, Verdict(verdict), reason, *facts, counts, stale_until))


def all_statuses(store: Store, accepted: Collection[str] = ()) -> list[DocumentStatus]:
    """`accepted` lists the URLs whose waiting key counts for the user."""
    now = time.time()
    return [_status(row, now, accepted) for row in store.db.execute(_QUERY + "ORDER BY a.url")]


def status_of(store: Store, url: str) -> DocumentStatus | None:
    """The status of the document at `url`, or of the one that it redirects to. None if never visited."""
    state = load_url(store, url)
    if state.verdict is None and state.pointers:
        url = state.pointers[0]
    row = store.db.execute(_QUERY + "AND a.url = ?", (url,)).fetchone()
    return _status(row, time.time()) if row else None


def failing_documents(store: Store) -> list[DocumentStatus]:
    """The documents that do not count, at URLs that have served a good signature before."""
    rows = store.db.execute(
        _QUERY + f"AND verdict {AMONG} AND EXISTS (SELECT 1 FROM signers WHERE url = a.url)",
        (listed(set(Verdict) - {Verdict.VALID}),),
    )
    now = time.time()
    return [status for row in rows if not (status := _status(row, now)).counts]


def urls_of_unlinked_experts(store: Store, urls: Collection[str]) -> list[str]:
    """Where those have signed whom the documents at `urls` recommend by mailbox or fingerprint alone."""
    rows = store.db.execute(
        "SELECT DISTINCT hashes || ' ' || fingerprints FROM copies JOIN recommendations ON copy = copies.id"
        f" JOIN mentions ON mentions.id = person WHERE url {AMONG} AND belief > disbelief AND links = ''",
        (listed(urls),),
    )
    handles = listed(handle for (text,) in rows for handle in text.split())
    rows = store.db.execute(
        f"SELECT url FROM signers WHERE NOT waiting AND (signer {AMONG}"
        f" OR signer IN (SELECT signer FROM key_claims WHERE handle {AMONG})) ORDER BY url",
        (handles, handles),
    )
    return [url for (url,) in rows]


def swap_known_failures(store: Store, lost: Mapping[str, bool]) -> dict[str, bool]:
    """Store the failing URLs, each with whether its opinions are lost. Returns what was stored before."""
    known = dict(store.db.execute("SELECT url, lost FROM known_failures"))
    if known != lost:
        store.db.execute("DELETE FROM known_failures")
        store.db.executemany("INSERT INTO known_failures VALUES (?, ?)", lost.items())
    return known


def count_verdicts(store: Store) -> dict[Verdict, int]:
    """How many documents had each verdict when the last crawl ended."""
    counts = dict(store.db.execute("SELECT verdict, count(*) FROM addresses GROUP BY verdict"))
    return {verdict: counts[verdict] for verdict in Verdict if verdict in counts}
