"""An httpx transport on aiohttp's connections, which cost a fraction of httpx's own and can be guarded.

A request's "target" extension is its path and query. Its "scope" says what it may touch, and the response's
says what its sender may lead to.
"""

import asyncio
import base64
import os
import socket
import ssl
from collections.abc import AsyncIterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
import httpx
import yarl
from aiohttp.http import HttpProcessingError

from foafrec.errors import FoafrecError, InvalidValue, Refused
from foafrec.web import guard
from foafrec.web.connections import HugeHead, IdleLines, Line, PrivateAddress, Resolver, public_socket
from foafrec.web.responses import NetworkScope, TransientError, Unreachable

_FAILURES = (aiohttp.ClientError, aiohttp.EofStream, HttpProcessingError, HugeHead, OSError)
_UNTIMED = aiohttp.ClientTimeout()  # the caller keeps the time


class _Route(NamedTuple):
    """The way to one origin, worked out once. An aiohttp session would do so for each request."""

    host: str
    target: aiohttp.ClientRequest  # only to connect by
    opening: bytes  # of a request, up to its path
    closing: bytes  # after its path: the version, and the headers that the route needs


class Transport(httpx.AsyncBaseTransport):
    def __init__(self) -> None:
        self._proxies = getproxies_environment()
        self._resolver = Resolver()
        self._idle = IdleLines()
        self._route = lru_cache(maxsize=1024)(self._find_route)
        self._guarded = aiohttp.TCPConnector(limit=0, resolver=self._resolver, socket_factory=public_socket)
        self._unguarded = aiohttp.TCPConnector(limit=0, resolver=self._resolver)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url, scope = request.url, request.extensions["scope"]
        origin = url.scheme, url.netloc, url.userinfo
        route = self._route(*origin)
        proxied = route.target.proxy is not None
        if proxied:
            scope = guard.reach_behind_proxy(route.host, await self._addresses(route.host), scope)
        connector = self._guarded if scope is NetworkScope.PUBLIC and not proxied else self._unguarded
        way = connector, origin  # so a private connection is never lent to a public document
        headers = [b"%b: %b\r\n" % header for header in request.headers.raw]
        message = b"".join([route.opening, request.extensions["target"], route.closing, *headers, b"\r\n"])
        try:
            while True:
                line = self._idle.take(way) or Line(
                    await connector.connect(route.target, [], _UNTIMED), way, self._idle
                )
                try:
                    head, body = await line.exchange(message)
                    break
                except BaseException as error:
                    line.hang_up()
                    # A server may close an idle connection just as we take it up again.
                    if not (line.rested_at and isinstance(error, aiohttp.ClientConnectionError)):
                        raise
        except _FAILURES as error:
            raise _named(error, route.host) from None
        stream, extensions = _Stream(line, body), {"scope": scope if proxied else line.scope}
        return httpx.Response(head.code, headers=head.raw_headers, stream=stream, extensions=extensions)

    async def aclose(self) -> None:
        self._idle.close()
        await self._guarded.close()
        await self._unguarded.close()

    def _find_route(self, scheme: str, authority: bytes, userinfo: bytes) -> _Route:
        origin = yarl.URL(f"{scheme}://{authority.decode()}", encoded=True)
        proxy, secure = self._proxy_for(origin), scheme == "https"
        opening, closing = b"GET ", b" HTTP/1.1\r\nHost: %b\r\n" % authority
        if userinfo:
            closing += b"Authorization: %b\r\n" % _basic(userinfo.decode())
        if proxy and not secure:  # else there is a tunnel, which aiohttp digs
            opening += b"http://" + authority
            if proxy.raw_user:
                closing += b"Proxy-Authorization: %b\r\n" % _basic(proxy.raw_authority.rpartition("@")[0])
        loop, tls = asyncio.get_running_loop(), self._tls if secure else True
        target = aiohttp.ClientRequest("GET", origin, loop=loop, proxy=proxy, ssl=tls)
        return _Route(origin.raw_host or "", target, opening, closing)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        try:
            return httpx.create_ssl_context()
        except OSError as error:
            raise InvalidValue(f"The certificates that SSL_CERT_FILE names cannot be read: {error}") from None

    def _proxy_for(self, url: yarl.URL) -> yarl.URL | None:
        scheme = url.scheme if url.scheme in self._proxies else "all"
        address = self._proxies.get(scheme)
        if not address or proxy_bypass_environment(f"{url.raw_host}:{url.port}", self._proxies):
            return None
        try:
            proxy = yarl.URL(address if "://" in address else f"http://{address}")
        except ValueError:
            proxy = yarl.URL()
        if proxy.scheme not in ("http", "https") or not proxy.host:
            raise InvalidValue(f"{scheme.upper()}_PROXY must be an HTTP proxy, such as http://proxy:3128.")
        return proxy

    async def _addresses(self, host: str) -> list[str]:
        try:
            return [found["host"] for found in await self._resolver.resolve(host)]
        except OSError:
            return []


class _Stream(httpx.AsyncByteStream):
    def __init__(self, line: Line, body: aiohttp.StreamReader) -> None:
        self._line, self._body = line, body

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            while chunk := await self._body.readany():
                yield chunk
                if self._body.at_eof():
                    return
        except _FAILURES:
            raise TransientError("the connection broke before the whole of it had come") from None

    async def aclose(self) -> None:
        self._line.rest()


def _basic(userinfo: str) -> bytes:
    user, _, password = userinfo.partition(":")
    return b"Basic " + base64.b64encode(unquote_to_bytes(f"{user}:{password}"))


def _named(error: Any, host: str) -> FoafrecError:
    """The failure in our own words, which repeat neither what the server sent nor a proxy's password."""
    match error:
        case aiohttp.ClientHttpProxyError():
            return Unreachable(f"the proxy answered HTTP {error.status}")
        case aiohttp.ClientConnectorCertificateError():
            cause = getattr(error.certificate_error, "verify_message", "it does not verify")
            return Unreachable(f"the TLS certificate of {host} is not trusted: {cause}")
        case aiohttp.ClientSSLError():
            return Unreachable(f"no TLS connection could be agreed with {host}")
        case aiohttp.ClientConnectorError(os_error=PrivateAddress()):
            return guard.forbidden(host)
        case aiohttp.ClientConnectorDNSError(os_error=cause):
            if cause.errno == socket.EAI_AGAIN:
                return Unreachable(f"the name {error.host} could not be looked up just now")
            return Unreachable(f"there is no host named {error.host}")
        case aiohttp.ClientConnectorError(os_error=cause):
            whom = "the proxy" if isinstance(error, aiohttp.ClientProxyConnectionError) else host
            why = os.strerror(cause.errno).lower() if cause.errno else "no address of it answers"
            return TransientError(f"cannot connect to {whom}: {why}")
        case aiohttp.InvalidURL():
            return Refused("it is not a well-formed web address")
        case HttpProcessingError() if not error.message.startswith(("Got more than", "Too many")):
            return Unreachable("the answer is not valid HTTP")
        case HttpProcessingError() | HugeHead():
            return Refused("its headers are larger than the limit")
    return TransientError("the server hung up without an answer")
