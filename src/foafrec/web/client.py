"""Fetching a URL or a local file. The rest of foafrec makes every request through this."""

from typing import TYPE_CHECKING, Self

from foafrec.errors import Refused
from foafrec.settings import Settings
from foafrec.web.files import as_url, read_file
from foafrec.web.messages import NetworkScope, Request, Response, Send, Unreachable
from foafrec.web.redirects import follow
from foafrec.web.threads import in_thread, run

if TYPE_CHECKING:
    import httpx

    from foafrec.web.politeness import PoliteSender

RDF_TYPES = (
    "text/turtle, application/rdf+xml, application/ld+json;q=0.9, application/n-triples;q=0.9, "
    "text/html;q=0.5, application/xhtml+xml;q=0.5, */*;q=0.1"
)


class Client:
    """Use it in `async with`, on an event loop from `threads.run`.

    An httpx `transport` replaces the network, and the address guard with it.
    """

    def __init__(self, settings: Settings, *, transport: "httpx.AsyncBaseTransport | None" = None) -> None:
        self._settings, self._transport = settings, transport
        self._sender: PoliteSender | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._sender:
            await self._sender.close()

    async def get(
        self,
        url: str,
        *,
        scope: NetworkScope,
        max_bytes: int,
        accept: str = RDF_TYPES,
        etag: str = "",
        last_modified: str = "",
        heed_robots: bool = True,
        send: Send | None = None,
    ) -> Response:
        """Answer with status 200, 304, 404 or 410, or raise Refused or Unreachable.

        `etag` and `last_modified` go to each URL on the way, so a 304 is about `Response.url`.
        `send` takes each request in place of `self.send`, and may hand it to another process's client.
        """
        request = Request(url, NetworkScope(scope), max_bytes, accept, etag, last_modified, heed_robots)
        return await follow(request, send or self.send, self._settings.max_redirects)

    async def send(self, request: Request) -> Response:
        """Make one request, and follow no redirect."""
        if request.url[:5].lower() == "file:":
            if request.scope < NetworkScope.FILES:
                raise Refused("it is a local file, and nothing from the network may lead to one")
            return read_file(request.url, request.max_bytes, request.etag)
        if self._settings.offline:
            raise Refused("--offline allows local files only")
        return await (self._sender or self._connect()).send(request)

    def is_paced(self, host: str) -> bool:
        """Whether this host's next request may have to wait because of an earlier one from this client."""
        return self._sender is not None and self._sender.throttles.is_paced(host)

    def _connect(self) -> "PoliteSender":
        """Load the HTTP libraries, which local files need not wait for."""
        from foafrec.web.politeness import PoliteSender

        self._sender = PoliteSender(self._settings, self._transport)
        return self._sender


def fetch(source: str, settings: Settings, *, max_bytes: int) -> Response:
    """Get one URL or path that the user typed. That is no crawl, so robots.txt is not asked."""
    url = as_url(source)

    async def get() -> Response:
        async with Client(settings) as client:
            return await client.get(url, scope=NetworkScope.FILES, max_bytes=max_bytes, heed_robots=False)

    try:
        response = in_thread(lambda: run(get())).result()  # a notebook's thread has its own loop
    except (Refused, Unreachable) as error:
        error.args = (f"Cannot read {source}: {error}.",)
        raise
    if response.status == 200:
        return response
    if url.startswith("file:"):
        raise Unreachable(f"There is no file {source}. Check the path; a URL begins with https://.")
    raise Unreachable(f"Cannot read {source}: the server answered HTTP {response.status}. Check the URL.")
