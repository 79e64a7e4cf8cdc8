"""The status of every document, as the `status` command shows it."""

from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import unquote

from foafrec.model.documents import Problem, Verdict
from foafrec.store import Store
from foafrec.store.schedule import unfinished
from foafrec.store.status import DocumentStatus, all_statuses
from foafrec.store.urls import problems, redirects, unreached


class Status(NamedTuple):
    documents: list[DocumentStatus]
    problems: list[tuple[str, Problem]]
    """What was dropped from documents and vocabularies that were otherwise read."""
    redirects: list[tuple[str, str]]
    unreached: frozenset[str]
    """The URLs that no seed leads to any more."""
    unfinished: bool
    """Whether a limit stopped the last crawl."""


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
