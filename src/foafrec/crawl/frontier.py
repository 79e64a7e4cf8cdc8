"""The queue of URLs to visit. It is not stored: each run builds it again from the seeds."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable
from math import log2
from typing import NamedTuple

from foafrec.model.crawl import UrlState

_PLAIN_LINK = 4.0  # a plain link is worth a sixteenth of a recommendation
_BAND = 8.0  # URLs within a factor of 256 in relevance are fetched side by side


class Route(NamedTuple):
    """The best value of each field, over all the paths from a seed to a URL."""

    plain: bool
    """Whether it takes a plain link, one that is not in a signed recommendation."""
    cost: float
    """Minus the logarithm of its share. A document halves its own share and splits it among its links."""
    depth: int
    scope: int
    """The network scope that its visit is allowed."""


class QueueEntry(NamedTuple):
    """A URL in the queue. The least entry goes first."""

    deferred: bool
    plain: bool
    cost: float
    url: str

    @property
    def band(self) -> tuple[bool, bool, float]:
        return self.deferred, self.plain, self.cost // _BAND


class Frontier:
    """A queue of URLs, the most relevant first, that skips hosts that are busy.

    A URL is queued again whenever a better path to it is found, so the order of visits never decides
    what is within the limits on depth and network scope.
    """

    def __init__(
        self, *, max_depth: int, capacity: int, per_host: int, host_of: Callable[[str], str]
    ) -> None:
        self.routes: dict[str, Route] = {}
        self.overflow = 0
        """How many URLs were forgotten, for being far beyond what the run can fetch."""
        self._max_depth, self._capacity, self._per_host, self._host_of = (
            max_depth,
            capacity,
            per_host,
            host_of,
        )
        self._too_deep: set[int] = set()  # hashes, since a stranger chooses how long a URL is
        self._size = 0
        self._entries: dict[str, QueueEntry] = {}
        self._taken: set[str] = set()
        self._queue: list[QueueEntry] = []
        self._parked: dict[str, list[QueueEntry]] = {}
        self._busy: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._entries)

    def is_cut_short(self) -> bool:
        """Whether some URL was met only beyond the limit on depth."""
        return bool(self._too_deep) and not self._too_deep <= set(map(hash, self.routes))

    def offer(self, urls: Iterable[str], route: Route) -> None:
        plain, cost, depth, scope = route
        routes = self.routes
        if depth > self._max_depth:
            if len(self._too_deep) < self._capacity:
                self._too_deep.update(hash(url) for url in urls if url not in routes)
            return
        for url in urls:
            known = routes.get(url)
            if known is None:
                routes[url] = route
            elif (
                plain < known.plain
                or depth < known.depth
                or scope > known.scope
                or (cost < known.cost and plain == known.plain and url in self._entries)
            ):
                rank = min(route[:2], known[:2])
                routes[url] = Route(*rank, min(depth, known.depth), max(scope, known.scope))
            else:
                continue
            self.queue(url)
        if self._size > self._capacity * 3 // 2:
            self._trim()

    def follow(self, state: UrlState) -> None:
        """Offer the links of a URL that has left the queue."""
        plain, cost, depth, scope = self.routes[state.url]
        scope = min(scope, state.scope)
        if state.pointers:
            step = state.verdict is not None  # a redirect leads no deeper
            self.offer(state.pointers, Route(plain, cost + log2(len(state.pointers)), depth + step, scope))
        if links := state.recommended:
            self.offer(links, Route(plain, cost + log2(2 * len(links)), depth + 1, scope))
        if links := state.linked:
            self.offer(links, Route(True, cost + log2(2 * len(links)) + _PLAIN_LINK, depth + 1, scope))

    def queue(self, url: str, *, deferred: bool = False) -> None:
        """Put a known URL in the queue. A deferred one comes after all that are not."""
        route = self.routes[url]
        if url not in self._entries:
            self._size += _size(url)
        self._entries[url] = entry = QueueEntry(deferred, route.plain, route.cost, url)
        heapq.heappush(self._queue, entry)

    def peek(self) -> QueueEntry | None:
        """The first entry whose host is free."""
        while self._queue:
            entry = self._queue[0]
            host = self._host_of(entry.url) if self._busy or self._parked else ""
            if host and self._busy[host] >= self._per_host:
                heapq.heappush(self._parked.setdefault(host, []), heapq.heappop(self._queue))
            elif self._entries.get(entry.url) is entry:
                return entry
            else:  # a better entry has replaced it
                heapq.heappop(self._queue)
                self._unpark(host)
        return None

    def take(self) -> None:
        """Remove the entry that `peek` has just given."""
        url = heapq.heappop(self._queue).url
        del self._entries[url]
        self._size -= _size(url)
        self._taken.add(url)
        if self._parked:
            self._unpark(self._host_of(url))

    def acquire(self, url: str) -> None:
        self._busy[self._host_of(url)] += 1

    def release(self, url: str) -> None:
        host = self._host_of(url)
        self._busy[host] -= 1
        if not self._busy[host]:
            del self._busy[host]
        self._unpark(host)

    def _unpark(self, host: str) -> None:
        if parked := self._parked.get(host):
            heapq.heappush(self._queue, heapq.heappop(parked))
            if not parked:
                del self._parked[host]

    def _trim(self) -> None:
        self._queue = sorted(self._entries.values())
        self._parked.clear()
        while self._size > self._capacity:
            url = self._queue.pop().url
            del self._entries[url]
            self._size -= _size(url)
            self.overflow += 1
            if url not in self._taken:
                del self.routes[url]


def _size(url: str) -> int:
    """The memory that a URL takes, counted in ordinary URLs."""
    return 1 + len(url) // 256
