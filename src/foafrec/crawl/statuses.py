"""The status of every document, as the `status` command shows it."""

from collections.abc import Collection
from typing import NamedTuple, TypedDict
from urllib.parse import unquote

from foafrec.dates import timestamp
from foafrec.model.documents import Problem, Verdict
from foafrec.model.json_types import Count, Fingerprint, Timestamp
from foafrec.store import Store
from foafrec.store.schedule import unfinished
from foafrec.store.status import DocumentStatus, all_statuses
from foafrec.store.urls import problems, redirects, unreached


class DocumentJson(TypedDict):
    url: str
    """After redirects."""
    verdict: Verdict
    reason: str
    people: Count
    recommendations: Count
    fingerprint: Fingerprint | None
    """The primary key's fingerprint, if the key was found."""
    visited: Timestamp | None
    due: Timestamp | None
    counts: bool
    """Whether what the URL serves now may be believed."""
    stale_until: Timestamp | None
    stale: bool
    """Whether an earlier copy counts in its place."""
    reached: bool
    """Whether a seed still leads to it."""


class Status(NamedTuple):
    documents: list[DocumentStatus]
    problems: list[tuple[str, Problem]]
    """What was dropped from documents and vocabularies that were otherwise read."""
    redirects: list[tuple[str, str]]
    unreached: frozenset[str]
    """The URLs that no seed leads to any more."""
    unfinished: bool
    """Whether a limit stopped the last crawl."""

    def records(self) -> list[DocumentJson]:
        """The `documents` of `--json`."""
        return [
            {
                "url": each.url,
                "verdict": each.verdict,
                "reason": each.reason,
                "people": each.people,
                "recommendations": each.recommendations,
                "fingerprint": each.fingerprint or None,
                "visited": timestamp(each.visited),
                "due": timestamp(max(each.due, each.visited)),
                "counts": each.counts,
                "stale_until": timestamp(each.stale_until),
                "stale": each.stale_until is not None,
                "reached": each.url not in self.unreached,
            }
            for each in self.documents
        ]


def status(
    store: Store, *, verdicts: Collection[Verdict] = (), containing: str = "", accepted: Collection[str] = ()
) -> Status:
    """Every document, or those with one of `verdicts` and with `containing` in their URL.

    `accepted` lists the URLs whose waiting key counts for the user: see `foafrec.ask.accepted_changes`.
    """

    def matches(url: str) -> bool:
        return containing in url or containing in unquote(url)

    with store.transaction(write=False):
        documents = [
            each
            for each in all_statuses(store, accepted)
            if matches(each.url) and (not verdicts or each.verdict in verdicts)
        ]
        shown = {each.url for each in documents}

        def wanted(url: str) -> bool:
            return url in shown if verdicts else matches(url)

        return Status(
            documents,
            [(url, problem) for url, problem in problems(store) if wanted(url)],
            [(url, target) for url, target in redirects(store) if wanted(url) or wanted(target)],
            frozenset(unreached(store)),
            unfinished(store) is not None,
        )
