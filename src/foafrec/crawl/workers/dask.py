"""Workers on a Dask cluster.

Each keeps a desk for the length of a crawl, with its connections and its manners. A Dask task carries one
batch of mail to that desk, and brings back what is ready.
"""

import asyncio
import pickle
import threading
import time
import uuid
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from foafrec import __version__
from foafrec.crawl.workers.worker import Line, Lost, Message, staffed_line
from foafrec.errors import FoafrecError
from foafrec.settings import Settings
from foafrec.web import Client

if TYPE_CHECKING:
    from foafrec.crawl.workers.pool import Crew

_PATIENCE = 0.02
_ROLL_CALL_SECONDS = 0.25
_ABANDONED_SECONDS = 600.0


async def employ(settings: Settings, crew: "Crew") -> None:
    """Keep the cluster's workers in the crew as they come and go, until cancelled."""
    try:
        import distributed
    except ImportError:
        raise FoafrecError(
            "--scheduler needs Dask. Install it with `pip install 'foafrec[cluster]'`."
        ) from None
    attended: dict[str, asyncio.Task[None]] = {}
    try:
        dask: Any = await distributed.Client(  # type: ignore[no-untyped-call]
            settings.scheduler, asynchronous=True, timeout=settings.timeout, set_as_default=False
        )
        async with dask:
            try:
                await _call_the_roll(dask, attended, settings, crew)
            finally:
                for task in attended.values():
                    task.cancel()
                await asyncio.gather(*attended.values(), return_exceptions=True)
    except (OSError, ValueError) as error:
        raise FoafrecError(
            f"The Dask scheduler at {settings.scheduler} cannot be reached: {error}. "
            "Check that `dask scheduler` runs there. What has been fetched is stored."
        ) from None


async def _call_the_roll(
    dask: Any, attended: dict[str, asyncio.Task[None]], settings: Settings, crew: "Crew"
) -> None:
    staffed_at = time.monotonic()
    while True:
        if dask.scheduler is None:
            raise ConnectionError("the connection was lost")
        workers = await dask.scheduler.ncores()
        for worker, task in list(attended.items()):
            if worker not in workers or task.done():
                del attended[worker]
                if not task.cancel():
                    task.result()
        for worker in workers.keys() - attended.keys():
            attended[worker] = asyncio.create_task(_attend(dask, worker, settings, crew))
        if workers:
            staffed_at = time.monotonic()
        elif time.monotonic() - staffed_at > settings.timeout:
            raise FoafrecError(
                f"The cluster at {settings.scheduler} has no workers. Start one with "
                f"`dask worker {settings.scheduler}`, and crawl again. What has been fetched is stored."
            )
        await asyncio.sleep(_ROLL_CALL_SECONDS)


async def _attend(dask: Any, worker: str, settings: Settings, crew: "Crew") -> None:
    """Carry one worker's mail."""
    line, name = Line(crew.send), uuid.uuid4().hex

    def on_worker(function: Any, *arguments: object) -> Any:
        return dask.submit(
            function, name, *arguments, workers=[worker], allow_other_workers=False, pure=False
        )

    crew.join(line)
    try:
        await on_worker(open_desk, __version__, settings)
        while True:
            mail = await line.collect(0 if line.expects_mail else _ABANDONED_SECONDS / 2)
            # As bytes, so that Dask does not search the mail for tasks.
            line.deliver(pickle.loads(await on_worker(exchange_mail, pickle.dumps(mail))))
    except Lost:
        return
    except asyncio.CancelledError:
        crew.leave(line)
        with suppress(Exception):
            await asyncio.wait_for(on_worker(close_desk).result(), 1)
        raise
    except Exception as error:
        raise FoafrecError(
            f"The Dask worker {worker} failed: {error}. Each needs foafrec {__version__} installed."
        ) from None
    finally:
        crew.leave(line)


class _RemoteDesk:
    """A desk with its own thread and event loop, so that the worker's heartbeat never waits for it."""

    def __init__(self, name: str, settings: Settings) -> None:
        self._name, self._settings = name, settings
        self._used_at = time.monotonic()
        self._closing = asyncio.Event()
        self._client = Client(settings)
        self._line = staffed_line(self._client, settings)
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._run, name="foafrec desk", daemon=True).start()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._stay_open())

    async def _stay_open(self) -> None:
        async with self._client:
            while not self._closing.is_set() and time.monotonic() - self._used_at < _ABANDONED_SECONDS:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._closing.wait(), _ABANDONED_SECONDS / 10)
            del _desks[self._name]
            self._line.close()

    def exchange(self, mail: list[Message]) -> list[Message]:
        async def exchange() -> list[Message]:
            self._line.deliver(mail)
            return await self._line.collect(_PATIENCE)

        self._used_at = time.monotonic()
        return asyncio.run_coroutine_threadsafe(exchange(), self._loop).result()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)


_desks: dict[str, _RemoteDesk] = {}


def open_desk(name: str, version: str, settings: Settings) -> None:
    if version != __version__:
        raise FoafrecError(f"it has foafrec {__version__}")
    _desks[name] = _RemoteDesk(name, settings)


def exchange_mail(name: str, mail: bytes) -> bytes:
    if name not in _desks:  # the worker was restarted, or gave up on a coordinator that had stalled
        raise Lost
    return pickle.dumps(_desks[name].exchange(pickle.loads(mail)))


def close_desk(name: str) -> None:
    if desk := _desks.get(name):
        desk.close()
