"""The subjects that a store knows, and what feeds each."""

from collections.abc import Collection
from typing import NamedTuple

from foafrec.model.subjects import PERSONAL, Label, Route, Subject
from foafrec.store import Store
from foafrec.store.labels import stored_labels
from foafrec.store.subjects import list_sources as list_sources
from foafrec.store.usage import subject_counts, subjects_by_copy
from foafrec.subjects.folders import folder_usage
from foafrec.subjects.labels import labels_of
from foafrec.subjects.naming import find_subject
from foafrec.subjects.related import label_matches, relevance
from foafrec.subjects.search import search_labels


class SubjectUsage(NamedTuple):
    """A subject, and how much is said in it by anyone, trusted or not."""

    uri: str
    label: str
    recommendations: int = 0
    authors: int = 0
    matched: str = ""
    """The label that a search found."""


class RelatedSubject(NamedTuple):
    entry: SubjectUsage
    route: Route
    only_for: tuple[str, ...] = ()
    """If the route rests on authors' own mappings: the documents whose opinions it moves."""


class SubjectProfile(NamedTuple):
    subject: Subject
    entry: SubjectUsage
    labels: list[Label]
    feeds: list[RelatedSubject]
    """Those with recommendations first, and then the closest."""
    names: dict[str, str]
    """The label of every subject along the routes."""


def list_subjects(store: Store, search: str = "") -> list[SubjectUsage]:
    """The subjects in use, the busiest first; or all that have `search` in a label, in any language."""
    with store.transaction(write=False):
        same_as = label_matches(store)
        counts = folder_usage(store) | subject_counts(store, same_as)
        found = search_labels(store, search) if search.strip() else dict.fromkeys(counts, "")
        matches = {same_as.get(uri, uri): label for uri, label in found.items()}
        labels = labels_of(store, matches)
    entries = [
        SubjectUsage(uri, labels[uri], *counts.get(uri, (0, 0)), match) for uri, match in matches.items()
    ]
    return sorted(entries, key=lambda e: (-e.authors, -e.recommendations, len(e.matched), e.label, e.uri))


def describe_subject(store: Store, text: str) -> SubjectProfile:
    """A subject's labels, and the subjects whose opinions count in it."""
    with store.transaction(write=False):
        subject = find_subject(store, text)
        shared, own = relevance(store, subject.uri, unused=True)
        documents: dict[tuple[str, Route], list[str]] = {}
        for copy, url, uri in subjects_by_copy(store, own):
            if uri in own[copy]:
                documents.setdefault((uri, own[copy][uri]), []).append(url)
        routes: dict[tuple[str, Route], Collection[str]] = {**dict.fromkeys(shared.items(), ()), **documents}
        names = labels_of(store, {subject.uri, *(step.source for _, route in routes for step in route.steps)})
        counts = folder_usage(store) | subject_counts(store, {})
        given = stored_labels(store, [subject.uri])

    def entry(uri: str) -> SubjectUsage:
        return SubjectUsage(uri, names[uri], *counts.get(uri, (0, 0)))

    feeds = [
        RelatedSubject(entry(uri), route, tuple(urls)) for (uri, route), urls in routes.items() if route.steps
    ]
    feeds.sort(key=lambda feed: (not feed.entry.recommendations, -feed.route.proportion, feed.entry))
    labels = {Label(n.subject, n.text, n.language, not n.rank) for n in given if n.authority not in PERSONAL}
    ordered = sorted(labels, key=lambda label: (not label.preferred, label.language, label.text))
    return SubjectProfile(subject, entry(subject.uri), ordered, feeds, names)
