"""Reading opinions from the store."""

import json
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, repeat
from struct import iter_unpack
from typing import Any

from foafrec.logic import Opinion
from foafrec.model.facts import ROW, NamedOpinion, OpinionBatch, StoredOpinion
from foafrec.store.database import AMONG, Store, listed

_OPINION = (
    "copy, position, uri, person, about, belief, disbelief, uncertainty, base_rate, date, makers, referral"
)
_OPINIONS = "recommendations CROSS JOIN subjects ON subjects.id = subject"


def _stored(row: Sequence[Any]) -> StoredOpinion:
    copy, position, subject, person, about, *numbers, date, makers, referral = row
    opinion = Opinion.clamped(*numbers)
    return StoredOpinion(
        copy, position, subject, person, about, opinion, date, makers and json.loads(makers), bool(referral)
    )


def _in_subjects(subjects: Collection[str] | None) -> tuple[str, list[str]]:
    """A condition, and its parameters."""
    if subjects is None:
        return "1", []
    return f"+subject IN (SELECT id FROM subjects WHERE uri {AMONG})", [listed(subjects)]


def opinions_of_people(
    store: Store, subjects: Collection[str] | None, documents: Collection[int]
) -> dict[int, Sequence[OpinionBatch]]:
    condition, values = _in_subjects(subjects)
    rows = store.db.execute(
        "SELECT copy, uri, packed FROM json_each(?) CROSS JOIN batches ON copy = value"
        f" CROSS JOIN subjects ON subjects.id = subject WHERE {condition}",
        (listed(documents), *values),
    ).fetchall()
    # Unpacked all at once, so that no Python code runs for each opinion.
    everything = b"".join([packed for _, _, packed in rows])
    people = list(chain.from_iterable(iter_unpack("<8xq40x", everything)))
    opinions = list(map(tuple.__new__, repeat(Opinion), iter_unpack("<16x4d8x", everything)))
    batches: dict[int, Any] = {}
    start = 0
    for copy, subject, packed in rows:
        end = start + len(packed) // ROW.size
        batch = tuple.__new__(OpinionBatch, (copy, subject, people[start:end], opinions[start:end], packed))
        batches.setdefault(copy, []).append(batch)
        start = end
    return batches


def other_opinions(
    store: Store, subjects: Collection[str] | None, documents: Collection[int]
) -> dict[int, Sequence[StoredOpinion]]:
    condition, values = _in_subjects(subjects)
    ratings: dict[int, Any] = {}
    for row in store.db.execute(
        f"SELECT {_OPINION} FROM {_OPINIONS} WHERE (copy, position) IN (SELECT copy, position"
        f" FROM recommendations WHERE (about IS NOT NULL OR referral) AND copy {AMONG}) AND {condition}",
        (listed(documents), *values),
    ):
        ratings.setdefault(row[0], []).append(_stored(row))
    return ratings


def has_opinions(store: Store, subjects: Collection[str] | None, documents: Collection[int]) -> bool:
    condition, values = _in_subjects(subjects)
    query = f"SELECT 1 FROM recommendations WHERE copy {AMONG} AND {condition} LIMIT 1"
    return bool(store.db.execute(query, (listed(documents), *values)).fetchall())


def named_at(store: Store, urls: Collection[str]) -> dict[str, Mapping[str, Sequence[NamedOpinion]]]:
    db = store.db
    named: dict[str, Any] = {}
    for url, iri, *row in db.execute(
        f"SELECT url, iri, {_OPINION} FROM copies CROSS JOIN {_OPINIONS} WHERE url {AMONG}"
        " AND copy = copies.id AND about IS NULL AND +iri IN (SELECT about FROM first_ratings)",
        (listed(urls),),
    ).fetchall():
        former = dict(db.execute("SELECT person, until FROM former_experts WHERE iri = ?", (iri,)))
        raters = dict(db.execute("SELECT signer, signed_at FROM first_ratings WHERE about = ?", (iri,)))
        named.setdefault(url, {}).setdefault(iri, []).append(NamedOpinion(_stored(row), former, raters))
    return named


def opinions_about(store: Store, people: Collection[int], thing: str) -> list[StoredOpinion]:
    select = f"SELECT {_OPINION} FROM {_OPINIONS} WHERE"
    rows = store.db.execute(
        f"{select} about = ? UNION ALL {select} about IS NULL AND person {AMONG} UNION ALL {select}"
        " (copy, position) IN (SELECT copy, position FROM recommendations, json_each(makers) AS maker"
        f" WHERE makers IS NOT NULL AND maker.value {AMONG})",
        (thing, listed(people), listed(people)),
    )
    return list(map(_stored, rows))


def comment_on(store: Store, stored: StoredOpinion) -> str:
    row = store.db.execute(
        "SELECT comment FROM recommendations WHERE copy = ? AND position = ?", stored[:2]
    ).fetchone()
    return (row and row[0]) or ""


def subjects_used(store: Store, documents: Collection[int]) -> list[tuple[str, int]]:
    """The subjects of the opinions in these documents, with their counts, the commonest first."""
    return store.db.execute(
        f"SELECT uri, count(*) FROM {_OPINIONS} WHERE copy {AMONG} GROUP BY uri ORDER BY 2 DESC, uri",
        (listed(documents),),
    ).fetchall()


def things_rated(store: Store) -> set[str]:
    rows = store.db.execute("SELECT DISTINCT about FROM recommendations WHERE about IS NOT NULL")
    return {about for (about,) in rows}
