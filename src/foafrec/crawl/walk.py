"""The main loop of a crawl: walk the links from the seeds, visit what is due, and store it in batches."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from math import inf, log2

from foafrec.crawl.admission import Admission
from foafrec.crawl.budget import Budget
from foafrec.crawl.frontier import CrawlPath, Frontier, QueueEntry, Tier
from foafrec.crawl.outage import OutageDetector
from foafrec.crawl.visit import Visit, VisitPlan
from foafrec.crawl.workers.pool import WorkerPool
from foafrec.model.crawl import UrlState
from foafrec.model.documents import Verdict
from foafrec.model.hosts import host_of, is_on_host
from foafrec.store import Store, schedule
from foafrec.store.decisions import blocked_hosts
from foafrec.store.signatures import accepted_signer
from foafrec.store.status import status_of
from foafrec.store.urls import blocked_keys, count_urls, load_url, own_links
from foafrec.web import NetworkScope

Progress = Callable[[int, int], None]
"""Called with how many URLs have been visited, and how many more are queued."""

_BATCH = 256
_BATCH_SECONDS = 0.05  # while the workers may run out of work without the links in it
_LONG_BATCH_SECONDS = 0.5
_MIN_CAPACITY = 10_000
_MAX_COUNTED_AS_LEFT = 1000


def _frontier(store: Store) -> Frontier:
    settings = store.settings
    frontier = Frontier(
        max_depth=settings.max_depth,
        capacity=max(settings.max_documents, _MIN_CAPACITY) + count_urls(store),
        per_host=2 * settings.requests_per_host,  # so that the next request is ready when one ends
        host_of=host_of,
    )
    frontier.offer(dict.fromkeys(schedule.seeds(store), 0.0), Tier.SEED, 0, NetworkScope.FILES)
    private = schedule.private_links(store)
    cost, favoured = log2(2 * len(private) or 1), schedule.private_links(store, favourable=True)
    frontier.offer(dict.fromkeys(favoured, cost), Tier.TRUSTED, 1, NetworkScope.FILES, inf)
    frontier.offer(dict.fromkeys(private, cost), Tier.LINKED, 1, NetworkScope.FILES, inf)
    return frontier


def plan_visit(store: Store, state: UrlState, scope: NetworkScope) -> VisitPlan:
    """What a visit needs from the store. For a URL that redirects, that is mostly about the target."""
    target = load_url(store, state.pointers[0]) if state.pointers and not state.versions else state
    for known in (state, target) if state.visited else ():
        if (signer := accepted_signer(store, known.url)) and signer.copy_until > time.time():
            key_scope = NetworkScope(min(known.scope, scope))
            return VisitPlan(state.url, scope, target.versions, signer.fingerprint, known.key_urls, key_scope)
    return VisitPlan(state.url, scope, target.versions)


class CrawlWalk:
    """All that it needs to go on is in the store after each batch, so it may be killed at any moment."""

    def __init__(
        self, store: Store, pool: WorkerPool, budget: Budget, admission: Admission, started: float
    ) -> None:
        self.left: set[str] = set()
        """The due URLs that the budget did not cover."""
        self.strangers_left: set[str] = set()
        """Those that the time for strangers did not cover."""
        self.not_due: set[str] = set()
        self.next_due = inf
        """When the first of the URLs that it passed is due."""
        self._store, self._pool, self._budget, self._admission = store, pool, budget, admission
        self.frontier = _frontier(store)
        self.outage = OutageDetector(store)
        self._probes: set[str] = set()
        self._started = started
        self._blocked = blocked_hosts(store)
        self._blocked_keys = blocked_keys(store)
        self._claims: dict[tuple[str, str], float] = {}
        self._open: dict[str, QueueEntry] = {}
        self._under_way: dict[asyncio.Task[Visit], str] = {}
        self._ended: list[asyncio.Task[Visit]] = []
        self._visit_ended = asyncio.Event()
        self._out_of_scope: set[str] = set()
        self._tried_anyway: set[str] = set()

    async def run(self, progress: Progress | None, before_strangers: Callable[[], Awaitable[None]]) -> None:
        """`before_strangers` is awaited once, if a time comes when only strangers' URLs are left."""
        if not self._store.settings.offline:
            self._pool.expect(schedule.count_due(self._store, self._started, self._pool.capacity))
        try:
            while self._start_visits() or self._try_out_of_scope() or self._probe():
                if self._budget.strangers_until == inf and self._only_strangers_left():
                    await before_strangers()
                    self._budget.strangers_until = time.time() + self._store.settings.max_stranger_seconds
                await self._gather()
                self._store_batch()
                if progress:
                    progress(self._budget.spent - len(self._open), len(self._open) + len(self.frontier))
        finally:
            for task in self._under_way:
                task.cancel()
            await asyncio.gather(*self._under_way, *self._ended, return_exceptions=True)

    def _only_strangers_left(self) -> bool:
        return not (self.frontier.has_trusted or any(x.before_strangers for x in self._open.values()))

    async def _gather(self) -> None:
        """Keep visits going until a batch is worth storing."""
        deadline = None
        seconds = _LONG_BATCH_SECONDS if len(self.frontier) > self._pool.capacity else _BATCH_SECONDS
        while len(self._ended) < min(_BATCH, max(1, len(self._under_way))):
            self._visit_ended.clear()
            try:
                async with asyncio.timeout_at(deadline):
                    await self._visit_ended.wait()
            except TimeoutError:
                return
            deadline = deadline or asyncio.get_running_loop().time() + seconds
            self._start_visits()

    def _store_batch(self) -> None:
        visits = [task.result() for task in self._ended]
        self._ended.clear()
        with self._store.transaction():
            states = {
                visit.plan.url: self._admission.apply(visit, self._path_of(visit))
                for visit in self.outage.storable(visits)
            }
            self._admission.save()
        for url in (visit.plan.url for visit in visits):
            state = states.get(url) or load_url(self._store, url)
            self._budget.close(self._open.pop(url))
            if self._is_due(state):
                self.frontier.queue(state.url)
            else:
                self._follow(state)

    def _path_of(self, visit: Visit) -> CrawlPath:
        key = visit.reading.check.key if visit.reading and visit.reading.check.counts else None
        if key and (cost := self._claims.get((visit.plan.url, key.fingerprint))):
            self.frontier.promote(visit.plan.url, cost)
        return self.frontier.paths[visit.plan.url]

    def _start_visits(self) -> bool:
        """Start as many as the pool can take. Returns whether any visit is still to be stored."""
        frontier, budget = self.frontier, self._budget
        while (
            len(self._under_way) < self._pool.capacity
            and len(self.left) < _MAX_COUNTED_AS_LEFT
            and (entry := frontier.peek())
        ):
            if not budget.allows(entry, self._pool.capacity) and not budget.exhausted:
                break
            frontier.take()
            if entry.url in self._open or is_on_host(entry.url, self._blocked):
                continue
            state = load_url(self._store, entry.url)
            if self._wants_visit(entry, state):
                self._start(entry, state)
            else:
                self._follow(state)
        return bool(self._open)

    def _follow(self, state: UrlState) -> None:
        frontier, url = self.frontier, state.url
        path = frontier.paths[url]
        state = self._admission.keep(state, path)
        self.next_due = min(self.next_due, state.due)
        if state.signer not in self._blocked_keys:
            frontier.follow(state)
            if state.linked and path.tier <= Tier.TRUSTED:
                self._note_claims(state, path.cost)

    def _note_claims(self, state: UrlState, cost: float) -> None:
        """A trusted author's further documents are trusted too, if the same key signed them."""
        urls = set(state.linked).intersection(own_links(self._store, state), self.frontier.paths)
        for url in urls:
            self._claims[url, state.signer] = share = cost + log2(2 * len(urls))
            status = status_of(self._store, url)
            if status and status.fingerprint == state.signer and self.frontier.promote(url, share):
                self.frontier.queue(url)

    def _wants_visit(self, entry: QueueEntry, state: UrlState) -> bool:
        """Whether to visit now. If it is due but must wait, it is noted for later."""
        url, budget = entry.url, self._budget
        if self._store.settings.offline and not url.startswith("file:"):
            return False
        if not self._is_due(state):
            if state.verdict and state.visited < self._started < state.due:
                self.not_due.add(url)
            return False
        if budget.exhausted:
            if not budget.is_repeat(entry, state):
                self.left.add(url)
        elif entry.stranger and time.time() > budget.strangers_until:
            if not budget.is_repeat(entry, state):
                self.strangers_left.add(url)
        elif self.frontier.paths[url].scope < state.scope and url not in self._tried_anyway:
            # This path's network scope is too narrow. The path that reached it before may yet turn up.
            self._out_of_scope.add(url)
        elif not entry.deferred and budget.can_wait(entry, state):
            self.frontier.queue(url, deferred=True)
        else:
            return True
        return False

    def _is_due(self, state: UrlState) -> bool:
        if state.url in self.outage.unanswered:
            return False
        if state.verdict is Verdict.REFUSED:
            path = self.frontier.paths[state.url]
            if path.scope > state.asked_scope or self._admission.space.may_fit_now(state.url, path):
                return True
        if state.visited < self._started:
            return state.due <= self._started or state.url in self._probes
        return state.visited > time.time()  # then the clock was wrong, and so is the time it is due

    def _try_out_of_scope(self) -> bool:
        while self._out_of_scope and not self._open:
            self._tried_anyway |= self._out_of_scope
            for url in self._out_of_scope:
                self.frontier.queue(url)
            self._out_of_scope.clear()
            self._start_visits()
        return bool(self._open)

    def _probe(self) -> bool:
        """If no host has answered, visit a few URLs early, to see whether our own network works."""
        if not self._probes and not self._budget.exhausted:
            self._probes = set(self.outage.probes(self.not_due))
            self.not_due -= self._probes
            for url in self._probes:
                self.frontier.queue(url)
        return self._start_visits()

    def _start(self, entry: QueueEntry, state: UrlState) -> None:
        url = entry.url
        plan = plan_visit(self._store, state, NetworkScope(self.frontier.paths[url].scope))
        self._open[url] = entry
        self._budget.spend(entry, state)
        self.frontier.acquire(url)
        self._pool.expect(self._budget.spent + len(self.frontier))
        task = asyncio.create_task(self._pool.visit(plan))
        self._under_way[task] = url
        task.add_done_callback(self._end)

    def _end(self, task: asyncio.Task[Visit]) -> None:
        self.frontier.release(self._under_way.pop(task))
        self._ended.append(task)
        self._visit_ended.set()
