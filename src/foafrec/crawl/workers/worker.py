"""A worker: it makes the visits and requests for a share of the hosts."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from functools import partial

from foafrec.crawl.reading import ParseBudget
from foafrec.crawl.visit import Visit, VisitPlan, visit
from foafrec.crawl.workers.channel import Channel
from foafrec.model.hosts import host_of
from foafrec.settings import Settings
from foafrec.web import Client, Request, Response

_visited_host: ContextVar[str] = ContextVar("visited_host")


class Worker:
    """When a visit needs a file from another host, the request goes through `forward` to that host's worker.

    So all requests to a host pass through one client, which keeps them polite.
    """

    def __init__(
        self, client: Client, settings: Settings, forward: Callable[[Request], Awaitable[Response]]
    ) -> None:
        self._client, self._settings, self._forward = client, settings, forward
        self._get = partial(client.get, send=self._send)
        self._parse_budget = ParseBudget()

    async def call(self, job: VisitPlan | Request) -> Visit | Response:
        if isinstance(job, Request):
            return await self._client.send(job)
        _visited_host.set(host := host_of(job.url))
        result = await visit(job, self._get, self._settings, self._parse_budget)
        return result._replace(paced=True) if self._client.is_paced(host) else result

    def _send(self, request: Request) -> Awaitable[Response]:
        own = host_of(request.url) in ("", _visited_host.get())
        return self._client.send(request) if own else self._forward(request)


def worker_channel(client: Client, settings: Settings) -> Channel:
    """The worker's end of a channel, with a new worker to do the jobs that arrive."""
    channel = Channel(lambda job: worker.call(job))
    worker: Worker = Worker(client, settings, channel.call)
    return channel
