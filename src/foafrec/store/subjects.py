"""Storing vocabularies, with the authority that each came from."""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from foafrec.model.hosts import is_on_host
from foafrec.model.subjects import Authority, Label, Mapping, Vocabulary, label_key, last_part
from foafrec.model.urls import document_url
from foafrec.store.database import AMONG, Store, listed
from foafrec.store.decisions import blocked_hosts

PREFERRED, ALTERNATIVE, LAST_PART = range(3)
"""The ranks of labels."""

_LARGE = 10_000


class StoredVocabulary(NamedTuple):
    authority: Authority
    address: str
    """Its URL."""
    labels: int
    mappings: int


def save_vocabulary(
    db: sqlite3.Connection,
    authority: Authority,
    url: str,
    vocabulary: Vocabulary,
    *,
    origin: str = "",
    owns: Callable[[str], bool] | None = None,
) -> None:
    """Put `vocabulary` in place of the last from this URL. `owns` picks the terms that it may describe."""
    if len(vocabulary.labels) + len(vocabulary.mappings) > _LARGE:
        db.execute("PRAGMA cache_size = -65536")  # 64 MB, so that the indexes are built in memory
    drop_vocabulary(db, authority, url)
    row = db.execute(
        "INSERT INTO vocabularies (authority, address, origin) VALUES (?, ?, ?)",
        (authority, url, origin or url),
    )
    labels, mappings, definitions, prefixes = vocabulary
    if owns:
        labels = tuple(label for label in labels if owns(label.subject))
        mappings = tuple(m for m in mappings if owns(m.source) or owns(m.target))
        definitions = tuple(pair for pair in definitions if owns(pair[0]))
    number = row.lastrowid
    _save_labels(db, number, labels, {m[0] for m in mappings} | {m[1] for m in mappings})
    if authority is Authority.LEARNED:
        shares = ((number, m.source, m.target, m.degree) for m in mappings)
        db.executemany("INSERT INTO learned VALUES (?, ?, ?, ?)", shares)
    else:
        _save_mappings(db, number, mappings, owns)
    _save_definitions(db, number, definitions)
    db.executemany("INSERT OR IGNORE INTO prefixes VALUES (?, ?, ?)", ((number, *pair) for pair in prefixes))


def save_signed_vocabulary(db: sqlite3.Connection, copy_id: int, vocabulary: Vocabulary) -> None:
    """Keep what a copy says about subjects. Call it once the copy's recommendations are saved."""
    if not any(vocabulary):
        return
    rows = db.execute(
        "SELECT uri FROM recommendations JOIN subjects ON id = subject WHERE copy = ?", (copy_id,)
    )
    used = {uri for (uri,) in rows}
    if not used:
        return
    # A FOAF document labels all sorts of things. Only those that it maps or recommends in are subjects.
    subjects = used.union(*(m[:2] for m in vocabulary.mappings if not used.isdisjoint(m[:2])))
    labels = [label for label in vocabulary.labels if label.subject in subjects]
    definitions = [pair for pair in vocabulary.definitions if pair[0] in used]
    if labels or vocabulary.mappings or definitions:
        number = db.execute(
            "INSERT INTO vocabularies (authority, address, origin, copy)"
            " SELECT ?, url, url, id FROM copies WHERE id = ?",
            (Authority.SIGNED, copy_id),
        ).lastrowid
        _save_labels(db, number, labels, subjects - used)
        _save_mappings(db, number, vocabulary.mappings, None)
        _save_definitions(db, number, definitions)


def _save_labels(
    db: sqlite3.Connection, number: int | None, labels: Sequence[Label], terms: set[str]
) -> None:
    """Those of the `terms` that have no label get the last part of their URI."""
    texts = [(s, text, language, PREFERRED if first else ALTERNATIVE) for s, text, language, first in labels]
    texts += [(s, last_part(s), "", LAST_PART) for s in sorted(terms - {label[0] for label in labels})]
    db.executemany(
        "INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((number, i, *row, label_key(row[1])) for i, row in enumerate(texts)),
    )


def _save_mappings(
    db: sqlite3.Connection,
    number: int | None,
    mappings: Iterable[Mapping],
    owns: Callable[[str], bool] | None,
) -> None:
    # Plain strings and numbers bind faster than enums and booleans.
    rows = (
        (number, i, s, t, str(kind), degree, int(fuzzy), int(not owns or owns(s)), int(not owns or owns(t)))
        for i, (s, t, kind, degree, fuzzy) in enumerate(mappings)
    )
    db.executemany("INSERT INTO mappings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def _save_definitions(db: sqlite3.Connection, number: int | None, pairs: Iterable[tuple[str, str]]) -> None:
    rows = (
        (number, subject, url)
        for subject, document in pairs
        if (url := document_url(document)) and url != document_url(subject)
    )
    db.executemany("INSERT OR IGNORE INTO definitions VALUES (?, ?, ?)", rows)


def drop_vocabulary(db: sqlite3.Connection, authority: Authority, url: str) -> None:
    db.execute(
        "DELETE FROM vocabularies WHERE address = ? AND authority = ? AND copy IS NULL", (url, authority)
    )


def list_sources(store: Store) -> list[StoredVocabulary]:
    """Every vocabulary that the user gave, and every other that says something. The user's come first."""
    rows = store.db.execute(
        "SELECT authority, address, (SELECT count(*) FROM labels WHERE vocabulary = id AND rank < ?),"
        " (SELECT count(*) FROM mappings WHERE vocabulary = id)"
        " + (SELECT count(*) FROM learned WHERE vocabulary = id) FROM vocabularies ORDER BY address",
        (LAST_PART,),
    )
    found = [StoredVocabulary(Authority(authority), *rest) for authority, *rest in rows]
    kept = [s for s in found if s.labels or s.mappings or s.authority in (Authority.ADDED, Authority.LEARNED)]
    return sorted(kept, key=lambda source: list(Authority).index(source.authority))


def blocked_vocabularies(store: Store) -> str:
    """The vocabularies that a crawl found on hosts that the user has blocked since, `listed`."""
    if not (hosts := blocked_hosts(store)):
        return listed(())
    rows = store.db.execute(
        "SELECT id, address, origin FROM vocabularies"
        " WHERE copy IS NULL AND authority IN ('found', 'named', 'claimed')"
        " AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(address || origin, value))",
        (listed(hosts),),
    )
    return listed(number for number, *urls in rows if any(is_on_host(url, hosts) for url in urls))


def copies_giving(store: Store, vocabularies: Collection[int]) -> list[tuple[int, int]]:
    """Each of these personal vocabularies, with each copy that holds or claims it."""
    return store.db.execute(
        f"SELECT id, copy FROM vocabularies WHERE id {AMONG} AND copy IS NOT NULL"
        f" UNION SELECT vocabulary, copy FROM claims WHERE vocabulary {AMONG}",
        (listed(vocabularies),) * 2,
    ).fetchall()


def vocabularies_defining(store: Store, subjects: Collection[str]) -> set[int]:
    """Those at the subjects' own URLs, and those that they name."""
    rows = store.db.execute(
        f"SELECT id FROM vocabularies WHERE address {AMONG} AND authority = 'found' AND copy IS NULL"
        " UNION SELECT vocabulary FROM labels CROSS JOIN vocabularies ON id = vocabulary"
        f" WHERE subject {AMONG} AND authority = 'named'",
        (listed(filter(None, map(document_url, subjects))), listed(subjects)),
    )
    return {number for (number,) in rows}
