"""Sockets: looking names up, connecting only where allowed, and watching what stays open."""

import asyncio
import resource
import socket
from collections import OrderedDict
from collections.abc import Hashable
from time import monotonic

from aiohttp import AddrInfoType, ServerDisconnectedError, StreamReader
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.connector import Connection
from aiohttp.http import RawResponseMessage

from foafrec.web import guard
from foafrec.web.responses import NetworkScope
from foafrec.web.threads import in_thread

_MAX_HEAD_BYTES = 128 * 1024
_MAX_IDLE = 512
_IDLE_SECONDS = 15.0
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

    def __init__(self, connection: Connection, route: Hashable, idle: "IdleLines") -> None:
        transport, handler = connection.transport, connection.protocol
        if transport is None or handler is None or transport.is_closing():
            connection.close()
            raise ServerDisconnectedError
        self._connection, self._transport, self._handler, self._idle = connection, transport, handler, idle
        self.route = route
        peer = transport.get_extra_info("peername")
        self.scope = guard.reach_at(peer[0]) if peer else NetworkScope.PUBLIC
        self.weight = _TLS_WEIGHT if transport.get_extra_info("sslcontext") else 1
        self.rested_at = 0.0
        self._head_allowance = 0
        self._body: StreamReader | None = None
        transport.set_protocol(self)

    async def exchange(self, request: bytes) -> tuple[RawResponseMessage, StreamReader]:
        """Send a request. Returns the head of the answer, and a reader of its body."""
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

    @property
    def is_usable(self) -> bool:
        return not (self._handler.should_close or self._transport.is_closing())

    def rest(self) -> None:
        """Wait for the next request, if the answer was complete and the server allows it."""
        self._body, self.rested_at = None, monotonic()
        if self.is_usable:
            self._idle.add(self)
        else:
            self.hang_up()

    def hang_up(self) -> None:
        self._idle.discard(self)
        self._transport.abort()
        self._connection.close()

    def data_received(self, data: bytes) -> None:
        if self._head_allowance > 0:
            self._head_allowance -= len(data)
        elif self._body.is_eof() if self._body is not None else not len(self._handler):
            # No body is on its way, and no head is waiting to be taken.
            self._handler.set_exception(HugeHead())
            self._transport.abort()
            return
        self._handler.data_received(data)

    def eof_received(self) -> None:
        self._handler.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._handler.connection_lost(exc)
        if self in self._idle:  # or else its user has yet to learn why
            self.hang_up()


class HugeHead(Exception):
    """More was sent than any status line and headers need."""


class IdleLines:
    """Connections kept for their route's next request. The oldest go before files or memory run out."""

    def __init__(self) -> None:
        open_files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        self._room = _MAX_IDLE if open_files < 0 else min(_MAX_IDLE, open_files // 3)
        self._lines: OrderedDict[Line, None] = OrderedDict()
        self._by_route: dict[Hashable, list[Line]] = {}

    def __contains__(self, line: Line) -> bool:
        return line in self._lines

    def take(self, route: Hashable) -> Line | None:
        while lines := self._by_route.get(route):
            self.discard(line := lines[-1])
            if line.is_usable and monotonic() - line.rested_at < _IDLE_SECONDS:
                return line
            line.hang_up()
        return None

    def add(self, line: Line) -> None:
        self._lines[line] = None
        self._by_route.setdefault(line.route, []).append(line)
        self._room -= line.weight
        while self._room < 0:
            next(iter(self._lines)).hang_up()

    def discard(self, line: Line) -> None:
        if line in self._lines:
            del self._lines[line]
            self._room += line.weight
            (lines := self._by_route[line.route]).remove(line)
            if not lines:
                del self._by_route[line.route]

    def close(self) -> None:
        for line in list(self._lines):
            line.hang_up()
