"""The subjects that a store knows, and what feeds each."""

from collections.abc import Collection
from typing import NamedTuple

from foafrec.model.subjects import PERSONAL, Label, Route, Subject
from foafrec.store import Store
from foafrec.store.subjects import AMONG, LAST_PART, listed
from foafrec.subjects.labels import labels_of, names_where
from foafrec.subjects.naming import find_subject
from foafrec.subjects.routes import relevance
from foafrec.subjects.search import search_labels


class Entry(NamedTuple):
    """A subject, and how much is said in it by anyone, trusted or not."""

    uri: str
    label: str
    recommendations: int = 0
    authors: int = 0
    matched: str = ""
    """The label that a search found."""


class Feed(NamedTuple):
    entry: Entry
    route: Route
    only_for: tuple[str, ...] = ()
    """If the route rests on authors' own mappings: the documents whose opinions it moves."""


class Profile(NamedTuple):
    subject: Subject
    entry: Entry
    labels: list[Label]
    feeds: list[Feed]
    """Those with recommendations first, and then the closest."""
    names: dict[str, str]
    """The label of every subject along the routes."""


def list_subjects(store: Store, search: str = "") -> list[Entry]:
    """The subjects in use, the busiest first; or all that have `search` in a label, in any language."""
    with store.transaction(write=False):
        counts = _counts(store)
        matches = search_labels(store.db, search) if search.strip() else dict.fromkeys(counts, "")
        labels = labels_of(store, matches)
    entries = [Entry(uri, labels[uri], *counts.get(uri, (0, 0)), match) for uri, match in matches.items()]
    return sorted(entries, key=lambda e: (-e.authors, -e.recommendations, len(e.matched), e.label, e.uri))


def describe_subject(store: Store, text: str) -> Profile:
    """A subject's labels, and the subjects whose opinions count in it."""
    with store.transaction(write=False) as db:
        subject = find_subject(store, text)
        shared, own = relevance(store, subject.uri, unused=True)
        documents: dict[tuple[str, Route], list[str]] = {}
        rows = db.execute(
            "SELECT DISTINCT copies.id, url, uri FROM copies JOIN recommendations ON copy = copies.id"
            f" JOIN subjects ON subjects.id = subject WHERE copies.id {AMONG} ORDER BY url",
            (listed(own),),
        )
        for copy, url, uri in rows:
            if uri in own[copy]:
                documents.setdefault((uri, own[copy][uri]), []).append(url)
        routes: dict[tuple[str, Route], Collection[str]] = {**dict.fromkeys(shared.items(), ()), **documents}
        names = labels_of(store, {subject.uri, *(step.source for _, route in routes for step in route.steps)})
        counts = _counts(store)
        given = names_where(db, f"subject = ? AND rank < {LAST_PART}", subject.uri)

    def entry(uri: str) -> Entry:
        return Entry(uri, names[uri], *counts.get(uri, (0, 0)))

    feeds = [Feed(entry(uri), route, tuple(urls)) for (uri, route), urls in routes.items() if route.steps]
    feeds.sort(key=lambda feed: (not feed.entry.recommendations, -feed.route.proportion, feed.entry))
    labels = {Label(n.subject, n.text, n.language, not n.rank) for n in given if n.authority not in PERSONAL}
    ordered = sorted(labels, key=lambda label: (not label.preferred, label.language, label.text))
    return Profile(subject, entry(subject.uri), ordered, feeds, names)


def _counts(store: Store) -> dict[str, tuple[int, int]]:
    rows = store.db.execute(
        "SELECT uri, sum(said), count(DISTINCT signer)"
        " FROM (SELECT copy, subject, count(*) AS said FROM recommendations GROUP BY copy, subject)"
        " JOIN copies ON copies.id = copy JOIN subjects ON subjects.id = subject"
        " WHERE NOT waiting GROUP BY uri"
    )
    return {uri: (recommendations, authors) for uri, recommendations, authors in rows}
