"""Who has signed at each URL, and the signed bytes that may have to be checked again."""

from foafrec.model.crawl import EXPIRED, Signed, UrlSigner
from foafrec.model.documents import Verdict
from foafrec.store.database import Store

LAPSED = """(SELECT id FROM copies WHERE expires <= :now OR stale_until <= :now
    OR signer IN (SELECT fingerprint FROM keys WHERE expires <= :now))"""
"""The copies that do not count at `:now`. They are kept, since the clock may be wrong."""


def signers_at(store: Store, url: str) -> tuple[UrlSigner, ...]:
    rows = store.db.execute(
        "SELECT signer, s.signed_at, s.waiting, iif(id IS NULL, 0, coalesce(stale_until, 1e999))"
        " FROM signers AS s LEFT JOIN copies USING (url, signer) WHERE url = ?",
        (url,),
    )
    return tuple(map(UrlSigner._make, rows))


def accepted_signer(store: Store, url: str) -> UrlSigner | None:
    return next((signer for signer in signers_at(store, url) if not signer.waiting), None)


def urls_signed_by(store: Store, fingerprint: str, mailbox: str) -> list[str]:
    """Where this key has signed, or any key that claims this mailbox."""
    rows = store.db.execute(
        "SELECT url FROM copies WHERE signer IN (SELECT fingerprint FROM keys"
        " WHERE fingerprint = ? OR instr(' ' || lower(mailboxes) || ' ', ?))",
        (fingerprint, f" {mailbox.lower() or '@'} "),
    )
    return [url for (url,) in rows]


def accept_signer(store: Store, url: str, fingerprint: str) -> None:
    """Make this the URL's key, and drop what other keys signed there."""
    store.db.execute("UPDATE signers SET waiting = signer != ? WHERE url = ?", (fingerprint, url))
    store.db.execute("DELETE FROM copies WHERE signer != ? AND url = ?", (fingerprint, url))
    ask_recheck(store, url)


def note_move_to_new_key(store: Store, url: str, target: str, fingerprint: str) -> None:
    """Note a change of key behind a redirect, if the key is new and shares a mailbox with the old one."""
    store.db.execute(
        """INSERT OR IGNORE INTO key_changes SELECT url, signer, :new, 1 FROM signers
        WHERE url = :url AND NOT waiting AND signer != :new
        AND (SELECT group_concat(url) FROM signers WHERE signer = :new) = :target
        AND EXISTS (SELECT 1 FROM key_claims AS own JOIN key_claims AS other USING (handle)
            WHERE own.signer = signers.signer AND other.signer = :new)""",
        {"url": url, "target": target, "new": fingerprint},
    )


def successor_of(store: Store, fingerprint: str) -> str | None:
    row = store.db.execute("SELECT new FROM successions WHERE old = ?", (fingerprint,)).fetchone()
    return row[0] if row else None


def supersede(store: Store, url: str, stale_until: float) -> None:
    """Note that a URL no longer serves what it did. Its copies go stale, if they are not already."""
    store.db.execute(
        "UPDATE copies SET stale_until = ? WHERE url = ? AND stale_until IS NULL", (stale_until, url)
    )
    store.db.execute("DELETE FROM held WHERE url = ?", (url,))


def drop_copy(store: Store, url: str, signer: str) -> None:
    store.db.execute("DELETE FROM copies WHERE url = ? AND signer = ?", (url, signer))


def limit_staleness(store: Store, now: float) -> None:
    """Let no stale copy count for longer than `stale_seconds` from now, as a fast clock would have it.

    A copy that was signed after `now` is left alone, since then it is this clock that is wrong.
    """
    query = "UPDATE copies SET stale_until = :limit WHERE stale_until > :limit AND signed_at <= :now"
    store.db.execute(query, {"now": now, "limit": now + store.settings.stale_seconds})


def hold(store: Store, signed: Signed, signer: str, missing_issuers: list[str]) -> None:
    """Keep a signed document that does not count."""
    checked = (signer, " ".join(missing_issuers), store.settings.accept_weak)
    store.db.execute(
        "INSERT OR REPLACE INTO held VALUES (?, ?, ?, ?, ?, ?, ?)", (signed.url, *checked, *signed[1:])
    )


def latest_signed(store: Store, url: str) -> Signed | None:
    """What the URL served at the latest visit, if that was signed."""
    row = store.db.execute(
        "SELECT url, media_type, signature, body FROM held WHERE url = :url UNION ALL"
        " SELECT url, media_type, signature, body FROM copies JOIN bodies ON copy = id"
        " WHERE url = :url AND stale_until IS NULL",
        {"url": url},
    ).fetchone()
    return Signed._make(row) if row else None


def stale_copies(store: Store, url: str) -> dict[str, Signed]:
    """The earlier copies that are kept for a URL, by signer."""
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
    """Each URL whose new key waits to be confirmed, with that key."""
    query = "SELECT url, signer FROM addresses WHERE verdict = ?"
    return dict(store.db.execute(query, (Verdict.KEY_CHANGED,)))


def fingerprints_given(store: Store, url: str) -> set[tuple[str, str]]:
    """Each (link, fingerprint) that the good copy at `url` gives for one and the same person."""
    rows = store.db.execute(
        "SELECT links, fingerprints FROM copies, json_each(copies.people) AS person"
        " JOIN mentions ON mentions.id = person.value"
        " JOIN addresses USING (url) WHERE url = ? AND verdict NOT IN (?, ?)"
        " AND NOT waiting AND stale_until IS NULL AND fingerprints != ''",
        (url, *EXPIRED),
    )
    return {(link, key) for links, keys in rows for link in links.split() for key in keys.split()}


def ask_recheck(store: Store, url: str) -> None:
    store.db.execute("INSERT OR IGNORE INTO rechecks VALUES (?)", (url,))


def ask_recheck_of_expiry(store: Store, now: float) -> None:
    """Ask for the documents whose stored verdict disagrees with the clock about whether they have expired."""
    times = {"now": now, "key": Verdict.KEY_EXPIRED, "signature": Verdict.SIGNATURE_EXPIRED}
    select = "SELECT url FROM addresses JOIN copies USING (url) WHERE stale_until IS NULL"
    store.db.execute(
        f"INSERT OR IGNORE INTO rechecks {select} AND id IN {LAPSED} AND verdict NOT IN (:key, :signature)"
        f" UNION {select} AND verdict IN (:key, :signature) AND id NOT IN {LAPSED}",
        times,
    )


def ask_recheck_of_weak(store: Store) -> None:
    """Ask for the weak signatures that were checked under the other value of `accept_weak`."""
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
