"""Who has signed at each address, and the signed bytes that may have to be judged again."""

from typing import NamedTuple

from foafrec.model.documents import Verdict
from foafrec.store.database import Store


class Signed(NamedTuple):
    """The exact bytes of a document and its signature."""

    url: str
    media_type: str
    signature: bytes
    body: bytes


class Signer(NamedTuple):
    """A key's newest signature at one address. At most one key there is not `waiting`."""

    fingerprint: str
    signed_at: float
    waiting: bool


def signers_at(store: Store, url: str) -> list[Signer]:
    rows = store.db.execute("SELECT signer, signed_at, waiting FROM signers WHERE url = ?", (url,))
    return list(map(Signer._make, rows))


class LastGood(NamedTuple):
    """The copy that counts for an address, whatever the address serves now."""

    signer: str
    key_places: tuple[str, ...]
    reach: int


def last_good(store: Store, url: str) -> LastGood | None:
    row = store.db.execute(
        "SELECT copies.signer, key_places, reach FROM copies JOIN addresses USING (url)"
        " WHERE url = ? AND NOT waiting",
        (url,),
    ).fetchone()
    return LastGood(row[0], tuple(row[1].splitlines()), row[2]) if row else None


def accept_signer(store: Store, url: str, fingerprint: str) -> None:
    """Make this the address's key, and drop what other keys signed there."""
    store.db.execute("UPDATE signers SET waiting = signer != ? WHERE url = ?", (fingerprint, url))
    store.db.execute("DELETE FROM copies WHERE signer != ? AND url = ?", (fingerprint, url))
    ask_recheck(store, url)


def successor_of(store: Store, fingerprint: str) -> str | None:
    row = store.db.execute("SELECT new FROM successions WHERE old = ?", (fingerprint,)).fetchone()
    return row[0] if row else None


def mark_stale(store: Store, url: str, until: float) -> bool:
    """Start the time for which the address's copies still count. Returns whether it has any."""
    query = "UPDATE copies SET stale_until = coalesce(stale_until, ?) WHERE url = ?"
    return store.db.execute(query, (until, url)).rowcount > 0


def drop_copy(store: Store, url: str, signer: str) -> None:
    store.db.execute("DELETE FROM copies WHERE url = ? AND signer = ?", (url, signer))


def drop_lapsed_copies(store: Store, now: float) -> None:
    store.db.execute("DELETE FROM copies WHERE stale_until <= ?", (now,))


def hold(store: Store, signed: Signed, signer: str, missing_issuers: list[str]) -> None:
    """Keep a signed document that does not count."""
    judged = (signer, " ".join(missing_issuers), store.settings.accept_weak)
    store.db.execute(
        "INSERT OR REPLACE INTO held VALUES (?, ?, ?, ?, ?, ?, ?)", (signed.url, *judged, *signed[1:])
    )


def release(store: Store, url: str) -> None:
    store.db.execute("DELETE FROM held WHERE url = ?", (url,))


def latest_signed(store: Store, url: str) -> Signed | None:
    """What the address served at the latest visit, if that was signed."""
    row = store.db.execute(
        "SELECT url, media_type, signature, body FROM held WHERE url = :url UNION ALL"
        " SELECT url, media_type, signature, body FROM copies JOIN bodies ON copy = id"
        " WHERE url = :url AND stale_until IS NULL",
        {"url": url},
    ).fetchone()
    return Signed._make(row) if row else None


def stale_copies(store: Store, url: str) -> dict[str, Signed]:
    """The earlier copies that are kept for an address, by signer."""
    rows = store.db.execute(
        "SELECT signer, url, media_type, signature, body FROM copies JOIN bodies ON copy = id"
        " WHERE url = ? AND stale_until NOT NULL",
        (url,),
    )
    return {signer: Signed._make(signed) for signer, *signed in rows}


def missing_keys(store: Store) -> list[tuple[str, list[str]]]:
    """Each signed document that lacks a key, with the IDs of those that it lacks."""
    rows = store.db.execute("SELECT url, issuers FROM held WHERE issuers != ''")
    return [(url, issuers.split()) for url, issuers in rows]


def waiting_keys(store: Store) -> dict[str, str]:
    """Each address whose new key waits to be confirmed, with that key."""
    query = "SELECT url, signer FROM addresses WHERE verdict = ?"
    return dict(store.db.execute(query, (Verdict.KEY_CHANGED,)))


def fingerprints_given(store: Store, url: str) -> set[tuple[str, str]]:
    """Each (link, fingerprint) that the good copy at `url` gives for one and the same person."""
    rows = store.db.execute(
        "SELECT links, fingerprints FROM copies, json_each(people) AS person"
        " JOIN mentions ON mentions.id = person.value"
        " WHERE url = ? AND NOT waiting AND stale_until IS NULL AND fingerprints != ''",
        (url,),
    )
    return {(link, key) for links, keys in rows for link in links.split() for key in keys.split()}


def ask_recheck(store: Store, url: str) -> None:
    store.db.execute("INSERT OR IGNORE INTO rechecks VALUES (?)", (url,))


def ask_recheck_of_expired(store: Store, now: float) -> None:
    store.db.execute(
        "INSERT OR IGNORE INTO rechecks SELECT url FROM copies WHERE expires <= :now"
        " OR signer IN (SELECT fingerprint FROM keys WHERE expires <= :now)",
        {"now": now},
    )


def ask_recheck_of_weak(store: Store) -> None:
    """Ask for the weak signatures that were judged under the other value of `accept_weak`."""
    if store.settings.accept_weak:
        wanted = "url IN (SELECT url FROM held WHERE NOT lenient)"
    else:
        wanted = "url NOT IN (SELECT url FROM held)"
    query = f"INSERT OR IGNORE INTO rechecks SELECT url FROM addresses WHERE verdict = ? AND {wanted}"
    store.db.execute(query, (Verdict.WEAK,))


def rechecks(store: Store, limit: int) -> list[str]:
    return [url for (url,) in store.db.execute("SELECT url FROM rechecks LIMIT ?", (limit,))]


def close_recheck(store: Store, url: str) -> None:
    store.db.execute("DELETE FROM rechecks WHERE url = ?", (url,))
