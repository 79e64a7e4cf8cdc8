"""Reading the facts about keys, URLs and people. Most functions fill a field of `Facts`."""

import json
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import inf
from typing import Any

from foafrec.model.facts import (
    Contents,
    KeyChange,
    KeyClaims,
    Signing,
    StoredDocument,
    StoredMention,
    Succession,
)
from foafrec.model.people import HASHED
from foafrec.store.database import AMONG, Store, checksum, listed

_record = tuple.__new__  # a named tuple's constructor costs three times as much, and these loops are long

_WANTED = "json_each(?) AS wanted CROSS JOIN"
_DOCUMENT = """copies.id, url, signer, kind, signed_at, waiting, author, stale_until, copies.expires,
    keys.expires, revoked,
    iif(kind = 'signed', (SELECT hashes || ' ' || webid FROM mentions WHERE id = author), '')"""


def _grouped(rows: Iterable[Sequence[Any]]) -> dict[Any, Any]:
    """For each value in the first column, the list of those in the second."""
    groups: dict[Any, list[Any]] = {}
    for key, value in rows:
        groups.setdefault(key, []).append(value)
    return groups


def _documents(store: Store, tables: str, *values: str) -> list[StoredDocument]:
    query = f"SELECT {_DOCUMENT} FROM {tables} LEFT JOIN keys ON fingerprint = signer"
    return [_record(StoredDocument, row) for row in store.db.execute(query, values)]


def documents(store: Store, numbers: Collection[int]) -> dict[int, StoredDocument]:
    return {x.id: x for x in _documents(store, f"{_WANTED} copies ON copies.id = value", listed(numbers))}


def signed_by(store: Store, keys: Collection[str]) -> dict[str, Sequence[StoredDocument]]:
    found = _documents(store, f"{_WANTED} copies ON signer = value AND kind = 'signed'", listed(keys))
    return _grouped((x.signer, x) for x in found)


def is_empty(store: Store, table: str, condition: str = "1") -> bool:
    return not store.db.execute(f"SELECT 1 FROM {table} WHERE {condition} LIMIT 1").fetchall()


def has_tables(store: Store) -> bool:
    return not is_empty(store, "copies", "kind != 'signed' AND kind != 'private'")


def tables_by(store: Store, raters: Collection[str]) -> dict[str, Sequence[StoredDocument]]:
    usual = {HASHED + other: HASHED + digest for other, digest in _other_hashes(store, raters)}
    tables = f"{_WANTED} copies ON signer = value AND kind NOT IN ('signed', 'private')"
    found = _documents(store, tables, listed([*raters, *usual]))
    found = [x._replace(signer=usual[x.signer]) if x.signer in usual else x for x in found]
    return _grouped((x.signer, x) for x in found)


def validity_period(store: Store, now: float) -> tuple[float, float]:
    """The time around `now` in which nothing expires, and no signature stops being dated in the future.

    It is given as its start, and the first moment after it.
    """
    rows = store.db.execute(
        "SELECT expires FROM copies UNION SELECT stale_until FROM copies UNION SELECT expires FROM keys"
        " UNION SELECT signed_at - ? FROM copies ORDER BY 1",
        (store.settings.clock_skew_seconds,),
    )
    times = [-inf, *(moment for (moment,) in rows if moment is not None), inf]
    following = bisect_right(times, now)
    return times[following - 1], times[following]


def private_documents(store: Store) -> list[StoredDocument]:
    return _documents(store, "(SELECT * FROM copies WHERE url = 'private:') AS copies")


def published_copies(store: Store) -> set[int]:
    """The web documents with the signer of a local seed, and its file name or its very signature."""
    rows = store.db.execute(
        "SELECT other.id, other.url, own.url, (SELECT count(DISTINCT signature) FROM bodies"
        " WHERE copy IN (own.id, other.id)) FROM seeds CROSS JOIN copies AS own USING (url)"
        " CROSS JOIN copies AS other ON other.signer = own.signer"
        " WHERE own.url GLOB 'file:*' AND other.url GLOB 'http*'"
    )
    return {
        number
        for number, url, own_url, signatures in rows
        if signatures == 1 or url.rpartition("/")[2] == own_url.rpartition("/")[2]
    }


def contents(store: Store, numbers: Collection[int]) -> dict[int, Contents]:
    query = f"SELECT value, people, own_links FROM {_WANTED} copies ON copies.id = value"
    rows = store.db.execute(query, (listed(numbers),)).fetchall()
    people = json.loads(f"[{','.join([row[1] for row in rows])}]")
    return {row[0]: _record(Contents, (ids, row[2].split())) for row, ids in zip(rows, people, strict=True)}


def mentions(store: Store, numbers: Collection[int]) -> dict[int, StoredMention]:
    found = {}
    for number, hashes, fingerprints, webid, links, name in store.db.execute(
        f"SELECT value, coalesce(hash, hashes), fingerprints, webid, links, name FROM {_WANTED} mentions"
        " ON mentions.id = value LEFT JOIN mailbox_spellings ON spelling = hashes",
        (listed(numbers),),
    ):
        identifiers: tuple[str, ...] = (HASHED + hashes,) if hashes else ()
        if " " in hashes:
            given = [HASHED + digest for digest in hashes.split()]
            usual = usual_spellings(store, given)
            identifiers = tuple(sorted({usual.get(x, x) for x in given}))
        if webid:
            identifiers += (webid,)
        found[number] = _record(StoredMention, (identifiers, fingerprints.split(), links.split(), name))
    return found


def keys(store: Store, fingerprints: Collection[str] | None) -> dict[str, KeyClaims]:
    """These keys, or all."""
    query = "SELECT fingerprint, name, mailboxes, revoked, expires FROM keys"
    rows = (
        store.db.execute(query)
        if fingerprints is None
        else store.db.execute(f"{query} WHERE fingerprint {AMONG}", (listed(fingerprints),))
    )
    return {key: KeyClaims(name, mailboxes.split(), *rest) for key, name, mailboxes, *rest in rows}


def signings(store: Store, urls: Collection[str]) -> dict[str, Sequence[Signing]]:
    query = f"SELECT url, signer, signed_at, waiting FROM {_WANTED} signers ON url = value"
    return _grouped((row[0], _record(Signing, row[1:])) for row in store.db.execute(query, (listed(urls),)))


def redirects(store: Store, urls: Collection[str]) -> dict[str, Sequence[str]]:
    query = f"SELECT url, target FROM {_WANTED} redirects ON url = value"
    return _grouped(store.db.execute(query, (listed(urls),)))


def urls_signed(store: Store, keys: Collection[str]) -> dict[str, Sequence[str]]:
    return _grouped(
        store.db.execute(f"SELECT signer, url FROM signers WHERE signer {AMONG}", (listed(keys),))
    )


def successions(store: Store) -> dict[str, Succession]:
    rows = store.db.execute("SELECT old, new, accepted FROM successions")
    return {old: Succession(new, accepted) for old, new, accepted in rows}


def key_changes(store: Store) -> list[KeyChange]:
    rows = store.db.execute(
        """SELECT url, old, new, first_seen FROM key_changes WHERE new != ''
           UNION SELECT '', old, new, 0 FROM successions WHERE accepted
           UNION SELECT change.url, old, signer, 0 FROM key_changes AS change
           CROSS JOIN redirects ON redirects.url = change.url CROSS JOIN signers ON signers.url = target
           WHERE new = '' AND NOT EXISTS (
               SELECT 1 FROM redirects CROSS JOIN signers ON signers.url = target
               WHERE redirects.url = change.url AND signer = old)"""
    )
    return list(map(KeyChange._make, rows))


def usual_spellings(store: Store, identifiers: Collection[str]) -> dict[str, str]:
    query = f"SELECT spelling, hash FROM mailbox_spellings WHERE spelling {AMONG}"
    return {HASHED + a: HASHED + b for a, b in store.db.execute(query, (_hashes(identifiers),))}


def mailboxes(store: Store, identifiers: Collection[str]) -> dict[str, str]:
    """The mailbox behind each hash, if it has been seen in the clear."""
    query = f"SELECT hash, address FROM mailbox_spellings WHERE hash {AMONG}"
    return {HASHED + digest: mailbox for digest, mailbox in store.db.execute(query, (_hashes(identifiers),))}


def _hashes(identifiers: Iterable[str]) -> str:
    return listed(x.removeprefix(HASHED) for x in identifiers if x.startswith(HASHED))


def _other_hashes(store: Store, identifiers: Collection[str]) -> list[tuple[str, str]]:
    """Each other hash of these mailboxes, with the usual one."""
    query = f"SELECT spelling, hash FROM mailbox_spellings WHERE hash {AMONG}"
    return store.db.execute(query, (_hashes(identifiers),)).fetchall()


def _as_stored(store: Store, handles: Collection[str]) -> dict[str, str]:
    """Each form in which a mention's row may have one of these handles, with that handle."""
    others = {other: HASHED + digest for other, digest in _other_hashes(store, handles)}
    return {handle.removeprefix(HASHED): handle for handle in handles} | others


def claimants(store: Store, identifiers: Collection[str]) -> dict[str, Sequence[str]]:
    forms = _as_stored(store, identifiers)
    rows = store.db.execute(f"SELECT handle, signer FROM key_claims WHERE handle {AMONG}", (listed(forms),))
    return _grouped(sorted({(forms[form], key) for form, key in rows}))


def mentions_with(store: Store, handles: Collection[str]) -> dict[str, Sequence[int]]:
    forms = _as_stored(store, handles)
    rows = store.db.execute(
        "SELECT id, webid, hashes || ' ' || fingerprints || ' ' || links FROM mentions"
        f" WHERE id IN (SELECT mention FROM mention_handles WHERE checksum {AMONG})",
        (listed(map(checksum, forms)),),
    )
    return _grouped(
        (forms[form], number)
        for number, webid, rest in rows
        for form in forms.keys() & {webid, *rest.split()}
    )


def documents_mentioning(store: Store, people: Collection[int]) -> list[tuple[int, int]]:
    return store.db.execute(
        f"SELECT author, id FROM copies WHERE author {AMONG} UNION ALL SELECT person.value, copies.id"
        f" FROM copies, json_each(people) AS person WHERE person.value {AMONG}",
        (listed(people),) * 2,
    ).fetchall()


def names(store: Store, column: str, table: str, containing: str) -> Iterator[tuple[Any, str]]:
    # SQLite folds ASCII letters only, so any other name may match.
    return store.db.execute(
        f"SELECT {column}, name FROM {table} WHERE name != ''"
        " AND (instr(lower(name), ?) OR length(name) != length(CAST(name AS BLOB)))",
        (containing,),
    )
