"""The queue of URLs to visit. It is not stored: each run builds it again from the seeds."""

import heapq
from collections import Counter
from collections.abc import Callable, Mapping
from enum import IntEnum
from math import log2
from typing import NamedTuple

from foafrec.model.crawl import UrlState

_PLAIN_LINK = 4.0  # a plain link is worth a sixteenth of a recommendation
_BAND = 8.0  # URLs within a factor of 256 in relevance are fetched side by side


class Tier(IntEnum):
    """How a URL is reached from the seeds."""

    SEED = 0
    TRUSTED = 1
    """By favourable opinions, and links to their authors' own further documents."""
    LINKED = 2
    """By any other link of a seed or a private opinion. It has room and time, but passes on no trust."""
    STRANGER = 3


class CrawlPath(NamedTuple):
    """The best value of each field, over all the paths from a seed to a URL."""

    tier: Tier
    cost: float
    """Minus the logarithm of its share of trust. A document passes on at most half of its own share."""
    depth: int
    scope: int
    """The network scope that its visit is allowed."""
    public_depth: float = 0
    """The depth over the paths that start from no private opinion. Infinite if there is none."""


class QueueEntry(NamedTuple):
    """A URL in the queue. The least entry goes first."""

    deferred: bool
    stranger: bool
    cost: float
    url: str

    @property
    def before_strangers(self) -> bool:
        return not (self.stranger or self.deferred)

    @property
    def band(self) -> tuple[bool, bool, float]:
        return self.deferred, self.stranger, self.cost // _BAND


class Frontier:
    """A queue of URLs, the most relevant first, that skips hosts that are busy.

    A URL is queued again whenever a better path to it is found, so the order of visits never decides
    what is within the limits on depth and network scope.
    """

    def __init__(
        self, *, max_depth: int, capacity: int, per_host: int, host_of: Callable[[str], str]
    ) -> None:
        self.paths: dict[str, CrawlPath] = {}
        self.overflow = 0
        """How many URLs were forgotten, for being far beyond what the run can fetch."""
        self._max_depth, self._capacity, self._per_host, self._host_of = (
            max_depth,
            capacity,
            per_host,
            host_of,
        )
        self._too_deep: set[int] = set()  # hashes, since a stranger chooses how long a URL is
        self._size = self._trusted = 0
        self._entries: dict[str, QueueEntry] = {}
        self._taken: set[str] = set()
        self._queue: list[QueueEntry] = []
        self._parked: dict[str, list[QueueEntry]] = {}
        self._busy: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._entries)

    def is_cut_short(self) -> bool:
        """Whether some URL was met only beyond the limit on depth."""
        return bool(self._too_deep) and not self._too_deep <= set(map(hash, self.paths))

    @property
    def has_trusted(self) -> bool:
        """Whether any URL in the queue comes before those of strangers."""
        return self._trusted > 0

    def offer(
        self, costs: Mapping[str, float], tier: Tier, depth: int, scope: int, public_depth: float = 0
    ) -> None:
        paths = self.paths
        if depth > self._max_depth:
            if len(self._too_deep) < self._capacity:
                self._too_deep.update(hash(url) for url in costs if url not in paths)
            return
        for url, cost in costs.items():
            known = paths.get(url)
            if known is None:
                paths[url] = CrawlPath(tier, cost, depth, scope, public_depth)
            elif (
                tier < known.tier
                or depth < known.depth
                or scope > known.scope
                or public_depth < known.public_depth
                or (cost < known.cost and tier == known.tier and url in self._entries)
            ):
                best = min((tier, cost), (known.tier, known.cost))
                paths[url] = CrawlPath(
                    *best,
                    min(depth, known.depth),
                    max(scope, known.scope),
                    min(public_depth, known.public_depth),
                )
            else:
                continue
            self.queue(url)
        if self._size > self._capacity * 3 // 2:
            self._trim()

    def follow(self, state: UrlState) -> None:
        """Offer the links of a URL that has left the queue."""
        tier, cost, depth, scope, public_depth = self.paths[state.url]
        scope = min(scope, state.scope)
        onwards = (depth + 1, scope, public_depth + 1)
        if state.pointers:
            step = state.verdict is not None  # a redirect leads no deeper
            self.offer(
                dict.fromkeys(state.pointers, cost + log2(len(state.pointers))),
                tier,
                depth + step,
                scope,
                public_depth + step,
            )
        if beliefs := state.recommended:
            base = cost + log2(2 * max(1.0, sum(beliefs.values())))
            costs = {url: base - log2(belief) for url, belief in beliefs.items()}
            self.offer(costs, Tier.TRUSTED if tier <= Tier.TRUSTED else Tier.STRANGER, *onwards)
        if links := state.linked:
            costs = dict.fromkeys(links, cost + log2(2 * len(links)) + _PLAIN_LINK)
            # A seed with no opinions is a list of people.
            of_seed = Tier.LINKED if state.recommendations and state.signer else Tier.TRUSTED
            self.offer(costs, of_seed if tier is Tier.SEED else Tier.STRANGER, *onwards)

    def promote(self, url: str, cost: float) -> bool:
        """Make a URL a trusted one. Returns whether it was not one before."""
        if promoted := self.paths[url].tier > Tier.TRUSTED:
            self.paths[url] = self.paths[url]._replace(tier=Tier.TRUSTED, cost=cost)
        return promoted

    def queue(self, url: str, *, deferred: bool = False) -> None:
        """Put a known URL in the queue. A deferred one comes after all that are not."""
        path = self.paths[url]
        if url in self._entries:
            self._drop(url)
        self._entries[url] = entry = QueueEntry(deferred, path.tier is Tier.STRANGER, path.cost, url)
        self._size += _size(url)
        self._trusted += entry.before_strangers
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
        self._drop(url)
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

    def _drop(self, url: str) -> None:
        self._trusted -= self._entries.pop(url).before_strangers
        self._size -= _size(url)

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
            self._drop(url)
            self.overflow += 1
            if url not in self._taken:
                del self.paths[url]


def _size(url: str) -> int:
    """The memory that a URL takes, counted in ordinary URLs."""
    return 1 + len(url) // 256
