"""Sharing the hosts among this process, worker processes and a cluster."""

import asyncio
import os
from collections import Counter
from collections.abc import Collection
from typing import Any, Self

from foafrec.cores import usable_cores
from foafrec.crawl.visit import Visit, VisitPlan, failed
from foafrec.crawl.workers.channel import Channel, ChannelClosed
from foafrec.crawl.workers.worker import Worker
from foafrec.errors import FoafrecError, Refused
from foafrec.model.hosts import host_of, is_on_host
from foafrec.settings import Settings
from foafrec.web import Client, Request, Response, Unreachable

_VISITS_PER_WORKER = 256
_MIN_URLS_FOR_WORKERS = 100  # visited or queued. Fewer are done before a worker has started
_MAX_DEFAULT_JOBS = 8  # more would outrun the one process that writes the store
_OVERLOAD, _LOAD_SLACK = 1.25, 8  # a worker with more than so many times the least load, and the slack
_MAX_WORKERS_LOST = 3


class WorkerPool:
    """Each host belongs to one worker at a time, and moves to another if that one is overloaded.

    One worker is in this process, and the others are at the far end of a channel. Use it in `async with`.
    """

    def __init__(self, settings: Settings, blocked: Collection[str]) -> None:
        self._settings, self._blocked = settings, blocked
        self._client = Client(settings)
        self._own = Worker(self._client, settings, self.send)
        self._clustered = bool(settings.scheduler) and not settings.offline
        self._jobs: dict[Worker | Channel, int] = {} if self._clustered else {self._own: 0}
        self._owners: dict[str, Worker | Channel] = {}
        self._hosts_given: Counter[Worker | Channel] = Counter()
        self._busy: Counter[str] = Counter()
        self._movable: set[str] = set()  # hosts with no delay or pause that a new owner would miss
        self._job_ended: dict[str, asyncio.Event] = {}  # for the hosts that wait to move
        self._runner: asyncio.Task[None] | None = None
        self._visits_per_worker = _visits_per_worker()
        self._processes = settings.jobs or min(usable_cores(), _MAX_DEFAULT_JOBS)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._runner:
            self._runner.cancel()
            await asyncio.gather(self._runner, return_exceptions=True)
        await self._client.__aexit__()

    @property
    def capacity(self) -> int:
        """How many visits to keep under way."""
        return self._visits_per_worker * max(1, len(self._jobs))

    def expect(self, urls: int) -> None:
        """Start worker processes in the background, if this many URLs make it worthwhile."""
        if urls >= _MIN_URLS_FOR_WORKERS and self._processes > 1 and not self._runner and not self._clustered:
            from foafrec.crawl.workers.local import run_workers

            self._runner = asyncio.create_task(run_workers(self._processes - 1, self._settings, self))

    def add(self, channel: Channel) -> None:
        self._jobs[channel] = 0

    def remove(self, channel: Channel) -> None:
        channel.close()
        self._jobs.pop(channel, None)
        self._owners = {host: worker for host, worker in self._owners.items() if worker is not channel}

    async def visit(self, plan: VisitPlan) -> Visit:
        # Files need no politeness, so they are shared out as if they were on many hosts.
        host = host_of(plan.url) or f"/{hash(plan.url) % 64}"
        while host in self._movable and self._is_overloaded(self._owners.get(host)):
            if self._busy[host]:
                await self._job_ended.setdefault(host, asyncio.Event()).wait()
            else:
                del self._owners[host]
        try:
            visit: Visit = await self._call(host, plan)
        except Unreachable as error:
            return failed(plan, error)
        if not (visit.paced or visit.failure):
            self._movable.add(host)
        return visit

    async def send(self, request: Request) -> Response:
        """Have one request made by the worker that owns its host."""
        if is_on_host(request.url, self._blocked):
            raise Refused("you have blocked its host")
        response: Response = await self._call(host_of(request.url) or "/", request)
        return response

    def _load(self, worker: Worker | Channel) -> int:
        """A job in this process weighs more, because it delays the jobs that go to every other worker."""
        return self._jobs[worker] * (len(self._jobs) if worker is self._own else 1)

    def _is_overloaded(self, worker: Worker | Channel | None) -> bool:
        return (
            worker in self._jobs
            and self._load(worker) > _OVERLOAD * min(map(self._load, self._jobs)) + _LOAD_SLACK
        )

    async def _call(self, host: str, job: VisitPlan | Request) -> Any:
        self._busy[host] += 1
        try:
            for _ in range(_MAX_WORKERS_LOST):
                worker = self._owners.get(host) or await self._find_owner(host)
                self._count(worker, +1)
                try:
                    return await worker.call(job)
                except ChannelClosed:
                    await asyncio.sleep(self._settings.delay)
                finally:
                    self._count(worker, -1)
            raise Unreachable(f"{_MAX_WORKERS_LOST} workers in a row died while fetching it")
        finally:
            self._busy[host] -= 1
            self._movable.discard(host)
            if ended := self._job_ended.pop(host, None):
                ended.set()

    def _count(self, worker: Worker | Channel, jobs: int) -> None:
        if worker in self._jobs:
            self._jobs[worker] += jobs

    async def _find_owner(self, host: str) -> Worker | Channel:
        if self._clustered:
            if host.startswith("/"):
                return self._own  # no other machine has our files
            await self._await_cluster()
        if host not in self._owners:
            worker = min(self._jobs, key=lambda worker: (self._load(worker), self._hosts_given[worker]))
            self._owners[host] = worker
            self._hosts_given[worker] += 1
        return self._owners[host]

    async def _await_cluster(self) -> None:
        from foafrec.crawl.workers.dask import run_workers

        self._runner = self._runner or asyncio.create_task(run_workers(self._settings, self))
        while not self._jobs:
            if self._runner.done():
                raise self._runner.exception() or FoafrecError("The cluster has gone.")
            await asyncio.sleep(0.05)


class PoolClient(Client):
    """A client whose requests the worker pool makes."""

    def __init__(self, pool: WorkerPool, settings: Settings) -> None:
        super().__init__(settings)
        self._pool = pool

    async def send(self, request: Request) -> Response:
        return await self._pool.send(request)


def _visits_per_worker() -> int:
    """Each visit may have a socket and a temporary file open, and some systems allow a process only 256."""
    open_files = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
    return _VISITS_PER_WORKER if open_files < 0 else min(_VISITS_PER_WORKER, max(1, open_files // 4))
