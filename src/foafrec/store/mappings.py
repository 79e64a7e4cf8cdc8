"""Reading the mappings around some subjects. Each comes with the ID of its vocabulary."""

import json
from collections.abc import Collection, Iterable

from foafrec.model.subjects import Authority, Mapping, MappingClaim, Relation
from foafrec.store.database import AMONG, Store, listed
from foafrec.store.subjects import blocked_vocabularies

StoredMappings = set[tuple[int, MappingClaim]]

_GIVEN = "mappings CROSS JOIN vocabularies ON id = vocabulary"
_GIVEN_COLUMNS = "id, source, target, relation, degree, fuzzy, authority, origin, for_source, for_target"
_LEARNED = "vocabularies CROSS JOIN learned ON id = vocabulary AND authority = 'learned' AND copy IS NULL"
_LEARNED_COLUMNS = "id, source, target, 'overlap', share, 0, authority, origin, 1, 1"


def links_at(
    store: Store, subjects: Collection[str], others: Collection[str] | None, *, inward: bool
) -> StoredMappings:
    """The mappings that lead into `subjects`, or out of them, with the other end among `others` if given.

    An overlap leads one way only. Learned ones that are too faint to lead anywhere are left out.
    """
    near, far = ("target", "source") if inward else ("source", "target")
    ends = [listed(terms) for terms in (subjects, others) if terms is not None]
    hidden, least = blocked_vocabularies(store), store.settings.min_overlap

    def select(rows: str, one: str, other: str, condition: str, value: str | float) -> StoredMappings:
        meeting = "" if others is None else f"AND +{other} {AMONG}"
        return _read(store, f"SELECT {rows} WHERE {one} {AMONG} {meeting} AND {condition}", *ends, value)

    given = f"{_GIVEN_COLUMNS} FROM {_GIVEN}"
    return (
        select(given, near, far, f"id NOT {AMONG}", hidden)
        | select(given, far, near, f"relation != 'overlap' AND id NOT {AMONG}", hidden)
        | select(f"{_LEARNED_COLUMNS} FROM {_LEARNED}", near, far, "share >= ?", least)
    )


def count_links(store: Store, subjects: Collection[str], *, inward: bool) -> int:
    """About how many mappings `links_at` would have to read."""
    near = "target" if inward else "source"
    count = store.db.execute(
        f"SELECT (SELECT count(*) FROM mappings WHERE source {AMONG})"
        f" + (SELECT count(*) FROM mappings WHERE target {AMONG})"
        f" + (SELECT count(*) FROM {_LEARNED} WHERE {near} {AMONG} AND share >= ?)",
        (*[listed(subjects)] * 3, store.settings.min_overlap),
    )
    return int(count.fetchone()[0])


def learned_between(store: Store, pairs: Iterable[tuple[str, str]]) -> StoredMappings:
    """What corpora say of these sources and targets, however faint."""
    return _read(
        store,
        f"SELECT {_LEARNED_COLUMNS} FROM {_LEARNED} WHERE (source, target) IN"
        " (SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?))",
        json.dumps(list(pairs)),
    )


def _read(store: Store, query: str, *values: str | float) -> StoredMappings:
    rows = store.db.execute(query, values)
    return {
        (
            number,
            MappingClaim(Mapping(s, t, Relation(relation), degree, bool(fuzzy)), Authority(giver), *rest),
        )
        for number, s, t, relation, degree, fuzzy, giver, *rest in rows
    }


def count_claims(store: Store, subject: str, others: Collection[str]) -> int:
    """How many mappings between `subject` and the others rest on its own vocabulary's word alone."""
    rows = store.db.execute(
        f"SELECT 1 FROM mappings WHERE source = ? AND +target {AMONG} AND NOT for_target"
        f" UNION ALL SELECT 1 FROM mappings WHERE target = ? AND +source {AMONG} AND NOT for_source",
        (subject, listed(others)) * 2,
    )
    return len(rows.fetchall())


def broader_terms(store: Store, terms: Collection[str]) -> list[tuple[str, str, Authority, str]]:
    """Each term with a parent that its own vocabulary gives, and that vocabulary's authority and URL."""
    return store.db.execute(
        f"SELECT source, target, authority, address FROM {_GIVEN}"
        f" WHERE source {AMONG} AND relation = ? AND authority IN (?, ?) AND for_source",
        (listed(terms), Relation.BROADER, Authority.FOUND, Authority.NAMED),
    ).fetchall()
