"""Loading the store's facts about keys, addresses and people."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Mapping

from foafrec.model.documents import SourceKind
from foafrec.model.facts import Facts, KeyClaims, Signing, StoredDocument, StoredMention
from foafrec.model.people import HASHED, mailbox_hash, usual_spelling
from foafrec.store import decisions
from foafrec.store.database import Store

_record = tuple.__new__  # a named tuple's constructor costs three times as much, and these loops are long


def load_facts(
    store: Store, *, now: float, keyring: Mapping[str, Collection[str]], own_document: str, private: bool
) -> Facts:
    """Everything but the opinions. `keyring` gives the user's valid keys for each mailbox."""
    db = store.db
    spellings = dict(db.execute("SELECT spelling, hash FROM mailbox_spellings"))
    documents, tables = _documents(store, now, spellings)
    signings, redirects = defaultdict(list), defaultdict(list)
    for row in db.execute("SELECT url, signer, signed_at, waiting FROM signers"):
        signings[row[0]].append(_record(Signing, row[1:]))
    for url, target in db.execute("SELECT url, target FROM redirects"):
        redirects[url].append(target)
    pins = {HASHED + mailbox_hash(mailbox): sorted(keys) for mailbox, keys in keyring.items()}
    pins |= {usual_spelling(pin.person, spellings): [pin.fingerprint] for pin in decisions.pins(store)}
    blocked = (block.target for block in decisions.blocks(store) if block.kind == "person")
    descriptions = _descriptions(db, spellings)
    if not private and any(table.kind is SourceKind.PRIVATE for table in tables.values()):
        tables = {number: table for number, table in tables.items() if table.kind is not SourceKind.PRIVATE}
        public = {n for x in (*documents.values(), *tables.values()) for n in (x.author, *x.people)}
        descriptions = {n: x if n in public else x._replace(name="") for n, x in descriptions.items()}
    return Facts(
        descriptions=descriptions,
        documents=documents,
        tables=tables,
        signings=dict(signings),
        keys={
            fingerprint: _record(KeyClaims, (name, mailboxes.split(), revoked, expires))
            for fingerprint, name, mailboxes, revoked, expires in db.execute("SELECT * FROM keys")
        },
        successions=dict(db.execute("SELECT old, new FROM successions")),
        redirects=dict(redirects),
        seeds=[url for (url,) in db.execute("SELECT url FROM seeds ORDER BY url")],
        own_document=own_document,
        pins=pins,
        blocked=frozenset(usual_spelling(target, spellings) for target in blocked),
        spellings=spellings,
    )


def _descriptions(db: sqlite3.Connection, spellings: Mapping[str, str]) -> dict[int, StoredMention]:
    descriptions = {}
    for number, hashes, fingerprints, webid, links, name in db.execute("SELECT * FROM mentions"):
        if " " in hashes:
            identifiers = tuple(sorted({HASHED + spellings.get(digest, digest) for digest in hashes.split()}))
        else:
            identifiers = (HASHED + spellings.get(hashes, hashes),) if hashes else ()
        if webid:
            identifiers += (webid,)
        descriptions[number] = _record(
            StoredMention, (identifiers, fingerprints.split(), links.split(), name)
        )
    return descriptions


def _documents(
    store: Store, now: float, spellings: Mapping[str, str]
) -> tuple[dict[int, StoredDocument], dict[int, StoredDocument]]:
    rows = store.db.execute(
        """SELECT id, url, signer, signed_at, waiting, stale_until IS NOT NULL, author, people, own_links,
           kind FROM copies WHERE coalesce(expires, 1e99) > :now AND coalesce(stale_until, 1e99) > :now
           AND signer NOT IN (SELECT fingerprint FROM keys WHERE revoked OR expires <= :now)""",
        {"now": now},
    ).fetchall()
    people = json.loads(f"[{','.join(row[7] for row in rows)}]")
    hosts = decisions.blocked_hosts(store)
    kinds = {kind.value: kind for kind in SourceKind}
    documents, tables = {}, {}
    for row, described in zip(rows, people, strict=True):
        document = _record(StoredDocument, (*row[:7], described, row[8].split(), kinds[row[9]]))
        if document.kind is not SourceKind.SIGNED:
            signer = usual_spelling(document.signer, spellings)
            tables[document.id] = document if signer == document.signer else document._replace(signer=signer)
        elif not (hosts and decisions.is_on_host(document.url, hosts)):
            documents[document.id] = document
    return documents, tables
