"""The public keys that the store holds."""

from foafrec.model.documents import PRIVATE
from foafrec.model.keys import Key
from foafrec.model.people import Mention
from foafrec.store.copies import note_claims, note_mailboxes
from foafrec.store.database import AMONG, Store, listed


def save_key(store: Store, key: Key) -> None:
    """Keep a key that the caller has merged with the stored one. A revocation holds for good."""
    db = store.db
    db.execute(
        "INSERT INTO keys VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET name = excluded.name,"
        " mailboxes = excluded.mailboxes, revoked = max(revoked, excluded.revoked),"
        " expires = excluded.expires",
        (key.fingerprint, key.name, " ".join(key.mailboxes), key.revoked, key.expires),
    )
    db.execute("INSERT OR REPLACE INTO key_data VALUES (?, ?)", (key.fingerprint, key.data))
    db.executemany("INSERT OR IGNORE INTO key_ids VALUES (?, ?)", [(i, key.fingerprint) for i in key.key_ids])
    note_mailboxes(db, key.mailboxes, PRIVATE)  # `store.public` adds those of the keys that it shows
    note_claims(db, key.fingerprint, Mention(mailboxes=key.mailboxes))


def load_key(store: Store, fingerprint: str) -> Key | None:
    """The stored key, without its `key_ids`."""
    row = store.db.execute(
        "SELECT data, name, mailboxes, revoked, expires FROM keys JOIN key_data USING (fingerprint)"
        " WHERE fingerprint = ?",
        (fingerprint,),
    ).fetchone()
    if row is None:
        return None
    data, name, mailboxes, revoked, expires = row
    return Key(fingerprint, data, (), name, tuple(mailboxes.split()), bool(revoked), expires)


def keys_with_id(store: Store, key_id: str) -> list[Key]:
    """The stored keys that might have made a signature that names `key_id`."""
    rows = store.db.execute("SELECT fingerprint FROM key_ids WHERE key_id = ?", (key_id,)).fetchall()
    return [key for (fingerprint,) in rows if (key := load_key(store, fingerprint))]


def stored_among(store: Store, fingerprints: list[str]) -> list[str]:
    query = f"SELECT fingerprint FROM keys WHERE fingerprint {AMONG}"
    return [fingerprint for (fingerprint,) in store.db.execute(query, (listed(fingerprints),))]


def note_succession(store: Store, old: str, new: str, *, accepted: bool = False) -> None:
    """Record that key `old` named `new` as its successor, and whether `new` signed that too."""
    store.db.execute("INSERT OR REPLACE INTO successions VALUES (?, ?, ?)", (old, new, accepted))
