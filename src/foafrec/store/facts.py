"""Loading what a question needs from the store."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import groupby
from operator import itemgetter

from foafrec.logic import Opinion
from foafrec.model.documents import PRIVATE
from foafrec.model.facts import (
    Description,
    Document,
    Facts,
    KeyClaims,
    NamedStatement,
    Signing,
    Statement,
    Statements,
)
from foafrec.model.people import HASHED, mailbox_hash
from foafrec.store import choices
from foafrec.store.database import Store

_record = tuple.__new__  # a named tuple's constructor costs three times as much, and these loops are long


def load_facts(
    store: Store, *, now: float, keyring: Mapping[str, Collection[str]], own_document: str, private: bool
) -> Facts:
    """Everything but the opinions. `keyring` gives the user's valid keys for each mailbox."""
    db = store.db
    spellings = dict(db.execute("SELECT spelling, hash FROM mailbox_spellings"))
    documents, tables = _documents(store, now)
    signings, redirects = defaultdict(list), defaultdict(list)
    for row in db.execute("SELECT url, signer, signed_at, waiting FROM signers"):
        signings[row[0]].append(_record(Signing, row[1:]))
    for url, target in db.execute("SELECT url, target FROM redirects"):
        redirects[url].append(target)
    pins = {HASHED + mailbox_hash(mailbox): sorted(keys) for mailbox, keys in keyring.items()}
    return Facts(
        descriptions=_descriptions(db, spellings),
        documents=documents,
        tables={number: table for number, table in tables.items() if private or table.url != PRIVATE},
        signings=dict(signings),
        keys={
            fingerprint: _record(KeyClaims, (name, mailboxes.split(), revoked, expires))
            for fingerprint, name, mailboxes, revoked, expires in db.execute("SELECT * FROM keys")
        },
        successions=dict(db.execute("SELECT old, new FROM successions")),
        redirects=dict(redirects),
        seeds=[url for (url,) in db.execute("SELECT url FROM seeds ORDER BY url")],
        own_document=own_document,
        pins=pins | {pin.person: [pin.fingerprint] for pin in choices.pins(store)},
        blocked=frozenset(block.target for block in choices.blocks(store) if block.kind == "person"),
        spellings=spellings,
    )


def _descriptions(db: sqlite3.Connection, spellings: Mapping[str, str]) -> dict[int, Description]:
    descriptions = {}
    for number, hashes, fingerprints, webid, links, name in db.execute("SELECT * FROM mentions"):
        mailboxes = sorted({HASHED + spellings.get(digest, digest) for digest in hashes.split()})
        identifiers = (*mailboxes, webid) if webid else tuple(mailboxes)
        descriptions[number] = _record(Description, (identifiers, fingerprints.split(), links.split(), name))
    return descriptions


def _documents(store: Store, now: float) -> tuple[dict[int, Document], dict[int, Document]]:
    rows = store.db.execute(
        """SELECT id, url, signer, signed_at, waiting, stale_until IS NOT NULL, author, people, own_links
           FROM copies WHERE coalesce(expires, 1e99) > :now AND coalesce(stale_until, 1e99) > :now
           AND signer NOT IN (SELECT fingerprint FROM keys WHERE revoked OR expires <= :now)""",
        {"now": now},
    ).fetchall()
    people = json.loads(f"[{','.join(row[7] for row in rows)}]")
    hosts = choices.blocked_hosts(store)
    documents, tables = {}, {}
    for row, described in zip(rows, people, strict=True):
        document = _record(Document, (*row[:7], described, row[8].split()))
        if not document.url.startswith(("http:", "https:", "file:")):
            tables[document.id] = document
        elif not choices.is_on_host(document.url, hosts):
            documents[document.id] = document
    return documents, tables


def load_statements(store: Store, subjects: Collection[str] | None) -> Statements:
    """The opinions in these subjects, or in all."""
    db = store.db
    uris = {
        n: uri for n, uri in db.execute("SELECT id, uri FROM subjects") if subjects is None or uri in subjects
    }
    rows = db.execute(
        "SELECT copy, position, subject, person, about, belief, disbelief, uncertainty, base_rate, date,"
        " makers FROM recommendations WHERE subject IN (SELECT value FROM json_each(?))"
        " ORDER BY copy, position",
        (json.dumps(list(uris)),),
    )
    statements = [
        _record(
            Statement,
            (
                copy,
                at,
                uris[subject],
                person,
                about,
                _record(Opinion, (b, d, u, a)),
                date,
                by and json.loads(by),
            ),
        )
        for copy, at, subject, person, about, b, d, u, a, date, by in rows
    ]
    by_document = {document: list(said) for document, said in groupby(statements, itemgetter(0))}
    return Statements(by_document, _named(db, by_document))


def _named(
    db: sqlite3.Connection, by_document: Mapping[int, list[Statement]]
) -> dict[str, list[NamedStatement]]:
    first_ratings: dict[str, dict[str, float]] = defaultdict(dict)
    for signer, about, signed_at in db.execute("SELECT signer, about, signed_at FROM first_ratings"):
        first_ratings[about][signer] = signed_at
    if not first_ratings:
        return {}
    named = defaultdict(list)
    for iri, copy, position in db.execute(
        "SELECT iri, copy, position FROM recommendations"
        " WHERE about IS NULL AND iri IN (SELECT about FROM first_ratings)"
    ).fetchall():
        former = dict(db.execute("SELECT person, until FROM former_experts WHERE iri = ?", (iri,)))
        for statement in by_document.get(copy, ()):
            if statement.position == position:
                named[iri].append(NamedStatement(statement, former, first_ratings[iri]))
    return dict(named)


def comment_on(store: Store, statement: Statement) -> str:
    row = store.db.execute(
        "SELECT comment FROM recommendations WHERE copy = ? AND position = ?", statement[:2]
    ).fetchone()
    return (row and row[0]) or ""


def subjects_used(store: Store, documents: Collection[int]) -> list[tuple[str, int]]:
    """The subjects of the opinions in these documents, with their counts, the commonest first."""
    return store.db.execute(
        "SELECT uri, count(*) FROM recommendations JOIN subjects ON subject = subjects.id"
        " WHERE copy IN (SELECT value FROM json_each(?)) GROUP BY uri ORDER BY 2 DESC, uri",
        (json.dumps(list(documents)),),
    ).fetchall()


def subjects_about(store: Store, people: Collection[int], thing: str) -> list[str]:
    """The subjects in which anyone has published an opinion of these descriptions, or of this thing."""
    rows = store.db.execute(
        "SELECT uri FROM recommendations JOIN subjects ON subject = subjects.id"
        " WHERE about = ? OR (about IS NULL AND person IN (SELECT value FROM json_each(?)))"
        " GROUP BY uri ORDER BY count(*) DESC, uri",
        (thing, json.dumps(list(people))),
    )
    return [uri for (uri,) in rows]


def things_rated(store: Store) -> set[str]:
    rows = store.db.execute("SELECT DISTINCT about FROM recommendations WHERE about IS NOT NULL")
    return {about for (about,) in rows}
