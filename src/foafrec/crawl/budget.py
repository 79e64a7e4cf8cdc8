"""How a run is spent, so that its limits cut off the least relevant."""

import time
from collections import Counter

from foafrec.crawl.frontier import Turn
from foafrec.settings import Settings
from foafrec.store.addresses import Address

_RESERVED = 1000  # a budget this small is spent strictly in order


class Budget:
    """`unfinished_since` is when the first of the runs began that this one goes on from."""

    def __init__(self, settings: Settings, started: float, unfinished_since: float | None) -> None:
        self.spent = 0
        self._settings, self._started, self._since = settings, started, unfinished_since
        self._repeats = 0
        self._spent_in: Counter[tuple[bool, bool, float]] = Counter()
        self._open_in: Counter[tuple[bool, bool, float]] = Counter()

    @property
    def exhausted(self) -> bool:
        return (
            self.spent >= self._settings.max_documents
            or time.time() - self._started > self._settings.max_crawl_seconds
        )

    def is_repeat(self, address: Address) -> bool:
        """Whether one of the runs that this one goes on from has been there."""
        return self._since is not None and address.visited >= self._since

    def can_wait(self, address: Address) -> bool:
        """Whether a refresh should yield to what earlier runs left. Up to half the budget need not."""
        settings = self._settings
        return self.is_repeat(address) and (
            self._started - address.visited < settings.refresh_seconds
            or self._repeats >= settings.max_documents // 2
        )

    def allows(self, turn: Turn) -> bool:
        """Whether it may start while more relevant visits, which may lead to many more, are under way.

        Up to half the budget may, so that a slow host holds nobody up and a fast link farm starves nobody.
        """
        best = min(self._open_in, default=turn.band)
        if turn.band <= best:
            return True
        ahead = sum(count for band, count in self._spent_in.items() if band > best)
        return ahead < (self._settings.max_documents - _RESERVED) // 2

    def spend(self, turn: Turn, address: Address) -> None:
        self.spent += 1
        self._repeats += self.is_repeat(address)
        self._spent_in[turn.band] += 1
        self._open_in[turn.band] += 1

    def close(self, turn: Turn) -> None:
        """Its visit is over, and its links are in the frontier."""
        self._open_in[turn.band] -= 1
        if not self._open_in[turn.band]:
            del self._open_in[turn.band]
