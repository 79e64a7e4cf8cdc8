"""The limits on a run's visits and time, applied so that they cut off the least relevant URLs."""

import time
from collections import Counter
from math import inf

from foafrec.crawl.frontier import QueueEntry
from foafrec.model.crawl import UrlState
from foafrec.settings import Settings
from foafrec.store.schedule import Unfinished

_RESERVED = 1000  # a budget this small is spent strictly in order


class Budget:
    """`unfinished` says what the runs that this one continues left undone, if a limit stopped them."""

    def __init__(self, settings: Settings, started: float, unfinished: Unfinished | None) -> None:
        self.spent = 0
        self.strangers_until = inf
        """After this time, no stranger's URL is started."""
        self._settings, self._started, self._unfinished = settings, started, unfinished
        self._repeats = 0
        self._spent_in: Counter[tuple[bool, bool, float]] = Counter()
        self._open_in: Counter[tuple[bool, bool, float]] = Counter()

    @property
    def exhausted(self) -> bool:
        return (
            self.spent >= self._settings.max_documents
            or time.time() - self._started > self._settings.max_crawl_seconds
        )

    def is_repeat(self, entry: QueueEntry, state: UrlState) -> bool:
        """Whether one of the runs that this one continues has visited the URL."""
        if self._unfinished is None or (self._unfinished.strangers_only and not entry.stranger):
            return False
        return state.visited >= self._unfinished.since

    def can_wait(self, entry: QueueEntry, state: UrlState) -> bool:
        """Whether a refresh should yield to what earlier runs left. Up to half the budget need not."""
        settings = self._settings
        return self.is_repeat(entry, state) and (
            entry.stranger
            or self._started - state.visited < settings.refresh_seconds
            or self._repeats >= settings.max_documents // 2
        )

    def allows(self, entry: QueueEntry, capacity: int) -> bool:
        """Whether it may start while more relevant visits, which may lead to many more, are under way.

        Up to half the budget may, so that a slow host holds nobody up and a fast link farm starves nobody.
        Strangers may take half of the `capacity` for visits at once.
        """
        best = min(self._open_in, default=entry.band)
        if entry.band <= best:
            return True
        strangers = sum(count for (_, stranger, _), count in self._open_in.items() if stranger)
        if entry.stranger and not best[1] and strangers >= capacity // 2:
            return False
        ahead = sum(count for band, count in self._spent_in.items() if band > best)
        return ahead < (self._settings.max_documents - _RESERVED) // 2

    def spend(self, entry: QueueEntry, state: UrlState) -> None:
        self.spent += 1
        self._repeats += self.is_repeat(entry, state)
        self._spent_in[entry.band] += 1
        self._open_in[entry.band] += 1

    def close(self, entry: QueueEntry) -> None:
        """Note that its visit is over, and its links are in the frontier."""
        self._open_in[entry.band] -= 1
        if not self._open_in[entry.band]:
            del self._open_in[entry.band]
