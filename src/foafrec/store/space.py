"""The space that each URL takes, and giving back the space of what is deleted."""

from collections.abc import Collection, Iterable

from foafrec.model.crawl import SpaceUsage
from foafrec.model.people import HASHED
from foafrec.store.database import AMONG, Store, checksum, listed

LARGE_KEY_BYTES = 16 * 1024
_UNUSED_SUBJECTS_KEPT = 1000
_LONGEST_UNUSED_SUBJECT = 300
_TRUSTED_COPIES = "SELECT id FROM copies WHERE url NOT IN (SELECT url FROM space WHERE stranger)"


def load_usage(store: Store) -> dict[str, SpaceUsage]:
    rows = store.db.execute("SELECT * FROM space")
    return {url: SpaceUsage(size, bool(stranger), bool(refused)) for url, size, stranger, refused in rows}


def save_usage(store: Store, usage: Iterable[tuple[str, SpaceUsage]]) -> None:
    store.db.executemany("INSERT OR REPLACE INTO space VALUES (?, ?, ?, ?)", ((url, *x) for url, x in usage))


def size_of_other_copies(store: Store, url: str, signer: str) -> int:
    """The length of the documents that are kept for a URL from other signers, or from any if that is ""."""
    query = "SELECT total(length(body)) FROM copies JOIN bodies ON copy = id WHERE url = ? AND signer != ?"
    return int(store.db.execute(query, (url, signer)).fetchone()[0])


def trusted_copies(store: Store) -> set[int]:
    return {copy for (copy,) in store.db.execute(_TRUSTED_COPIES)}


def drop_large_unused_keys(store: Store, fingerprints: Collection[str]) -> None:
    """Small keys are kept for good, and so is one that is revoked or pinned."""
    store.db.execute(
        f"DELETE FROM keys WHERE fingerprint {AMONG} AND NOT revoked"
        " AND (SELECT length(data) FROM key_data WHERE key_data.fingerprint = keys.fingerprint) > ?"
        " AND NOT EXISTS (SELECT 1 FROM copies WHERE signer = fingerprint)"
        " AND NOT EXISTS (SELECT 1 FROM held WHERE signer = fingerprint)"
        " AND fingerprint NOT IN (SELECT fingerprint FROM pins)",
        (listed(fingerprints), LARGE_KEY_BYTES),
    )


def add_garbage(store: Store, size: int) -> int:
    """Count a document that was replaced or deleted, and return the total since the last sweep."""
    return int(
        store.db.execute("UPDATE garbage SET size = size + ? RETURNING size", (size,)).fetchall()[0][0]
    )


def sweep(store: Store) -> None:
    """Delete the shared rows that no document uses any more, and shrink the file if much of it is free."""
    store.db.create_function(checksum.__name__, 1, checksum)
    with store.transaction() as db:
        db.execute(
            "DELETE FROM first_ratings WHERE about NOT IN (SELECT about FROM recommendations"
            " WHERE about NOT NULL UNION SELECT iri FROM recommendations WHERE iri NOT NULL)"
        )
        db.execute(
            "DELETE FROM former_experts WHERE iri NOT IN (SELECT about FROM first_ratings UNION"
            f" SELECT iri FROM recommendations WHERE iri NOT NULL AND copy IN ({_TRUSTED_COPIES}))"
        )
        db.execute(
            "DELETE FROM mentions WHERE id NOT IN (SELECT author FROM copies"
            " UNION SELECT value FROM copies, json_each(people)"
            " UNION SELECT person FROM recommendations WHERE person NOT NULL"
            " UNION SELECT person FROM former_experts UNION SELECT person FROM edits WHERE person NOT NULL"
            " UNION SELECT value FROM recommendations, json_each(makers) WHERE makers NOT NULL)"
        )
        db.execute("DELETE FROM mention_handles WHERE mention NOT IN (SELECT id FROM mentions)")
        db.execute(
            "DELETE FROM mailbox_spellings WHERE hash NOT IN (SELECT hash FROM mailbox_spellings"
            " WHERE EXISTS (SELECT 1 FROM mention_handles"
            " WHERE checksum IN (checksum(hash), checksum(spelling)))"
            " UNION SELECT handle FROM key_claims UNION SELECT substr(target, :hash) FROM blocks"
            " UNION SELECT substr(person, :hash) FROM pins)",
            {"hash": len(HASHED) + 1},
        )
        # A subject that was once used stays known, but a flood of them does not.
        db.execute(
            "WITH unused AS (SELECT * FROM subjects"
            " WHERE id NOT IN (SELECT subject FROM recommendations UNION SELECT subject FROM edits))"
            " DELETE FROM subjects WHERE id IN (SELECT id FROM unused EXCEPT SELECT id FROM"
            " (SELECT id FROM unused WHERE length(uri) <= ? ORDER BY id LIMIT ?))",
            (_LONGEST_UNUSED_SUBJECT, _UNUSED_SUBJECTS_KEPT),
        )
        db.execute("UPDATE garbage SET size = 0")
    free, pages = db.execute("SELECT * FROM pragma_freelist_count, pragma_page_count").fetchone()
    if free > pages // 4:
        db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")


def space_left_for_strangers(store: Store) -> int:
    taken = store.db.execute(
        "SELECT total(size * (NOT refused) + (SELECT total(size) FROM history WHERE url = space.url))"
        " FROM space WHERE stranger"
    ).fetchone()[0]
    return store.settings.max_stranger_bytes - int(taken)


def vocabulary_size(store: Store, authority: str, url: str) -> int:
    """About how many bytes a vocabulary that was looked up takes, with its indexes."""
    row = store.db.execute(
        "SELECT (SELECT total(60 + 3 * length(subject || text)) FROM labels WHERE vocabulary = id)"
        " + (SELECT total(60 + 3 * length(source || target)) FROM mappings WHERE vocabulary = id)"
        " + (SELECT total(60 + 3 * length(subject || document)) FROM definitions WHERE vocabulary = id)"
        " FROM vocabularies WHERE address = ? AND authority = ? AND copy IS NULL",
        (url, authority),
    ).fetchone()
    return int(row[0]) if row else 0
