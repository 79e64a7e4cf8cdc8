"""What became of each document."""

from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import unquote

from foafrec.model.documents import Problem, Verdict
from foafrec.store import Store
from foafrec.store.addresses import Standing, problems, redirects, standings, unreached
from foafrec.store.schedule import unfinished_since


class Status(NamedTuple):
    documents: list[Standing]
    problems: list[tuple[str, Problem]]
    """What was dropped from documents and vocabularies that were otherwise read."""
    redirects: list[tuple[str, str]]
    unreached: frozenset[str]
    """The addresses that no seed leads to any more."""
    unfinished: bool
    """Whether a limit stopped the last crawl."""


def status(
    store: Store, *, verdicts: Collection[Verdict] = (), containing: str = "", accepted: Collection[str] = ()
) -> Status:
    """Every document, or those with one of `verdicts` and with `containing` in their address.

    `accepted` lists the addresses whose waiting key counts for the user: see `foafrec.ask.accepted_changes`.
    """

    def matches(url: str) -> bool:
        return containing in url or containing in unquote(url)

    with store.transaction(write=False):
        documents = [
            each
            for each in standings(store, accepted)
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
            unfinished_since(store) is not None,
        )
