"""Which address comes next. Nothing here is stored: each run finds its way again from the seeds."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable
from math import log2
from typing import NamedTuple

from foafrec.store.addresses import Address

_PLAIN_LINK = 4.0  # a plain link is worth a sixteenth of a recommendation
_BAND = 8.0  # addresses within a factor of 256 in relevance are fetched side by side


class Trail(NamedTuple):
    """The best that can be said for an address, over all the ways to it from a seed."""

    stray: bool
    """False if signed recommendations lead all the way."""
    cost: float
    """Minus the logarithm of its share. A document halves its own share and splits it among its links."""
    depth: int
    reach: int


class Turn(NamedTuple):
    """A place in the queue. The least goes first."""

    late: bool
    stray: bool
    cost: float
    url: str

    @property
    def band(self) -> tuple[bool, bool, float]:
        return self.late, self.stray, self.cost // _BAND


class Frontier:
    """A queue of addresses, the most relevant first, that passes over hosts that are busy.

    An address comes up again whenever a better way to it is found, so the order of visits never decides
    what is within depth or reach.
    """

    def __init__(self, *, max_depth: int, room: int, per_host: int, host_of: Callable[[str], str]) -> None:
        self.trails: dict[str, Trail] = {}
        self.overflow = 0
        """How many addresses were forgotten, for lying far beyond what the run can fetch."""
        self._max_depth, self._room, self._per_host, self._host_of = max_depth, room, per_host, host_of
        self._too_deep: set[int] = set()  # hashes, since a stranger chooses how long an address is
        self._bulk = 0
        self._turns: dict[str, Turn] = {}
        self._taken: set[str] = set()
        self._queue: list[Turn] = []
        self._parked: dict[str, list[Turn]] = {}
        self._busy: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._turns)

    def is_cut_short(self) -> bool:
        """Whether some address was met only beyond the limit on depth."""
        return bool(self._too_deep) and not self._too_deep <= set(map(hash, self.trails))

    def offer(self, urls: Iterable[str], trail: Trail) -> None:
        stray, cost, depth, reach = trail
        trails = self.trails
        if depth > self._max_depth:
            if len(self._too_deep) < self._room:
                self._too_deep.update(hash(url) for url in urls if url not in trails)
            return
        for url in urls:
            known = trails.get(url)
            if known is None:
                trails[url] = trail
            elif (
                stray < known.stray
                or depth < known.depth
                or reach > known.reach
                or (cost < known.cost and stray == known.stray and url in self._turns)
            ):
                rank = min(trail[:2], known[:2])
                trails[url] = Trail(*rank, min(depth, known.depth), max(reach, known.reach))
            else:
                continue
            self.queue(url)
        if self._bulk > self._room * 3 // 2:
            self._trim()

    def follow(self, address: Address) -> None:
        """Offer the links of an address that has come up."""
        stray, cost, depth, reach = self.trails[address.url]
        reach = min(reach, address.reach)
        if address.pointers:
            step = address.verdict is not None  # a redirect leads no deeper
            self.offer(
                address.pointers, Trail(stray, cost + log2(len(address.pointers)), depth + step, reach)
            )
        if links := address.recommended:
            self.offer(links, Trail(stray, cost + log2(2 * len(links)), depth + 1, reach))
        if links := address.linked:
            self.offer(links, Trail(True, cost + log2(2 * len(links)) + _PLAIN_LINK, depth + 1, reach))

    def queue(self, url: str, *, late: bool = False) -> None:
        """Put a known address in the queue. A late one comes after all that are not."""
        trail = self.trails[url]
        if url not in self._turns:
            self._bulk += _bulk(url)
        self._turns[url] = turn = Turn(late, trail.stray, trail.cost, url)
        heapq.heappush(self._queue, turn)

    def peek(self) -> Turn | None:
        """The first turn whose host is free."""
        while self._queue:
            turn = self._queue[0]
            host = self._host_of(turn.url) if self._busy or self._parked else ""
            if host and self._busy[host] >= self._per_host:
                heapq.heappush(self._parked.setdefault(host, []), heapq.heappop(self._queue))
            elif self._turns.get(turn.url) is turn:
                return turn
            else:  # a better turn has taken its place
                heapq.heappop(self._queue)
                self._unpark(host)
        return None

    def take(self) -> None:
        """Remove the turn that `peek` has just given."""
        url = heapq.heappop(self._queue).url
        del self._turns[url]
        self._bulk -= _bulk(url)
        self._taken.add(url)
        if self._parked:
            self._unpark(self._host_of(url))

    def occupy(self, url: str) -> None:
        self._busy[self._host_of(url)] += 1

    def vacate(self, url: str) -> None:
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
        self._queue = sorted(self._turns.values())
        self._parked.clear()
        while self._bulk > self._room:
            url = self._queue.pop().url
            del self._turns[url]
            self._bulk -= _bulk(url)
            self.overflow += 1
            if url not in self._taken:
                del self.trails[url]


def _bulk(url: str) -> int:
    """How many ordinary addresses would take as much memory."""
    return 1 + len(url) // 256
