"""Worker processes on this machine.

A worker is a fresh interpreter, not a `multiprocessing` child, so the caller's script is never run again.
It ends when its socket closes, however the coordinator died.
"""

import asyncio
import gc
import os
import pickle
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

from foafrec.crawl.workers.worker import Line, Lost, staffed_line
from foafrec.settings import Settings
from foafrec.web import Client

if TYPE_CHECKING:
    from foafrec.crawl.workers.pool import Crew

_START = "import sys; sys.path[:] = sys.argv[1:]; from foafrec.crawl.workers.local import work; work()"
_NEEDED = (
    "foafrec.web.politeness",
    "foafrec.sources.rdf.read.rdfxml",
    "foafrec.sources.rdf.read.turtle",
    "foafrec.sources.rdf.extract",
    "foafrec.verify.check",
)
_BUFFER = 4 << 20


async def employ(count: int, settings: Settings, crew: "Crew") -> None:
    """Start workers, add them to the crew once they are ready, and carry their mail until cancelled."""

    async def attend(line: Line, connection: socket.socket) -> None:
        try:
            reader, writer = await asyncio.open_connection(sock=connection, limit=_BUFFER)
            _write(writer, settings)
            await _carry(line, reader, writer)
        finally:
            crew.leave(line)

    lines = [Line(crew.send) for _ in range(count)]
    with ExitStack() as workers, suppress(OSError):  # if none can be started, this process does it all
        connections = [_spawn(workers) for _ in lines]
        async with asyncio.TaskGroup() as group:
            for line, connection in zip(lines, connections, strict=True):
                group.create_task(attend(line, connection))
            with suppress(Lost):
                for line in lines:
                    await line.call(None)
                crew.join(*lines)


def _spawn(workers: ExitStack) -> socket.socket:
    ours, theirs = socket.socketpair()
    workers.enter_context(ours)
    with theirs:
        # In a session of its own, so that Ctrl-C reaches the coordinator alone.
        process = subprocess.Popen(
            [sys.executable, "-c", _START, *sys.path],
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
    workers.callback(process.wait)
    workers.callback(process.kill)
    return ours


def work() -> None:
    """Be a worker for whoever is at the other end of standard input."""

    async def serve() -> None:
        reader, writer = await asyncio.open_connection(sock=socket.socket(fileno=0), limit=_BUFFER)
        settings = await _read(reader)
        for module in _NEEDED:
            import_module(module)
        gc.freeze()
        gc.set_threshold(50_000)
        await _carry(staffed_line(Client(settings), settings), reader, writer)
        os._exit(0)  # nothing here is worth finishing or tidying

    with suppress(EOFError, OSError):
        asyncio.run(serve())


async def _carry(line: Line, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Carry mail both ways until the other end goes."""

    async def send() -> None:
        while True:
            _write(writer, await line.collect())

    sending = asyncio.create_task(send())
    try:
        with suppress(EOFError, OSError):
            while True:
                line.deliver(await _read(reader))
    finally:
        sending.cancel()
        writer.transport.abort()


def _write(writer: asyncio.StreamWriter, value: object) -> None:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    writer.write(len(data).to_bytes(8) + data)


async def _read(reader: asyncio.StreamReader) -> Any:
    size = int.from_bytes(await reader.readexactly(8))
    return pickle.loads(await reader.readexactly(size))
