"""One run: walk the links from the seeds, visit what is due, and store the results in batches."""

import asyncio
import time
from collections.abc import Callable, Iterable
from math import inf

from foafrec.crawl.budget import Budget
from foafrec.crawl.frontier import Frontier, Trail, Turn
from foafrec.crawl.recorder import Recorder
from foafrec.crawl.visit import Visit, VisitPlan
from foafrec.crawl.workers.pool import Crew
from foafrec.model.documents import Verdict
from foafrec.model.hosts import host_of, is_on_host
from foafrec.store import Store
from foafrec.store.addresses import Address, count_addresses, load_address
from foafrec.store.decisions import blocked_hosts
from foafrec.store.signatures import last_good
from foafrec.web import NetworkScope

Progress = Callable[[int, int], None]
"""Called with how many addresses have been visited, and how many more are in sight."""

_BATCH = 128
_BATCH_SECONDS = 0.05  # while the crew may run out of work without the links in it
_UNHURRIED_BATCH_SECONDS = 0.5
_LEAST_ROOM = 10_000
_MOST_COUNTED = 1000


def frontier_from(seeds: Iterable[str], store: Store) -> Frontier:
    settings = store.settings
    frontier = Frontier(
        max_depth=settings.max_depth,
        room=max(settings.max_documents, _LEAST_ROOM) + count_addresses(store),
        per_host=2 * settings.requests_per_host,  # so that the next request is ready when one ends
        host_of=host_of,
    )
    frontier.offer(seeds, Trail(False, 0.0, 0, NetworkScope.FILES))
    return frontier


class Run:
    """All that it needs to go on is in the store after each batch, so it may be killed at any moment."""

    def __init__(
        self, store: Store, frontier: Frontier, budget: Budget, recorder: Recorder, started: float
    ) -> None:
        self.left: set[str] = set()
        """The addresses that the budget did not stretch to."""
        self.not_due: set[str] = set()
        self.next_due = inf
        """When the first of the addresses that it passed is due."""
        self._store, self._frontier, self._budget, self._recorder = store, frontier, budget, recorder
        self._started = started
        self._blocked = blocked_hosts(store)
        self._open: dict[str, Turn] = {}
        self._under_way: dict[asyncio.Task[Visit], str] = {}
        self._ended: list[asyncio.Task[Visit]] = []
        self._stirred = asyncio.Event()
        self._out_of_reach: set[str] = set()
        self._last_resort: set[str] = set()

    async def walk(self, crew: Crew, progress: Progress | None) -> None:
        try:
            while self._start_visits(crew) or self._try_last_resorts(crew):
                await self._gather(crew)
                self._store_batch()
                if progress:
                    progress(self._budget.spent - len(self._open), len(self._open) + len(self._frontier))
        finally:
            for task in self._under_way:
                task.cancel()
            await asyncio.gather(*self._under_way, *self._ended, return_exceptions=True)

    async def _gather(self, crew: Crew) -> None:
        """Keep visits going until a batch is worth storing."""
        deadline = None
        seconds = _UNHURRIED_BATCH_SECONDS if len(self._frontier) > crew.capacity else _BATCH_SECONDS
        while len(self._ended) < min(_BATCH, max(1, len(self._under_way))):
            self._stirred.clear()
            try:
                async with asyncio.timeout_at(deadline):
                    await self._stirred.wait()
            except TimeoutError:
                return
            deadline = deadline or asyncio.get_running_loop().time() + seconds
            self._start_visits(crew)

    def _store_batch(self) -> None:
        visits = [task.result() for task in self._ended]
        self._ended.clear()
        with self._store.transaction():
            addresses = [self._recorder.record(visit) for visit in visits]
        for address in addresses:
            self._budget.close(self._open.pop(address.url))
            if self._is_due(address):
                self._frontier.queue(address.url)
            else:
                self._follow(address)

    def _start_visits(self, crew: Crew) -> bool:
        """Start as many as there is room for. Returns whether any visit is still to be stored."""
        frontier, budget = self._frontier, self._budget
        while (
            len(self._under_way) < crew.capacity
            and len(self.left) < _MOST_COUNTED
            and (turn := frontier.peek())
        ):
            if not budget.allows(turn) and not budget.exhausted:
                break
            frontier.take()
            if turn.url in self._open or is_on_host(turn.url, self._blocked):
                continue
            address = load_address(self._store, turn.url)
            if self._wants_visit(turn, address):
                self._start(turn, address, crew)
            else:
                self._follow(address)
        return bool(self._open)

    def _follow(self, address: Address) -> None:
        self.next_due = min(self.next_due, address.due)
        self._frontier.follow(address)

    def _wants_visit(self, turn: Turn, address: Address) -> bool:
        """Whether to visit now. If it is due but must wait, it is noted for later."""
        url, budget = turn.url, self._budget
        if self._store.settings.offline and not url.startswith("file:"):
            return False
        if not self._is_due(address):
            if address.verdict and address.visited < self._started:
                self.not_due.add(url)
            return False
        if budget.exhausted:
            if not budget.is_repeat(address):
                self.left.add(url)
        elif self._frontier.trails[url].reach < address.reach and url not in self._last_resort:
            # This way to it would be refused. The way that reached it before may yet turn up.
            self._out_of_reach.add(url)
        elif not turn.late and budget.can_wait(address):
            self._frontier.queue(url, late=True)
        else:
            return True
        return False

    def _is_due(self, address: Address) -> bool:
        if (
            address.verdict is Verdict.REFUSED
            and self._frontier.trails[address.url].reach > address.asked_reach
        ):
            return True
        if address.visited < self._started:
            return address.due <= self._started
        return address.visited > time.time()  # then the clock was wrong, and so is the time it is due

    def _try_last_resorts(self, crew: Crew) -> bool:
        while self._out_of_reach and not self._open:
            self._last_resort |= self._out_of_reach
            for url in self._out_of_reach:
                self._frontier.queue(url)
            self._out_of_reach.clear()
            self._start_visits(crew)
        return bool(self._open)

    def _start(self, turn: Turn, address: Address, crew: Crew) -> None:
        url = turn.url
        redirects = address.pointers and not address.versions
        known = load_address(self._store, address.pointers[0]) if redirects else address
        last = (last_good(self._store, url) or last_good(self._store, known.url)) if address.visited else None
        request = VisitPlan(url, NetworkScope(self._frontier.trails[url].reach), known.versions, last)
        self._open[url] = turn
        self._budget.spend(turn, address)
        self._frontier.occupy(url)
        crew.expect(self._budget.spent, len(self._frontier))
        task = asyncio.create_task(crew.visit(request))
        self._under_way[task] = url
        task.add_done_callback(self._end)

    def _end(self, task: asyncio.Task[Visit]) -> None:
        self._frontier.vacate(self._under_way.pop(task))
        self._ended.append(task)
        self._stirred.set()
