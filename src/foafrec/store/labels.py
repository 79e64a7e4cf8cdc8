"""Reading the labels and prefixes that vocabularies give."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from foafrec.model.subjects import Authority
from foafrec.store.database import AMONG, Store, listed
from foafrec.store.subjects import LAST_PART, blocked_vocabularies


class StoredLabel(NamedTuple):
    """A stored label, and who gave it."""

    subject: str
    text: str
    language: str
    rank: int
    authority: Authority
    vocabulary: int


def stored_labels(store: Store, subjects: Collection[str]) -> list[StoredLabel]:
    """Without those that are only the last part of a URI."""
    return _select(store, f"subject {AMONG} AND rank < {LAST_PART}", listed(subjects))


def labels_with_keys(store: Store, keys: Iterable[str]) -> list[StoredLabel]:
    return _select(store, f"key {AMONG}", listed(keys))


def labels_starting(store: Store, key: str, most: int) -> list[StoredLabel]:
    return _select(store, "key BETWEEN ? AND ? LIMIT ?", key, key + "\U0010ffff", most)


def _select(store: Store, condition: str, *values: str | int) -> list[StoredLabel]:
    rows = store.db.execute(
        "SELECT subject, text, language, rank, authority, vocabulary"
        f" FROM labels CROSS JOIN vocabularies ON id = vocabulary WHERE id NOT {AMONG} AND {condition}",
        (blocked_vocabularies(store), *values),
    )
    return [StoredLabel._make((*row[:4], Authority(row[4]), row[5])) for row in rows]


def labels_containing(store: Store, key: str, or_length_within: int = -1) -> list[tuple[str, str, str]]:
    """The key, subject and text of each label that holds `key` or is about as long, the preferred last."""
    return store.db.execute(
        "SELECT key, subject, text FROM labels WHERE (instr(key, ?) OR abs(length(key) - ?) <= ?)"
        f" AND vocabulary NOT {AMONG} ORDER BY rank DESC",
        (key, len(key), or_length_within, blocked_vocabularies(store)),
    ).fetchall()


def labelled_subjects_ending(store: Store, text: str) -> set[str]:
    """The labelled subjects whose URIs end in `text`, in either case."""
    rows = store.db.execute(
        "SELECT DISTINCT subject FROM labels WHERE lower(substr(subject, -length(:text))) = lower(:text)",
        {"text": text},
    )
    return {uri for (uri,) in rows}


def namespaces_of(store: Store, prefix: str) -> list[tuple[str, Authority]]:
    """What a CURIE's prefix stands for, and who says so."""
    rows = store.db.execute(
        "SELECT namespace, authority FROM prefixes JOIN vocabularies ON id = vocabulary"
        f" WHERE prefix = ? AND id NOT {AMONG}",
        (prefix, blocked_vocabularies(store)),
    )
    return [(namespace, Authority(authority)) for namespace, authority in rows]


def is_mentioned(store: Store, uri: str) -> bool:
    """Whether any recommendation, label or mapping has this subject."""
    rows = store.db.execute(
        "SELECT 1 FROM subjects WHERE uri = :uri UNION ALL SELECT 1 FROM labels WHERE subject = :uri"
        " UNION ALL SELECT 1 FROM mappings WHERE source = :uri OR target = :uri LIMIT 1",
        {"uri": uri},
    )
    return bool(rows.fetchall())
