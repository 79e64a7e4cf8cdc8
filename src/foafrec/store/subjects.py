"""Keeping vocabularies, and reading the mappings around a subject."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from foafrec.model.addresses import document_url
from foafrec.model.subjects import (
    Authority,
    Mapping,
    Relation,
    Statement,
    Vocabulary,
    label_key,
    last_part,
)

PREFERRED, ALTERNATIVE, LAST_PART = range(3)
"""The ranks of labels."""

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL for "is one of the values that `listed` gives"."""


def listed(values: Iterable[str | int]) -> str:
    return json.dumps(list(values))


class Source(NamedTuple):
    """A stored vocabulary."""

    authority: Authority
    address: str
    labels: int
    mappings: int


def save_vocabulary(
    db: sqlite3.Connection,
    authority: Authority,
    address: str,
    vocabulary: Vocabulary,
    *,
    origin: str = "",
    owns: Callable[[str], bool] | None = None,
) -> None:
    """Put `vocabulary` in place of the last from this address. `owns` picks the terms it may speak for."""
    drop_vocabulary(db, authority, address)
    row = db.execute(
        "INSERT INTO vocabularies (authority, address, origin) VALUES (?, ?, ?)",
        (authority, address, origin or address),
    )
    _fill(db, row.lastrowid, vocabulary, owns)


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
    kept = Vocabulary(
        tuple(label for label in vocabulary.labels if label.subject in subjects),
        vocabulary.mappings,
        tuple(pair for pair in vocabulary.definitions if pair[0] in used),
    )
    if any(kept):
        row = db.execute(
            "INSERT INTO vocabularies (authority, address, origin, copy)"
            " SELECT ?, url, url, id FROM copies WHERE id = ?",
            (Authority.SIGNED, copy_id),
        )
        _fill(db, row.lastrowid, kept, None, names=subjects - used)


def _fill(
    db: sqlite3.Connection,
    number: int | None,
    vocabulary: Vocabulary,
    owns: Callable[[str], bool] | None,
    names: set[str] | None = None,
) -> None:
    labels, mappings, definitions, prefixes = vocabulary
    if owns:
        labels = tuple(label for label in labels if owns(label.subject))
        mappings = tuple(m for m in mappings if owns(m.source) or owns(m.target))
        definitions = tuple(pair for pair in definitions if owns(pair[0]))
    if names is None:
        names = {m[0] for m in mappings} | {m[1] for m in mappings}
    texts = [(s, text, language, PREFERRED if first else ALTERNATIVE) for s, text, language, first in labels]
    texts += [(s, last_part(s), "", LAST_PART) for s in sorted(names - {label[0] for label in labels})]
    db.executemany(
        "INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((number, i, *row, label_key(row[1])) for i, row in enumerate(texts)),
    )
    # Plain strings and numbers bind faster than enums and booleans.
    db.executemany(
        "INSERT INTO mappings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                number,
                i,
                s,
                t,
                str(kind),
                degree,
                int(fuzzy),
                int(not owns or owns(s)),
                int(not owns or owns(t)),
            )
            for i, (s, t, kind, degree, fuzzy) in enumerate(mappings)
        ),
    )
    db.executemany(
        "INSERT OR IGNORE INTO definitions VALUES (?, ?, ?)",
        (
            (number, subject, url)
            for subject, document in definitions
            if (url := document_url(document)) and url != document_url(subject)
        ),
    )
    db.executemany("INSERT OR IGNORE INTO prefixes VALUES (?, ?, ?)", ((number, *pair) for pair in prefixes))


def drop_vocabulary(db: sqlite3.Connection, authority: Authority, address: str) -> None:
    db.execute(
        "DELETE FROM vocabularies WHERE address = ? AND authority = ? AND copy IS NULL", (address, authority)
    )


def sources(db: sqlite3.Connection) -> list[Source]:
    """Every vocabulary that the user gave, and every other that says something. The user's come first."""
    rows = db.execute(
        "SELECT authority, address, (SELECT count(*) FROM labels WHERE vocabulary = id AND rank < ?),"
        " (SELECT count(*) FROM mappings WHERE vocabulary = id) FROM vocabularies ORDER BY address",
        (LAST_PART,),
    )
    found = [Source(Authority(authority), *rest) for authority, *rest in rows]
    kept = [s for s in found if s.labels or s.mappings or s.authority in (Authority.ADDED, Authority.LEARNED)]
    return sorted(kept, key=lambda source: list(Authority).index(source.authority))


def statements_at(
    db: sqlite3.Connection,
    end: str,
    subjects: Collection[str],
    others: Collection[str] | None,
    condition: str,
) -> Iterator[tuple[int, Statement]]:
    """The mappings whose `end` is in `subjects`, and other end in `others`, each with its vocabulary."""
    far = "target" if end == "source" else "source"
    rows = db.execute(
        "SELECT id, source, target, relation, degree, fuzzy, authority, origin, for_source, for_target"
        f" FROM mappings CROSS JOIN vocabularies ON id = vocabulary WHERE {end} {AMONG} AND {condition}"
        + ("" if others is None else f" AND +{far} {AMONG}"),
        [listed(terms) for terms in (subjects, others) if terms is not None],
    )
    for number, source, target, relation, degree, fuzzy, authority, *rest in rows:
        mapping = Mapping(source, target, Relation(relation), degree, bool(fuzzy))
        yield number, Statement(mapping, Authority(authority), *rest)


def count_mappings(db: sqlite3.Connection, subjects: Collection[str]) -> int:
    """How many mappings start or end at these subjects."""
    counts = (f"(SELECT count(*) FROM mappings WHERE {end} {AMONG})" for end in ("source", "target"))
    return int(db.execute(f"SELECT {' + '.join(counts)}", (listed(subjects),) * 2).fetchone()[0])


def authors_behind(db: sqlite3.Connection, vocabularies: Collection[int]) -> list[tuple[int, int]]:
    """Each of these personal vocabularies, with each copy that holds or claims it."""
    return db.execute(
        f"SELECT id, copy FROM vocabularies WHERE id {AMONG} AND copy IS NOT NULL"
        f" UNION SELECT vocabulary, copy FROM claims WHERE vocabulary {AMONG}",
        (listed(vocabularies),) * 2,
    ).fetchall()


def met_subjects(db: sqlite3.Connection) -> set[str]:
    """Every subject that a recommendation uses, and perhaps some that one used to."""
    return {uri for (uri,) in db.execute("SELECT uri FROM subjects")}
