"""Sockets: looking names up, connecting only where allowed, and watching what stays open."""

import asyncio
import resource
import socket
from collections import OrderedDict

from aiohttp import AddrInfoType, StreamReader
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.client_proto import ResponseHandler
from aiohttp.http import RawResponseMessage

from foafrec.web import guard
from foafrec.web.answers import Reach
from foafrec.web.threads import in_thread

_MAX_HEAD_BYTES = 128 * 1024
_MAX_IDLE = 512
_TLS_WEIGHT = 4  # a TLS connection holds a buffer of 256 KiB, so fewer of them are kept


class PrivateAddress(OSError):
    """An OSError, so that the host's other addresses are still tried."""


def public_socket(target: AddrInfoType) -> socket.socket:
    """A socket for the very address that is about to be connected to, whatever name or spelling led to it."""
    family, kind, protocol, _, address = target
    if not guard.is_public(str(address[0])):
        raise PrivateAddress("a private address")
    return socket.socket(family, kind, protocol)


class Resolver(AbstractResolver):
    """Gives each look-up a thread. In a shared pool, a few dead name servers would hold up every host."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        looking = in_thread(lambda: socket.getaddrinfo(host, port, family, socket.SOCK_STREAM))
        try:
            found = await asyncio.wrap_future(looking)
        except UnicodeError:
            raise socket.gaierror(socket.EAI_NONAME, "not a possible name") from None
        numeric = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        return [
            ResolveResult(hostname=host, host=str(at[0]), port=port, family=kin, proto=proto, flags=numeric)
            for kin, _, proto, _, at in found
        ]

    async def close(self) -> None:
        """Nothing is held."""


class Line(asyncio.Protocol):
    """Stands between a connection and aiohttp's parser, which would keep all that a server sends unasked."""

    def __init__(self, transport: asyncio.Transport, handler: ResponseHandler, idle: "IdleLines") -> None:
        self._transport, self._handler, self._idle = transport, handler, idle
        peer = transport.get_extra_info("peername")
        self.reach = guard.reach_at(peer[0]) if peer else Reach.PUBLIC
        self.weight = _TLS_WEIGHT if transport.get_extra_info("sslcontext") else 1
        self.has_rested = False
        self._head_allowance = 0
        self._body: StreamReader | None = None
        transport.set_protocol(self)

    async def exchange(self, request: bytes) -> tuple[RawResponseMessage, StreamReader]:
        """Send a request. Returns the head of the answer, and a reader of its body."""
        self._idle.discard(self)
        self._head_allowance = _MAX_HEAD_BYTES
        self._handler.set_response_params(
            read_until_eof=True,
            auto_decompress=False,
            read_bufsize=32 * 1024,
            max_field_size=_MAX_HEAD_BYTES // 4,
        )
        self._transport.write(request)
        while True:
            head, body = await self._handler.read()
            if head.code >= 200 or head.code == 101:  # any other is only an interim answer
                self._head_allowance, self._body = 0, body
                return head, body

    def rest(self) -> None:
        self._body, self.has_rested = None, True
        if not self._transport.is_closing():
            self._idle.add(self)

    def hang_up(self) -> None:
        self._transport.abort()

    def data_received(self, data: bytes) -> None:
        if self._head_allowance > 0:
            self._head_allowance -= len(data)
        elif self._body.is_eof() if self._body is not None else not len(self._handler):
            # No body is on its way, and no head is waiting to be taken.
            self._handler.set_exception(HugeHead())
            self.hang_up()
            return
        self._handler.data_received(data)

    def eof_received(self) -> None:
        self._handler.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._idle.discard(self)
        self._handler.connection_lost(exc)


class HugeHead(Exception):
    """More was sent than any status line and headers need."""


class IdleLines:
    """Connections kept for their host's next request. The oldest go before files or memory run out."""

    def __init__(self) -> None:
        open_files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        self._room = _MAX_IDLE if open_files < 0 else min(_MAX_IDLE, open_files // 3)
        self._lines: OrderedDict[Line, None] = OrderedDict()

    def add(self, line: Line) -> None:
        self._lines[line] = None
        self._room -= line.weight
        while self._room < 0:
            oldest = next(iter(self._lines))
            self.discard(oldest)
            oldest.hang_up()

    def discard(self, line: Line) -> None:
        if line in self._lines:
            del self._lines[line]
            self._room += line.weight
