"""Loading opinions from the store."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, repeat
from struct import iter_unpack
from typing import Any

from foafrec.logic import Opinion
from foafrec.model.facts import ROW, NamedOpinion, OpinionBatch, Statements, StoredOpinion
from foafrec.store.database import AMONG, Store, listed

_IN_SUBJECTS = f"subject {AMONG}"
_STATEMENT = "copy, position, subject, person, about, belief, disbelief, uncertainty, base_rate, date, makers"


def load_statements(store: Store, subjects: Collection[str] | None) -> Statements:
    """The opinions in these subjects, or in all."""
    db = store.db
    uris = dict(db.execute("SELECT id, uri FROM subjects"))
    wanted = [json.dumps([number for number, uri in uris.items() if subjects is None or uri in subjects])]
    ratings = defaultdict(list)
    query = f"SELECT {_STATEMENT} FROM recommendations WHERE about IS NOT NULL AND {_IN_SUBJECTS}"
    for row in db.execute(query, wanted):
        ratings[row[0]].append(_statement(row, uris))
    return Statements(_batches(db, uris, wanted), dict(ratings), _named(db, uris, wanted) if ratings else {})


def _statement(row: Sequence[Any], uris: Mapping[int, str]) -> StoredOpinion:
    copy, position, subject, person, about, *numbers, date, makers = row
    opinion = Opinion.clamped(*numbers)
    return StoredOpinion(
        copy, position, uris[subject], person, about, opinion, date, makers and json.loads(makers)
    )


def _batches(
    db: sqlite3.Connection, uris: Mapping[int, str], wanted: list[str]
) -> dict[int, list[OpinionBatch]]:
    rows = db.execute(f"SELECT copy, subject, packed FROM batches WHERE {_IN_SUBJECTS}", wanted).fetchall()
    # Unpacked all at once, so that no Python code runs for each opinion.
    everything = b"".join([packed for _, _, packed in rows])
    people = list(chain.from_iterable(iter_unpack("<8xq40x", everything)))
    opinions = list(map(tuple.__new__, repeat(Opinion), iter_unpack("<16x4d8x", everything)))
    batches: dict[int, list[OpinionBatch]] = {}
    start = 0
    for copy, subject, packed in rows:
        end = start + len(packed) // ROW.size
        batch = tuple.__new__(
            OpinionBatch, (copy, uris[subject], people[start:end], opinions[start:end], packed)
        )
        batches.setdefault(copy, []).append(batch)
        start = end
    return batches


def _named(
    db: sqlite3.Connection, uris: Mapping[int, str], wanted: list[str]
) -> dict[str, list[NamedOpinion]]:
    named = defaultdict(list)
    for iri, *row in db.execute(
        f"SELECT iri, {_STATEMENT} FROM recommendations"
        f" WHERE about IS NULL AND iri IN (SELECT about FROM first_ratings) AND {_IN_SUBJECTS}",
        wanted,
    ).fetchall():
        former = dict(db.execute("SELECT person, until FROM former_experts WHERE iri = ?", (iri,)))
        raters = dict(db.execute("SELECT signer, signed_at FROM first_ratings WHERE about = ?", (iri,)))
        named[iri].append(NamedOpinion(_statement(row, uris), former, raters))
    return dict(named)


def comment_on(store: Store, statement: StoredOpinion) -> str:
    row = store.db.execute(
        "SELECT comment FROM recommendations WHERE copy = ? AND position = ?", statement[:2]
    ).fetchone()
    return (row and row[0]) or ""


def subjects_used(store: Store, documents: Collection[int]) -> list[tuple[str, int]]:
    """The subjects of the opinions in these documents, with their counts, the commonest first."""
    return store.db.execute(
        "SELECT uri, count(*) FROM recommendations JOIN subjects ON subject = subjects.id"
        f" WHERE copy {AMONG} GROUP BY uri ORDER BY 2 DESC, uri",
        (listed(documents),),
    ).fetchall()


def subjects_about(store: Store, people: Collection[int], thing: str) -> list[str]:
    """The subjects in which anyone has published an opinion of these descriptions, or of this thing."""
    rows = store.db.execute(
        "SELECT uri FROM recommendations JOIN subjects ON subject = subjects.id"
        f" WHERE about = ? OR (about IS NULL AND person {AMONG})"
        " GROUP BY uri ORDER BY count(*) DESC, uri",
        (thing, listed(people)),
    )
    return [uri for (uri,) in rows]


def things_rated(store: Store) -> set[str]:
    rows = store.db.execute("SELECT DISTINCT about FROM recommendations WHERE about IS NOT NULL")
    return {about for (about,) in rows}
