"""What a crawl did."""

from typing import NamedTuple

from foafrec.model.crawl import UrlState
from foafrec.model.documents import Problem, Verdict
from foafrec.store.status import DocumentStatus


class DocumentChange(NamedTuple):
    """A document that has been edited or withdrawn, or whose verdict is not what it was."""

    url: str
    before: Verdict
    verdict: Verdict
    reason: str


class Summary(NamedTuple):
    visited: int
    """How many URLs were asked for."""
    new: int
    unchanged: int
    not_due: int
    """How many documents the walk passed without asking for them. 0 if nothing was due, and so no walk."""
    changes: tuple[DocumentChange, ...]
    left: int
    """How many URLs a limit left for the next run. More may lie behind them."""
    too_deep: bool
    """Whether `max_depth` cut off any link."""
    verdicts: dict[Verdict, int]
    """Of every document in the store."""
    failed_services: tuple[tuple[str, str], ...]
    """Each of the user's mapping services that failed, with the cause."""
    seconds: float
    troubled_seeds: tuple[DocumentStatus, ...] = ()
    """The seeds that could not be read, or whose signature does not count."""
    dropped_from_seeds: tuple[tuple[str, Problem], ...] = ()
    """What was left out of the seeds that are new or edited."""
    troubled_documents: tuple[DocumentStatus, ...] = ()
    """The documents that rankings depend on, and that have just stopped counting."""
    unanswered: int = 0
    """If no host answered: how many URLs were tried. What is stored for them was left as it was."""
    outage_is_new: bool = False
    """Whether no host answered, though one did in the crawl before."""
    strangers_left: int = 0
    """How many strangers' URLs their share of the time left for the next run."""
    newly_full: tuple[str, ...] = ()
    """The settings whose limits on space have begun to refuse documents in this run."""


class ChangeCounter:
    """Compares each document as the run found it with how the run leaves it."""

    def __init__(self) -> None:
        self._new: set[str] = set()
        self._known: set[str] = set()
        self._changes: dict[str, DocumentChange] = {}
        self._edited: set[str] = set()

    def note(self, before: UrlState, after: UrlState, downloaded: bool, withdrawn: bool = False) -> None:
        url = after.url
        if after.verdict is None or url in self._new:
            return
        if before.verdict is None:
            self._new.add(url)
            return
        self._known.add(url)
        # Without an earlier version to compare with, only a new verdict shows an edit.
        comparable = before.versions or before.verdict is not after.verdict
        if withdrawn or (downloaded and after.versions and comparable):
            self._edited.add(url)
        first = self._changes.pop(url).before if url in self._changes else before.verdict
        if first is not after.verdict or url in self._edited:
            self._changes[url] = DocumentChange(url, first, after.verdict, after.reason)

    def was_read(self, url: str) -> bool:
        return url in self._new or url in self._edited

    def tally(self) -> tuple[int, int, tuple[DocumentChange, ...]]:
        """How many are new, how many are unchanged, and the changes."""
        return len(self._new), len(self._known) - len(self._changes), tuple(sorted(self._changes.values()))
