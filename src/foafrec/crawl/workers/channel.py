"""The messages between the coordinator and one worker. `local` and `dask` carry them."""

import asyncio
import io
import itertools
import pickle
from collections.abc import Awaitable, Callable
from typing import Any, Literal, Protocol

from foafrec.web import Request, Response

Message = tuple[Literal["job", "result", "error"], int, Any]


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """Named tuples are rebuilt without running their constructors, in half the time."""
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return tuple.__new__, (type(value), tuple(value))
        return NotImplemented


def pickled(value: object) -> bytes:
    file = io.BytesIO()
    _Pickler(file, pickle.HIGHEST_PROTOCOL).dump(value)
    return file.getvalue()


class ChannelClosed(Exception):
    """The other end of a channel has gone."""


class Channel:
    """One end of a two-way link, on which either side may send the other a job. `serve` does this side's."""

    def __init__(self, serve: Callable[[Any], Awaitable[object]]) -> None:
        self._serve = serve
        self._numbers = itertools.count()
        self._pending: dict[int, asyncio.Future[Any]] = {}
        self._serving: set[asyncio.Task[None]] = set()
        self._outbox: list[Message] = []
        self._has_messages = asyncio.Event()
        self._closed = False

    @property
    def awaits_results(self) -> bool:
        return bool(self._pending)

    async def call(self, job: object) -> Any:
        """Have the other end do a job, and return its result."""
        if self._closed:
            raise ChannelClosed
        number = next(self._numbers)
        self._pending[number] = result = asyncio.get_running_loop().create_future()
        self._post(("job", number, job))
        try:
            return await result
        finally:
            del self._pending[number]

    async def outgoing(self, timeout: float | None = None) -> list[Message]:
        """The messages to send, once there are any or `timeout` seconds have passed."""
        try:
            async with asyncio.timeout(timeout):
                await self._has_messages.wait()
        except TimeoutError:
            return []
        self._has_messages.clear()
        messages, self._outbox = self._outbox, []
        return messages

    def receive(self, messages: list[Message]) -> None:
        for kind, number, content in messages:
            if kind == "job":
                task = asyncio.create_task(self._answer(number, content))
                self._serving.add(task)
                task.add_done_callback(self._serving.discard)
            elif (result := self._pending.get(number)) and not result.done():
                (result.set_result if kind == "result" else result.set_exception)(content)

    def close(self) -> None:
        self._closed = True
        for task in self._serving:
            task.cancel()
        self.receive([("error", number, ChannelClosed()) for number in self._pending])

    async def _answer(self, number: int, job: object) -> None:
        try:
            self._post(("result", number, await self._serve(job)))
        except Exception as error:  # raised again at the other end
            self._post(("error", number, error))

    def _post(self, message: Message) -> None:
        self._outbox.append(message)
        self._has_messages.set()


class Coordinator(Protocol):
    """What the code that starts workers needs of the worker pool."""

    async def send(self, request: Request) -> Response: ...
    def add(self, channel: Channel) -> None: ...
    def remove(self, channel: Channel) -> None: ...
