"""Doing jobs for a share of the hosts, and talking to whoever hands them out."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any, Literal

from foafrec.crawl.reading import Room
from foafrec.crawl.visit import Visit, VisitPlan, visit
from foafrec.model.hosts import host_of
from foafrec.settings import Settings
from foafrec.web import Client, Request, Response

Job = VisitPlan | Request | None
"""A visit, one request, or only the question whether anyone is there."""
Message = tuple[Literal["job", "result", "error"], int, Any]

_own_host: ContextVar[str] = ContextVar("own_host")


class Desk:
    """Makes the visits to its own hosts. A request that strays to another host is sent `elsewhere`.

    So every request to a host passes through one client, which keeps the manners.
    """

    def __init__(
        self, client: Client, settings: Settings, elsewhere: Callable[[Request], Awaitable[Response]]
    ) -> None:
        self._client, self._settings, self._elsewhere = client, settings, elsewhere
        self.room = Room()

    async def call(self, job: Job) -> Visit | Response | None:
        if isinstance(job, VisitPlan):
            _own_host.set(host := host_of(job.url))
            made = await visit(job, self._get, self._settings, self.room)
            return made._replace(paced=True) if self._client.is_paced(host) else made
        return job and await self._client.send(job)

    def _get(self, url: str, **how: Any) -> Awaitable[Response]:
        return self._client.get(url, send=self._send, **how)

    def _send(self, hop: Request) -> Awaitable[Response]:
        return self._client.send(hop) if host_of(hop.url) in ("", _own_host.get()) else self._elsewhere(hop)


class Lost(Exception):
    """The other end of a line has gone."""


class Line:
    """One end of a conversation in which either side may give the other a job. Its owner carries the mail."""

    def __init__(self, serve: Callable[[Any], Awaitable[object]]) -> None:
        self._serve = serve
        self._numbers = itertools.count()
        self._awaited: dict[int, asyncio.Future[Any]] = {}
        self._serving: set[asyncio.Task[None]] = set()
        self._outbox: list[Message] = []
        self._has_mail = asyncio.Event()
        self._closed = False

    @property
    def expects_mail(self) -> bool:
        return bool(self._awaited)

    async def call(self, job: Job) -> Any:
        if self._closed:
            raise Lost
        number = next(self._numbers)
        self._awaited[number] = answer = asyncio.get_running_loop().create_future()
        self._post(("job", number, job))
        try:
            return await answer
        finally:
            del self._awaited[number]

    async def collect(self, patience: float | None = None) -> list[Message]:
        """The messages to send, once there are any or `patience` seconds have passed."""
        try:
            async with asyncio.timeout(patience):
                await self._has_mail.wait()
        except TimeoutError:
            return []
        self._has_mail.clear()
        mail, self._outbox = self._outbox, []
        return mail

    def deliver(self, mail: list[Message]) -> None:
        for kind, number, content in mail:
            if kind == "job":
                task = asyncio.create_task(self._answer(number, content))
                self._serving.add(task)
                task.add_done_callback(self._serving.discard)
            elif (answer := self._awaited.get(number)) and not answer.done():
                (answer.set_result if kind == "result" else answer.set_exception)(content)

    def close(self) -> None:
        self._closed = True
        for task in self._serving:
            task.cancel()
        self.deliver([("error", number, Lost()) for number in self._awaited])

    async def _answer(self, number: int, job: Job) -> None:
        try:
            self._post(("result", number, await self._serve(job)))
        except Exception as error:  # raised again at the other end
            self._post(("error", number, error))

    def _post(self, message: Message) -> None:
        self._outbox.append(message)
        self._has_mail.set()


def staffed_line(client: Client, settings: Settings) -> Line:
    """A worker's end of the line, with a desk behind it."""
    line = Line(lambda job: desk.call(job))
    desk: Desk = Desk(client, settings, line.call)
    return line
