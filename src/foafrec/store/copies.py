"""Keeping and dropping verified copies of documents."""

import marshal
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from hashlib import blake2b
from math import nan
from typing import NamedTuple

from foafrec.model.documents import PRIVATE, Copy, Recommendation
from foafrec.model.facts import ROW
from foafrec.model.people import HASHED, Mention, identifiers_of, mailbox_hash, mailbox_spellings
from foafrec.store.database import AMONG, Store, checksum, listed
from foafrec.store.subjects import save_signed_vocabulary

_FIND_MENTION = "SELECT id FROM mentions WHERE (hashes, fingerprints, webid, links, name) = (?, ?, ?, ?, ?)"
# sqlite3 is slow to bind None, so what is absent is passed as "", or as NaN, which SQLite stores as NULL.
_ADD_OPINION = """INSERT INTO recommendations
VALUES (?, ?, ?, ?, nullif(?, ''), ?, ?, ?, ?, ?, nullif(?, ''), nullif(?, ''), nullif(?, ''), ?)"""
_ADD_SPELLING = f"""INSERT INTO mailbox_spellings VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
SET private_url = excluded.private_url WHERE private_url != '' AND excluded.private_url != '{PRIVATE}'"""


class _Ids(dict[Mention, int]):
    """The row of each person in one source."""

    def __init__(self, find: Callable[[Mention], int]) -> None:
        self._find = find

    def __missing__(self, person: Mention) -> int:
        return self.setdefault(person, self._find(person))

    def listed(self, people: Iterable[Mention]) -> str:
        return f"[{','.join([str(self[person]) for person in people])}]"


class CopyWriter:
    """Saves copies, remembering the people and subjects it has met. Discard it after a failed transaction."""

    _REMEMBERED = 500_000

    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._db.execute("PRAGMA cache_size = -32000")  # KiB: room for the indexes, which grow at random
        self._mentions: dict[bytes, int] = {}  # by digest, since a stranger chooses how large one is
        self._subjects: dict[str, int] = {}

    def save(self, copy: Copy) -> int:
        """Put `copy` in place of its signer's earlier one at that URL, and return its ID.

        Call it inside `Store.transaction`.
        """
        query = "SELECT 1 FROM private_urls WHERE url = ?"
        is_private = copy.url == PRIVATE or self._db.execute(query, (copy.url,)).fetchone()
        return self._save(copy, _Ids(partial(self._mention, private_url=copy.url if is_private else "")))

    def save_all(self, copies: Iterable[Copy]) -> None:
        """The same for the parts of one source, whose people are each looked up once."""
        ids = _Ids(self._mention)
        for copy in copies:
            self._save(copy, ids)

    def _save(self, copy: Copy, ids: _Ids) -> int:
        db, content = self._db, copy.content
        db.execute("DELETE FROM copies WHERE url = ? AND signer = ?", (copy.url, copy.signer))
        signed = (copy.url, copy.signer, copy.signed_at, copy.waiting)
        described = (ids[content.author], ids.listed(content.people), _words(content.own_links))
        copy_id = db.execute(
            "INSERT INTO copies (url, signer, signed_at, waiting, expires, author, people, own_links, kind)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*signed, copy.expires, *described, copy.kind.value),
        ).lastrowid
        assert copy_id is not None
        if copy.signature:
            db.execute("INSERT OR REPLACE INTO signers VALUES (?, ?, ?, ?)", signed)
            body = (copy_id, copy.media_type, copy.signature, copy.body)
            db.execute("INSERT INTO bodies VALUES (?, ?, ?, ?)", body)
            note_claims(db, copy.signer, content.author)
        self._save_opinions(copy_id, content.recommendations, ids)
        save_signed_vocabulary(db, copy_id, content.vocabulary)
        for thing in {said.about for said in content.recommendations if said.about}:
            db.execute(
                "INSERT OR IGNORE INTO first_ratings VALUES (?, ?, ?)", (copy.signer, thing, copy.signed_at)
            )
        return copy_id

    def _save_opinions(self, copy_id: int, recommendations: Iterable[Recommendation], ids: _Ids) -> None:
        rows = []
        batches: dict[int, bytearray] = defaultdict(bytearray)
        for position, said in enumerate(recommendations):
            subject, expert = self._subject(said.subject), said.expert or said.endorsed_expert
            person = ids[expert] if expert else None
            makers = ids.listed(said.makers) if said.makers else ""
            numbers = (*said.opinion, nan if said.date is None else said.date)
            details = (makers, said.iri, said.comment, int(said.referral))
            rows.append((copy_id, position, subject, person, said.about, *numbers, *details))
            if not (said.about or said.referral):
                batches[subject] += ROW.pack(position, person, *numbers)
        self._db.executemany(_ADD_OPINION, rows)
        packed = [(subject, copy_id, batch) for subject, batch in batches.items()]
        self._db.executemany("INSERT INTO batches VALUES (?, ?, ?)", packed)

    def _mention(self, person: Mention, private_url: str = "") -> int:
        digest = blake2b(marshal.dumps(tuple(person), 2), digest_size=16).digest()
        if known := self._mentions.get(digest):
            return known
        if len(self._mentions) >= self._REMEMBERED:
            self._mentions.clear()
        note_mailboxes(self._db, person.mailboxes, private_url)
        hashes = sorted({*person.hashes, *map(mailbox_hash, person.mailboxes)})
        row = (
            " ".join(hashes),
            " ".join(person.fingerprints),
            person.webid,
            _words(person.links),
            person.name,
        )
        added = self._db.execute("INSERT OR IGNORE INTO mentions VALUES (NULL, ?, ?, ?, ?, ?)", row)
        found = added.rowcount and added.lastrowid
        if found:
            handles = {*hashes, *person.fingerprints, person.webid, *row[3].split()} - {""}
            rows = [(checksum(handle), found) for handle in handles]
            self._db.executemany("INSERT OR IGNORE INTO mention_handles VALUES (?, ?)", rows)
        found = found or int(self._db.execute(_FIND_MENTION, row).fetchone()[0])
        if not private_url:  # else a public document must still note the mailboxes
            self._mentions[digest] = found
        return found

    def _subject(self, uri: str) -> int:
        if uri not in self._subjects:
            self._subjects[uri] = self._db.execute(
                "INSERT INTO subjects VALUES (NULL, ?) ON CONFLICT DO UPDATE SET id = id RETURNING id", (uri,)
            ).fetchone()[0]
        return self._subjects[uri]


def _words(urls: Iterable[str]) -> str:
    return " ".join(url.replace(" ", "%20") for url in urls)


def load_mention(store: Store, number: int) -> Mention:
    """A stored description, which gives each mailbox by its hash."""
    name, webid, *lists = store.db.execute(
        "SELECT name, webid, hashes, fingerprints, links FROM mentions WHERE id = ?", (number,)
    ).fetchone()
    hashes, fingerprints, links = (tuple(text.split()) for text in lists)
    return Mention(name, (), hashes, fingerprints, webid, links)


def note_mailboxes(db: sqlite3.Connection, mailboxes: Iterable[str], private_url: str) -> None:
    """Record these mailboxes, and the other hashes by which they may be named.

    If they come from a `private_url`, pages and exports ignore them until that or another source is public.
    """
    for mailbox in mailboxes:
        usual = mailbox_hash(mailbox)
        others = [
            (other, usual, mailbox.lower(), private_url) for other in mailbox_spellings(mailbox) - {usual}
        ]
        db.executemany(_ADD_SPELLING, others)


def note_claims(db: sqlite3.Connection, signer: str, owner: Mention) -> None:
    """Record the identifiers that a key gives as its own."""
    rows = [(identifier.removeprefix(HASHED), signer) for identifier in identifiers_of(owner)]
    db.executemany("INSERT OR IGNORE INTO key_claims VALUES (?, ?)", rows)


class Body(NamedTuple):
    url: str
    media_type: str
    body: bytes


def in_url_order(store: Store, copy_ids: Iterable[int]) -> list[int]:
    rows = store.db.execute(
        f"SELECT id FROM copies WHERE id {AMONG} ORDER BY url, signer", (listed(copy_ids),)
    )
    return [copy for (copy,) in rows]


def bodies(store: Store, copy_ids: Iterable[int]) -> Iterator[Body]:
    """The exact bytes of those of these copies that are signed documents."""
    rows = store.db.execute(
        f"SELECT url, media_type, body FROM copies JOIN bodies ON copy = id WHERE id {AMONG} ORDER BY url",
        (listed(copy_ids),),
    )
    return map(Body._make, rows)
