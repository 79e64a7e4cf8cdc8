"""An httpx transport on libcurl, which applies the address guard, proxies, and the limits of time and size.

A request has the extensions that `translation.to_httpx` gives it. A response's "scope" extension is the scope
of the server that sent it. Only a 200 or 203 has a body, which may end a little after the limit of size.
"""

import os
import re
import socket
from contextlib import closing, suppress
from functools import lru_cache
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

import certifi
import httpx
import pycurl

from foafrec.errors import InvalidValue, Refused
from foafrec.model.hosts import DEFAULT_PORTS
from foafrec.web import guard
from foafrec.web.deadlines import Clock, Deadline
from foafrec.web.messages import NetworkScope, TransientError, Unreachable, too_large
from foafrec.web.proxies import proxy_for
from foafrec.web.resolver import IP_ADDRESS, Resolver
from foafrec.web.translation import WITH_CONTENT

_MAX_CONNECTIONS = 512
_IN_MEMORY = 64 * 1024  # larger bodies wait on disk, so that hundreds of downloads at once take little memory
_BYTES_FOR_A_SECOND = 256 * 1024  # a download at least this fast never runs out of time
_DRAIN_SECONDS = 0.1
_STATUS = re.compile(rb"HTTP/\S+ +([2-9]\d\d|101)")  # any other is only an interim answer
_BLANK_LINE = re.compile(rb"\n\r?\n")
_FIELD = re.compile(rb"^([^\s:]+):[ \t]*([^\r\n]*)", re.MULTILINE)
_E_TOO_LARGE = 100  # which pycurl has no name for

_FIXED_OPTIONS = {
    pycurl.PROTOCOLS: pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS,
    pycurl.NOPROXY: "",  # see `proxies`
    pycurl.PATH_AS_IS: 1,  # the path that robots.txt allowed
    pycurl.NOSIGNAL: 1,
    pycurl.MAXAGE_CONN: 15,
    pycurl.SSL_OPTIONS: pycurl.SSLOPT_NO_REVOKE,  # on Windows, the check would fetch URLs past the guard
}


class _Route(NamedTuple):
    """How to reach one origin."""

    origin: bytes
    host: str
    proxy: str
    peer: str  # the host to connect to, which is the proxy if there is one
    peer_port: int
    peer_is_name: bool  # and not an IP address


class CurlTransport(httpx.AsyncBaseTransport):
    """Running out of time raises httpx.ReadTimeout if the body had begun, or else ConnectTimeout."""

    def __init__(self, timeout: float) -> None:
        self._timeout, self._clock, self._resolver = timeout, Clock(), Resolver()
        self._route = lru_cache(maxsize=1024)(_find_route)
        self._scope_of = lru_cache(maxsize=1024)(guard.scope_of)
        # Two pools, so that a connection to a private IP address is never reused for a public document.
        self._guarded, self._unguarded = _connection_pool(), _connection_pool()
        self._idle_handles: list[pycurl.Curl] = []

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        route = self._route(request.url.scheme, request.url.userinfo, request.url.netloc)
        deadline = Deadline(self._clock, self._timeout)
        with closing(_Transfer(request, route, deadline)) as transfer:
            try:
                async with deadline:
                    await self._perform(transfer)
            except TimeoutError:
                if not transfer.needs_no_body():
                    raise (httpx.ReadTimeout if transfer.size else httpx.ConnectTimeout)("") from None
            return transfer.response()

    async def aclose(self) -> None:
        await self._guarded.aclose()
        await self._unguarded.aclose()

    async def _perform(self, transfer: "_Transfer") -> None:
        route = transfer.route
        if route.proxy:
            addresses = []
            with suppress(Unreachable):
                addresses = await self._resolver.addresses(route.host)
            transfer.scope = guard.scope_behind_proxy(route.host, addresses, transfer.scope)
        addresses = await self._resolver.addresses(route.peer) if route.peer_is_name else []
        curl = self._idle_handles.pop() if self._idle_handles else _new_handle()
        transfer.configure(curl, addresses)
        try:
            await (self._guarded if transfer.is_guarded else self._unguarded).add_handle(curl)
        except pycurl.error as error:
            transfer.check(curl, *error.args)
        finally:
            if not route.proxy:
                transfer.scope = self._scope_of(curl.getinfo(pycurl.PRIMARY_IP))
            self._idle_handles.append(curl)


class _Transfer:
    """One request and what has come back so far. libcurl calls its methods, which must not raise."""

    def __init__(self, request: httpx.Request, route: _Route, deadline: Deadline) -> None:
        self._request, self.route, self._deadline = request, route, deadline
        self._max_bytes: int = request.extensions["max_bytes"]
        self.scope: NetworkScope = request.extensions["scope"]
        self.is_guarded = self.scope is NetworkScope.PUBLIC and not route.proxy
        self._heads = bytearray()  # libcurl limits their size
        self._status, self._fields = 0, b""
        self._first_chunk, self.size = b"", 0
        self._rest: IO[bytes] | None = None  # most bodies have no more
        self._may_connect = False  # whether the guard allowed any of the host's addresses
        self._failure: Exception | None = None

    def close(self) -> None:
        del self._deadline  # an idle handle keeps this object, and would keep the task and its result too
        if self._rest:
            with suppress(OSError):  # a full disk, which has been reported
                self._rest.close()

    def configure(self, curl: pycurl.Curl, addresses: list[str]) -> None:
        request, route = self._request, self.route
        curl.setopt(pycurl.URL, route.origin + request.extensions["target"])
        curl.setopt(pycurl.HTTPHEADER, list(map(b": ".join, request.headers.raw)))
        curl.setopt(pycurl.PROXY, route.proxy)
        is_name = route.peer_is_name
        curl.setopt(pycurl.RESOLVER_START_FUNCTION, lambda: int(is_name))  # 1 forbids a look-up of its own
        if is_name:
            listed = ",".join(f"[{ip}]" if ":" in ip else ip for ip in addresses if "%" not in ip)
            curl.setopt(pycurl.RESOLVE, [f"+{route.peer}:{route.peer_port}:{listed}"])
        curl.setopt(pycurl.MAXFILESIZE_LARGE, 0 if request.extensions["truncate"] else self._max_bytes + 1)
        curl.setopt(pycurl.OPENSOCKETFUNCTION, self._on_connect)
        curl.setopt(pycurl.HEADERFUNCTION, self._heads.extend)
        curl.setopt(pycurl.WRITEFUNCTION, self._on_data)

    def _on_connect(self, _purpose: int, target: Any) -> int:
        """Judge the very IP address that is about to be connected to, whatever name led to it."""
        if not self.is_guarded or guard.is_public(target.addr[0]):
            self._may_connect = True
            with suppress(OSError):
                return open_socket(target)
        return pycurl.SOCKET_BAD  # and the host's other addresses are still tried

    def _on_data(self, chunk: bytes) -> int | None:
        """Returns 0 to end the transfer."""
        self.size += len(chunk)
        if self.needs_no_body():  # reading a short one to its end keeps the connection open
            self._deadline.seconds_left = min(self._deadline.seconds_left, _DRAIN_SECONDS)
            return 0 if self.size > _IN_MEMORY else None
        self._deadline.seconds_left += len(chunk) / _BYTES_FOR_A_SECOND
        try:
            if self._first_chunk:
                self._rest = self._rest or SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
                self._rest.write(chunk)
                self._rest.flush()
            else:
                self._first_chunk = chunk
        except OSError as error:
            self._failure = Unreachable(f"there is no room to download it: {error.strerror}")
        return 0 if self._failure or self.size > self._max_bytes else None

    def needs_no_body(self) -> bool:
        """Whether the headers have come, and are those of a redirect, an error or the like."""
        if not self._status:
            *_, head, _ = b"", *_BLANK_LINE.split(self._heads)  # a proxy's or an interim one may come first
            if status := _STATUS.match(head):
                self._status, self._fields = int(status[1]), bytes(head)
        return self._status not in (0, *WITH_CONTENT)

    def response(self) -> httpx.Response:
        if not (self.needs_no_body() or self._status):
            raise TransientError("the server hung up without an answer")
        body = self._first_chunk
        if self._rest:
            self._rest.seek(0)
            body += self._rest.read()
        stream, headers = httpx.ByteStream(body), _FIELD.findall(self._fields)
        return httpx.Response(self._status, headers=headers, stream=stream, extensions={"scope": self.scope})

    def check(self, curl: pycurl.Curl, code: int, message: str) -> None:
        """Raise libcurl's error in our own words, unless all that is needed has come."""
        host = self.route.host
        if self._failure:
            raise self._failure
        if (tunnel := curl.getinfo(pycurl.HTTP_CONNECTCODE)) >= 300:
            raise Unreachable(f"the proxy answered HTTP {tunnel}")
        if self.needs_no_body() or self.size > self._max_bytes:
            return
        match code:
            case pycurl.E_COULDNT_CONNECT if self.is_guarded and not self._may_connect:
                raise guard.forbidden(host)
            case pycurl.E_COULDNT_CONNECT | pycurl.E_ABORTED_BY_CALLBACK | pycurl.E_OPERATION_TIMEDOUT:
                errno = curl.getinfo(pycurl.OS_ERRNO)
                cause = os.strerror(errno).lower() if errno else "no IP address of it answers"
                raise TransientError(
                    f"cannot connect to {'the proxy' if self.route.proxy else host}: {cause}"
                )
            case pycurl.E_PEER_FAILED_VERIFICATION:
                cause = message.rpartition(": ")[2]
                raise Unreachable(f"the TLS certificate of {host} is not trusted: {cause:.200}")
            case pycurl.E_SSL_CACERT_BADFILE:
                raise InvalidValue(f"The certificates that SSL_CERT_FILE names cannot be read: {message}")
            case pycurl.E_SSL_CONNECT_ERROR:
                raise Unreachable(f"no TLS connection could be agreed with {host}")
            case pycurl.E_URL_MALFORMAT:
                raise Refused("it is not a well-formed URL")
            case pycurl.E_FILESIZE_EXCEEDED:
                raise too_large(self._max_bytes)
            case pycurl.E_UNSUPPORTED_PROTOCOL | pycurl.E_FTP_WEIRD_SERVER_REPLY:
                raise Unreachable("the answer is not valid HTTP")
        if code == _E_TOO_LARGE or len(self._heads) > 4 * _IN_MEMORY:
            raise Refused("its headers are larger than the limit")
        if self._status:
            raise TransientError("the connection broke before the whole of it had come", answered=True)
        raise TransientError("the server hung up without an answer")


def open_socket(target: Any) -> int:
    """Every connection's socket is made here."""
    return socket.socket(target.family, target.socktype, target.protocol).detach()


def _find_route(scheme: str, userinfo: bytes, authority: bytes) -> _Route:
    origin = b"%b://%b%b" % (scheme.encode(), userinfo and userinfo + b"@", authority)
    host, port = _host_and_port(httpx.URL(origin.decode()))
    proxy = proxy_for(scheme, host, port)
    if not proxy:
        return _Route(origin, host, "", host, port, not IP_ADDRESS.fullmatch(host))
    peer, peer_port = _host_and_port(proxy)
    userinfo = proxy.userinfo and proxy.userinfo + b"@"
    spelled = f"[{peer}]" if ":" in peer else peer  # with its port, since libcurl's default is 1080
    proxy_url = f"{proxy.scheme}://{userinfo.decode()}{spelled}:{peer_port}"
    return _Route(origin, host, proxy_url, peer, peer_port, not IP_ADDRESS.fullmatch(peer))


def _host_and_port(url: httpx.URL) -> tuple[str, int]:
    return url.raw_host.decode(), url.port or DEFAULT_PORTS[url.scheme]


def _connection_pool() -> pycurl.AsyncCurlMulti:
    open_files = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
    pool = pycurl.AsyncCurlMulti()
    pool.setopt(
        pycurl.M_MAXCONNECTS, min(_MAX_CONNECTIONS, open_files // 3) if open_files > 0 else _MAX_CONNECTIONS
    )
    return pool


def _new_handle() -> pycurl.Curl:
    curl = pycurl.Curl()
    for option, value in _FIXED_OPTIONS.items():
        curl.setopt(option, value)
    # The authorities to trust. What libcurl finds by itself depends on how it was built.
    bundle = os.environ.get("SSL_CERT_FILE") or None
    folder = None if bundle else os.environ.get("SSL_CERT_DIR") or None
    bundle = None if folder else bundle or certifi.where()
    for option in (pycurl.CAINFO, pycurl.PROXY_CAINFO):
        curl.setopt(option, bundle and os.fsencode(bundle))
    for option in (pycurl.CAPATH, pycurl.PROXY_CAPATH):
        with suppress(pycurl.error):  # Windows's TLS library reads no folders
            curl.setopt(option, folder and os.fsencode(folder))
    return curl
