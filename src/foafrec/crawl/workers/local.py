"""Worker processes on this machine.

A worker is a new interpreter, not a `multiprocessing` child, so the caller's script is never run again. It
connects back over loopback, since only sockets work with every system's event loop, and ends when that
connection closes, however the coordinator died. Each side proves itself with a secret, which the worker gets
on standard input, before the other unpickles anything.
"""

import asyncio
import gc
import os
import pickle
import secrets
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from importlib import import_module

from foafrec.crawl.workers.channel import Channel, Coordinator, pickled
from foafrec.crawl.workers.worker import worker_channel
from foafrec.settings import Settings
from foafrec.web import Client
from foafrec.web.threads import run

_START = "import sys; sys.path[:] = sys.argv[1:]; from foafrec.crawl.workers.local import main; main()"
_LOOPBACK = "127.0.0.1"
_BUFFER = 4 << 20


async def run_workers(count: int, settings: Settings, pool: Coordinator) -> None:
    """Start workers, add each to the pool when it is ready, and carry their messages until cancelled."""
    ours, theirs = secrets.token_bytes(), secrets.token_bytes()
    ready: asyncio.Queue[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = asyncio.Queue()

    async def authenticate(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        resources.callback(writer.transport.abort)
        with suppress(EOFError, OSError):
            if secrets.compare_digest(await reader.readexactly(len(theirs)), theirs):
                writer.write(ours)
                ready.put_nowait((reader, writer))
                return
        writer.close()

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        pool.add(channel := Channel(pool.send))
        try:
            await _carry(channel, reader, writer)
        finally:
            pool.remove(channel)

    with suppress(OSError), ExitStack() as resources:  # if none can be started, this process does it all
        listener = resources.enter_context(socket.create_server((_LOOPBACK, 0)))
        greeting = pickle.dumps((settings, listener.getsockname()[1], theirs, ours))
        for _ in range(count):  # before any `await`, after which visits may keep this process busy
            _spawn(greeting, resources)
        server = await asyncio.start_server(authenticate, sock=listener, limit=_BUFFER)
        resources.callback(server.close)
        async with asyncio.TaskGroup() as group:
            for _ in range(count):
                group.create_task(serve(*await ready.get()))
            server.close()


def _spawn(greeting: bytes, resources: ExitStack) -> None:
    # In a session of its own, where the system has them, so that Ctrl-C reaches the coordinator alone.
    process = subprocess.Popen(
        [sys.executable, "-c", _START, *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )
    resources.callback(process.wait)
    resources.callback(process.kill)
    assert process.stdin
    with process.stdin:
        process.stdin.write(greeting)


def main() -> None:
    """The entry point of a worker process."""

    async def work(settings: Settings, port: int, ours: bytes, theirs: bytes) -> None:
        reader, writer = await asyncio.open_connection(_LOOPBACK, port, limit=_BUFFER)
        writer.write(ours)
        if secrets.compare_digest(await reader.readexactly(len(theirs)), theirs):
            await _carry(worker_channel(Client(settings), settings), reader, writer)
        os._exit(0)  # nobody wants the visits that are under way

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    import_module("foafrec.web.politeness")  # before any job waits for it
    gc.freeze()
    gc.set_threshold(50_000)
    with suppress(EOFError, OSError):
        run(work(*pickle.load(sys.stdin.buffer)))


async def _carry(channel: Channel, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Carry messages both ways until the other end goes."""

    async def send() -> None:
        while True:
            data = pickled(await channel.outgoing())
            writer.write(len(data).to_bytes(8) + data)

    sending = asyncio.create_task(send())
    try:
        with suppress(EOFError, OSError):
            while True:
                size = int.from_bytes(await reader.readexactly(8))
                channel.receive(pickle.loads(await reader.readexactly(size)))
    finally:
        sending.cancel()
