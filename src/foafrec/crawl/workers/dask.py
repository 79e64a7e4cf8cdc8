"""Workers on a Dask cluster.

Each Dask worker keeps one of our workers, with its connections and delays, for the length of a crawl. A Dask
task carries one batch of messages to it, and brings back those that are ready.
"""

import asyncio
import logging
import pickle
import threading
import time
import uuid
from contextlib import suppress
from typing import Any

from foafrec.crawl.workers.channel import Channel, ChannelClosed, Coordinator, Message, pickled
from foafrec.crawl.workers.worker import worker_channel
from foafrec.errors import FoafrecError
from foafrec.settings import Settings
from foafrec.version import __version__
from foafrec.web import Client

_log = logging.getLogger(__name__)

_BATCH_SECONDS = 0.02
_POLL_SECONDS = 0.25
_ABANDONED_SECONDS = 600.0


async def run_workers(settings: Settings, pool: Coordinator) -> None:
    """Keep the cluster's workers in the pool as they come and go, until cancelled."""
    try:
        import distributed
    except ImportError:
        raise FoafrecError(
            "--scheduler needs Dask. In foafrec's source folder, run `pip install '.[cluster]'`."
        ) from None
    connected: dict[str, asyncio.Task[None]] = {}
    try:
        dask: Any = await distributed.Client(  # type: ignore[no-untyped-call]
            settings.scheduler, asynchronous=True, timeout=settings.timeout, set_as_default=False
        )
        async with dask:
            try:
                await _track_workers(dask, connected, settings, pool)
            finally:
                for task in connected.values():
                    task.cancel()
                await asyncio.gather(*connected.values(), return_exceptions=True)
    except (OSError, ValueError) as error:
        raise FoafrecError(
            f"The Dask scheduler at {settings.scheduler} cannot be reached: {error}. "
            "Check that `dask scheduler` runs there. What has been fetched is stored."
        ) from None


async def _track_workers(
    dask: Any, connected: dict[str, asyncio.Task[None]], settings: Settings, pool: Coordinator
) -> None:
    last_seen = time.monotonic()
    while True:
        if dask.scheduler is None:
            raise ConnectionError("the connection was lost")
        workers = await dask.nthreads()
        for worker, task in list(connected.items()):
            if worker not in workers or task.done():
                del connected[worker]
                if not task.cancel():
                    task.result()
                _log.warning("The Dask worker %s was lost. Its visits are made again on another.", worker)
        for worker in workers.keys() - connected.keys():
            connected[worker] = asyncio.create_task(_carry(dask, worker, settings, pool))
        if workers:
            last_seen = time.monotonic()
        elif time.monotonic() - last_seen > settings.timeout:
            raise FoafrecError(
                f"The cluster at {settings.scheduler} has no workers. Start one with "
                f"`dask worker {settings.scheduler}`, and crawl again. What has been fetched is stored."
            )
        await asyncio.sleep(_POLL_SECONDS)


async def _carry(dask: Any, worker: str, settings: Settings, pool: Coordinator) -> None:
    """Carry one worker's messages."""
    channel, name = Channel(pool.send), uuid.uuid4().hex

    async def on_worker(function: Any, *arguments: object) -> Any:
        future = dask.submit(
            function, name, *arguments, workers=[worker], allow_other_workers=False, pure=False
        )
        # Cancelling Dask's own wait makes it log a traceback, so release the future and let the wait end.
        result = asyncio.ensure_future(future.result())
        result.add_done_callback(lambda done: done.cancelled() or done.exception())
        try:
            return await asyncio.shield(result)
        finally:
            future.release()

    pool.add(channel)
    try:
        await on_worker(start_worker, __version__, settings)
        while True:
            messages = await channel.outgoing(0 if channel.awaits_results else _ABANDONED_SECONDS / 2)
            # As bytes, so that Dask does not search the messages for tasks.
            channel.receive(pickle.loads(await on_worker(exchange_messages, pickled(messages))))
    except ChannelClosed:
        return
    except asyncio.CancelledError:
        pool.remove(channel)
        with suppress(Exception):
            await asyncio.wait_for(on_worker(stop_worker), 1)
        raise
    except Exception as error:
        raise FoafrecError(
            f"The Dask worker {worker} failed: {error}. Each needs foafrec {__version__} installed."
        ) from None
    finally:
        pool.remove(channel)


class _WorkerThread:
    """A worker with its own thread and event loop, so that Dask's heartbeat never waits for it."""

    def __init__(self, name: str, settings: Settings) -> None:
        self._name, self._settings = name, settings
        self._used_at = time.monotonic()
        self._closing = asyncio.Event()
        self._client = Client(settings)
        self._channel = worker_channel(self._client, settings)
        self._loop = asyncio.SelectorEventLoop()
        threading.Thread(target=self._run, name="foafrec worker", daemon=True).start()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._stay_open())

    async def _stay_open(self) -> None:
        async with self._client:
            while not self._closing.is_set() and time.monotonic() - self._used_at < _ABANDONED_SECONDS:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._closing.wait(), _ABANDONED_SECONDS / 10)
            del _threads[self._name]
            self._channel.close()

    def exchange(self, messages: list[Message]) -> list[Message]:
        async def exchange() -> list[Message]:
            self._channel.receive(messages)
            return await self._channel.outgoing(_BATCH_SECONDS)

        self._used_at = time.monotonic()
        return asyncio.run_coroutine_threadsafe(exchange(), self._loop).result()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)


_threads: dict[str, _WorkerThread] = {}


def start_worker(name: str, version: str, settings: Settings) -> None:
    if version != __version__:
        raise FoafrecError(f"it has foafrec {__version__}")
    _threads[name] = _WorkerThread(name, settings)


def exchange_messages(name: str, messages: bytes) -> bytes:
    if name not in _threads:  # the worker was restarted, or gave up on a coordinator that had stalled
        raise ChannelClosed
    return pickled(_threads[name].exchange(pickle.loads(messages)))


def stop_worker(name: str) -> None:
    if thread := _threads.get(name):
        thread.close()
