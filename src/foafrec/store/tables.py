"""The sources that the user has imported, such as tables of ratings. Each author's part is one copy."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from functools import cache, partial
from typing import NamedTuple

from foafrec.logic import Opinion
from foafrec.model.documents import Content, Copy, Recommendation, SourceKind
from foafrec.model.people import Mention
from foafrec.model.subjects import plain_subject_uri
from foafrec.store.copies import CopyWriter, load_mention
from foafrec.store.database import AMONG, Store, listed

TABLE = SourceKind.TABLE.url("")
"""How the URL of a table's copies starts."""


class StoredTable(NamedTuple):
    name: str
    raters: int
    ratings: int
    imported_at: float


def imported_tables(store: Store) -> list[StoredTable]:
    rows = store.db.execute(
        "SELECT url, count(DISTINCT id), count(*), max(signed_at)"
        " FROM copies JOIN recommendations ON copy = id WHERE kind = ? GROUP BY url",
        (SourceKind.TABLE,),
    )
    return [StoredTable(url.removeprefix(TABLE), *counts) for url, *counts in rows]


def ratings_in(store: Store, name: str) -> Iterator[tuple[Mention, Recommendation]]:
    """Each rating in a table, after its rater."""
    person = cache(partial(load_mention, store))
    for rater, rated, uri, *numbers, date, comment, referral in store.db.execute(
        "SELECT author, person, uri, belief, disbelief, uncertainty, base_rate, date, comment, referral"
        " FROM copies JOIN recommendations ON copy = copies.id JOIN subjects ON subject = subjects.id"
        " WHERE url = ?",
        (TABLE + name,),
    ):
        said = Recommendation(uri, Opinion.clamped(*numbers), person(rated), date=date, comment=comment or "")
        yield person(rater), said._replace(referral=bool(referral))


def only_table_in(store: Store, subjects: Collection[str]) -> str | None:
    """The URL of the table that gives every opinion in these subjects, private ones aside."""
    rows = store.db.execute(
        "SELECT DISTINCT url, kind FROM batches CROSS JOIN copies ON id = copy"
        f" WHERE +subject IN (SELECT id FROM subjects WHERE uri {AMONG}) AND kind != 'private'",
        (listed(subjects),),
    )
    with closing(rows):  # the search stops at the first source that settles it
        url, kind = next(rows, (None, None))
        return url if kind == SourceKind.TABLE and next(rows, None) is None else None


def raters_in_table(store: Store, url: str) -> list[int]:
    """Their mentions."""
    return [x for (x,) in store.db.execute("SELECT author FROM copies WHERE url = ? ORDER BY signer", (url,))]


def people_in_table(store: Store, url: str) -> set[int]:
    """The mentions of its raters and of those whom they rate."""
    rated = store.db.execute("SELECT DISTINCT value FROM copies, json_each(people) WHERE url = ?", (url,))
    return {x for (x,) in rated}.union(raters_in_table(store, url))


def replace_source(store: Store, kind: SourceKind, name: str, parts: Iterable[tuple[str, Content]]) -> bool:
    """Store what each author says, in place of the source of that name. Returns whether there was one."""
    url, now = kind.url(name), time.time()
    with store.transaction():
        replaced = store.db.execute("DELETE FROM copies WHERE url = ?", (url,)).rowcount > 0
        store.db.execute("DELETE FROM tables_without_subject WHERE url = ?", (url,))
        CopyWriter(store).save_all(Copy(url, author, now, content, kind=kind) for author, content in parts)
    return replaced


def note_table_without_subject(store: Store, name: str) -> None:
    store.db.execute("INSERT INTO tables_without_subject VALUES (?)", (TABLE + name,))


def is_named_after_table(store: Store, subject: str) -> bool:
    """Whether this subject's label is only a table's file name, which a public page should not give away."""
    urls = store.db.execute("SELECT url FROM tables_without_subject").fetchall()
    named = [url for (url,) in urls if plain_subject_uri(url.removeprefix(TABLE)) == subject]
    others = (
        "SELECT 1 FROM recommendations JOIN copies ON copy = copies.id JOIN subjects ON subject = subjects.id"
        f" WHERE uri = ? AND NOT url {AMONG}"
    )
    return bool(named) and not store.db.execute(others, (subject, listed(named))).fetchone()
