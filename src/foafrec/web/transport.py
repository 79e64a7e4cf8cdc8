"""An httpx transport on aiohttp's connections, which cost a fraction of httpx's own and can be guarded.

A request's "reach" extension says what it may touch; the response's says what its sender may lead to.
"""

import os
import socket
import ssl
from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, cast
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
import httpx
import yarl
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError

from foafrec.errors import FoafrecError, InvalidValue, Refused
from foafrec.web import guard
from foafrec.web.answers import Hiccup, Reach, Unreachable
from foafrec.web.connections import HugeHead, IdleLines, Line, PrivateAddress, Resolver, public_socket

_FAILURES = (aiohttp.ClientError, HttpProcessingError, HugeHead, OSError)
_MAX_HEADER_BYTES = 32 * 1024


class Transport(httpx.AsyncBaseTransport):
    def __init__(self) -> None:
        self._proxies = getproxies_environment()
        self._resolver = Resolver()
        self._idle = IdleLines()
        # Guarded and unguarded are apart, so that a private connection is never lent to a public document.
        self._pools: dict[bool, aiohttp.ClientSession] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url, reach = yarl.URL(str(request.url), encoded=True), request.extensions["reach"]
        proxy = self._proxy_for(url) if self._proxies else None
        if proxy:
            reach = guard.reach_behind_proxy(url.raw_host or "", await self._addresses(url), reach)
        guarded = reach is Reach.PUBLIC and not proxy
        pool = self._pools.get(guarded) or self._open_pool(guarded)
        try:
            answer = await pool.get(
                url,
                headers=[(name.decode(), value.decode()) for name, value in request.headers.raw],
                allow_redirects=False,
                proxy=proxy,
                ssl=self._tls if url.scheme == "https" else True,
            )
        except _FAILURES as error:
            raise _named(error, url.raw_host or "") from None
        line = cast(_Answer, answer).line
        if answer.connection:
            line.await_body()
        extensions = {"reach": reach if proxy else line.reach}
        return httpx.Response(
            answer.status, headers=answer.raw_headers, stream=_Stream(answer), extensions=extensions
        )

    async def aclose(self) -> None:
        for pool in self._pools.values():
            await pool.close()

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        try:
            return httpx.create_ssl_context()
        except OSError as error:
            raise InvalidValue(f"The certificates that SSL_CERT_FILE names cannot be read: {error}") from None

    def _open_pool(self, guarded: bool) -> aiohttp.ClientSession:
        idle = self._idle

        class Watched(aiohttp.ClientRequest):
            async def send(self, conn: Connection) -> aiohttp.ClientResponse:
                transport, handler = conn.transport, conn.protocol
                if transport is None or handler is None or transport.is_closing():
                    raise aiohttp.ServerDisconnectedError
                line = transport.get_protocol()
                if not isinstance(line, Line):
                    line = Line(transport, handler, idle)
                line.await_head()
                conn.add_callback(line.rest)
                answer = cast(_Answer, await super().send(conn))
                answer.line = line
                return answer

        factory = public_socket if guarded else None
        self._pools[guarded] = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, resolver=self._resolver, socket_factory=factory),
            request_class=Watched,
            response_class=_Answer,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # none: the caller keeps the time
            auto_decompress=False,
            read_bufsize=32 * 1024,
            max_field_size=_MAX_HEADER_BYTES,
        )
        return self._pools[guarded]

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

    async def _addresses(self, url: yarl.URL) -> list[str]:
        try:
            return [found["host"] for found in await self._resolver.resolve(url.raw_host or "")]
        except OSError:
            return []


class _Answer(aiohttp.ClientResponse):
    line: Line


class _Stream(httpx.AsyncByteStream):
    def __init__(self, answer: aiohttp.ClientResponse) -> None:
        self._answer = answer

    async def __aiter__(self) -> AsyncIterator[bytes]:
        content = self._answer.content
        try:
            while chunk := await content.readany():
                yield chunk
        except _FAILURES:
            raise Hiccup("the connection broke before the whole of it had come") from None

    async def aclose(self) -> None:
        self._answer.close()  # a connection whose answer was complete is back in the pool already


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
            return Hiccup(f"cannot connect to {whom}: {why}")
        case aiohttp.InvalidURL():
            return Refused("it is not a well-formed web address")
        case aiohttp.ClientResponseError() if not error.message.startswith(("Got more than", "Too many")):
            return Unreachable("the answer is not valid HTTP")
        case aiohttp.ClientResponseError() | HugeHead():
            return Refused("its headers are larger than the limit")
    return Hiccup("the server hung up without an answer")
