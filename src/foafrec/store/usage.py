"""What stored copies say: which subjects they use, and whom they recommend."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from foafrec.model.people import Mention
from foafrec.store.copies import load_mention
from foafrec.store.database import AMONG, Store, listed
from foafrec.store.facts import published_copies
from foafrec.store.schedule import seeds
from foafrec.store.signatures import LAPSED


def known_subjects(store: Store) -> set[str]:
    """Every subject that a recommendation uses, and perhaps some that one used to. It is quick."""
    return {uri for (uri,) in store.db.execute("SELECT uri FROM subjects")}


def subjects_in(store: Store, copies: Collection[int] | None = None) -> set[str]:
    """The subjects of the recommendations in these copies, or in any."""
    select = "SELECT uri FROM subjects WHERE id IN (SELECT subject FROM recommendations"
    if copies is None:
        return {uri for (uri,) in store.db.execute(f"{select})")}
    return {uri for (uri,) in store.db.execute(f"{select} WHERE copy {AMONG})", (listed(copies),))}


def subjects_by_copy(store: Store, copies: Collection[int]) -> list[tuple[int, str, str]]:
    """The ID and URL of each of these copies, with each subject that it uses."""
    return store.db.execute(
        "SELECT DISTINCT copies.id, url, uri FROM copies JOIN recommendations ON copy = copies.id"
        f" JOIN subjects ON subjects.id = subject WHERE copies.id {AMONG} ORDER BY url",
        (listed(copies),),
    ).fetchall()


def subject_counts(store: Store, same_as: Mapping[str, str]) -> dict[str, tuple[int, int]]:
    """How many recommendations and authors each subject has. Those in `same_as` count under its values."""
    rows = store.db.execute(
        "SELECT uri, signer, said"
        " FROM (SELECT copy, subject, count(*) AS said FROM recommendations WHERE NOT referral"
        " GROUP BY copy, subject)"
        " JOIN copies ON copies.id = copy JOIN subjects ON subjects.id = subject"
        f" WHERE NOT waiting AND copies.id NOT IN {LAPSED}"
        " AND copies.id NOT IN (SELECT value FROM json_each(:uploads))",
        {"now": time.time(), "uploads": listed(published_copies(store))},
    )
    recommendations: Counter[str] = Counter()
    authors = defaultdict(set)
    for uri, signer, said in rows:
        subject = same_as.get(uri, uri)
        recommendations[subject] += said
        authors[subject].add(signer)
    return {uri: (count, len(authors[uri])) for uri, count in recommendations.items()}


def own_copies(store: Store) -> set[int]:
    """The user's seeds, tables and private opinions."""
    local = store.db.execute("SELECT id FROM copies WHERE url = 'private:' OR url GLOB 'table:*'")
    return {copy for (copy,) in local} | copies_at(store, seeds(store))


def copies_recommended(store: Store, copies: Collection[int]) -> set[int]:
    """The copies that these link to from people whom they believe in more than they disbelieve."""
    rows = store.db.execute(
        "SELECT DISTINCT links FROM recommendations CROSS JOIN mentions ON id = person"
        f" WHERE copy {AMONG} AND belief > disbelief AND about IS NULL",
        (listed(copies),),
    )
    return copies_at(store, {url for (links,) in rows for url in links.split()})


def copies_at(store: Store, urls: Collection[str]) -> set[int]:
    """Those at these URLs, and where they redirect to."""
    rows = store.db.execute(
        "WITH RECURSIVE places (url) AS (SELECT value FROM json_each(?)"
        " UNION SELECT target FROM places CROSS JOIN redirects USING (url))"
        " SELECT id FROM places CROSS JOIN copies USING (url) WHERE NOT waiting",
        (listed(urls),),
    )
    return {copy for (copy,) in rows}


def named_expert(store: Store, url: str, iri: str) -> Mention | None:
    """Whom the recommendation called `iri` is about, in the copy that stands at `url`."""
    row = store.db.execute(
        "SELECT person, about FROM copies LEFT JOIN recommendations ON copy = copies.id AND iri = ?"
        " WHERE url = ? ORDER BY waiting, signed_at DESC LIMIT 1",
        (iri, url),
    ).fetchone()
    person, about = row or (None, None)
    return load_mention(store, person) if person and not about else None
