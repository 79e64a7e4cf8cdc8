"""Sharing the hosts among this process, worker processes and a cluster."""

import asyncio
import os
import resource
from collections import Counter
from collections.abc import Collection
from typing import Any, Self

from foafrec.crawl.visit import Visit, VisitPlan, failed
from foafrec.crawl.workers.worker import Desk, Line, Lost
from foafrec.errors import FoafrecError, Refused
from foafrec.model.hosts import host_of, is_on_host
from foafrec.settings import Settings
from foafrec.web import Client, Request, Response, Unreachable

_VISITS_EACH = 256
_WORTH_WORKERS = 100  # addresses, visited or in sight. Fewer are done before a worker has started
_MOST_JOBS = 8  # by default: more would outrun the one process that writes the store
_LOAD_SLACK = 8
_MOST_LOSSES = 3

Hand = Desk | Line


class Crew:
    """Each host belongs to one hand at a time, and leaves one that falls behind. Use it in `async with`."""

    def __init__(self, settings: Settings, blocked: Collection[str]) -> None:
        self._settings, self._blocked = settings, blocked
        self._client = Client(settings)
        self._desk = Desk(self._client, settings, self.send)
        self._clustered = bool(settings.scheduler) and not settings.offline
        self._open: dict[Hand, int] = {} if self._clustered else {self._desk: 0}  # each hand's jobs
        self._owners: dict[str, Hand] = {}
        self._hosts_given: Counter[Hand] = Counter()
        self._busy: Counter[str] = Counter()
        self._movable: set[str] = set()  # hosts of which their owner knows nothing that the next must heed
        self._hiring: asyncio.Task[None] | None = None
        open_files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        self._visits_each = _VISITS_EACH if open_files < 0 else min(_VISITS_EACH, max(1, open_files // 4))
        self._jobs = settings.jobs or min(_cores(), _MOST_JOBS)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._hiring:
            self._hiring.cancel()
            await asyncio.gather(self._hiring, return_exceptions=True)
        await self._client.__aexit__()

    @property
    def capacity(self) -> int:
        """How many visits to keep under way."""
        return self._visits_each * max(1, len(self._open))

    def expect(self, visited: int, in_sight: int) -> None:
        """Start worker processes in the background, if the crawl has turned out large."""
        large = visited + in_sight >= _WORTH_WORKERS
        if large and self._jobs > 1 and not self._hiring and not self._clustered:
            from foafrec.crawl.workers.local import employ

            self._hiring = asyncio.create_task(employ(self._jobs - 1, self._settings, self))

    def join(self, *lines: Line) -> None:
        self._open |= dict.fromkeys(lines, 0)
        self._desk.room.feeds_workers = True

    def leave(self, line: Line) -> None:
        line.close()
        self._open.pop(line, None)
        self._owners = {host: hand for host, hand in self._owners.items() if hand is not line}

    async def visit(self, request: VisitPlan) -> Visit:
        # Files need no manners, so they are shared out as if they lay on many hosts.
        host = host_of(request.url) or f"/{hash(request.url) % 64}"
        while host in self._movable and self._is_overloaded(self._owners.get(host)):
            if self._busy[host]:
                await asyncio.sleep(0.01)
            else:
                del self._owners[host]
        try:
            visit: Visit = await self._call(host, request)
        except Unreachable as error:
            return failed(request, error)
        if not (visit.paced or visit.failure):
            self._movable.add(host)
        return visit

    async def send(self, hop: Request) -> Response:
        """Have one request made by the hand that owns its host."""
        if is_on_host(hop.url, self._blocked):
            raise Refused("you have blocked its host")
        response: Response = await self._call(host_of(hop.url) or "/", hop)
        return response

    def _load(self, hand: Hand) -> int:
        """A job at this process's own desk weighs more, because it delays the feeding of every worker."""
        return self._open[hand] * (len(self._open) if hand is self._desk else 1)

    def _is_overloaded(self, hand: Hand | None) -> bool:
        return hand in self._open and self._load(hand) > 2 * min(map(self._load, self._open)) + _LOAD_SLACK

    async def _call(self, host: str, job: VisitPlan | Request) -> Any:
        self._busy[host] += 1
        try:
            for _ in range(_MOST_LOSSES):
                hand = self._owners.get(host) or await self._find_owner(host)
                self._count(hand, +1)
                try:
                    return await hand.call(job)
                except Lost:
                    await asyncio.sleep(self._settings.delay)
                finally:
                    self._count(hand, -1)
            raise Unreachable(f"{_MOST_LOSSES} workers in a row died while fetching it")
        finally:
            self._busy[host] -= 1
            self._movable.discard(host)

    def _count(self, hand: Hand, jobs: int) -> None:
        if hand in self._open:
            self._open[hand] += jobs

    async def _find_owner(self, host: str) -> Hand:
        if self._clustered:
            if host.startswith("/"):
                return self._desk  # no other machine has our files
            await self._await_cluster()
        if host not in self._owners:
            hand = min(self._open, key=lambda hand: (self._load(hand), self._hosts_given[hand]))
            self._owners[host] = hand
            self._hosts_given[hand] += 1
        return self._owners[host]

    async def _await_cluster(self) -> None:
        from foafrec.crawl.workers.dask import employ

        self._hiring = self._hiring or asyncio.create_task(employ(self._settings, self))
        while not self._open:
            if self._hiring.done():
                raise self._hiring.exception() or FoafrecError("The cluster has gone.")
            await asyncio.sleep(0.05)


class CrewClient(Client):
    """A client whose requests the crew makes."""

    def __init__(self, crew: Crew, settings: Settings) -> None:
        super().__init__(settings)
        self._crew = crew

    async def send(self, hop: Request) -> Response:
        return await self._crew.send(hop)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
