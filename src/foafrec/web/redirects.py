"""A GET is a chain of hops. Each is a plain record, so the process that paces its host can send it."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from foafrec.errors import Refused
from foafrec.web.responses import NetworkScope, Redirect, Response, Unreachable


class Request(NamedTuple):
    url: str
    scope: NetworkScope
    max_bytes: int
    accept: str
    etag: str = ""
    last_modified: str = ""
    heed_robots: bool = True
    cut: bool = False  # take the beginning of a body that is too large


# A hop that is redirected is answered by a Response with that one redirect.
Send = Callable[[Request], Awaitable[Response]]


class RedirectError(Refused):
    """Redirects that lead nowhere."""


async def follow(hop: Request, send: Send, max_redirects: int) -> Response:
    response = await send(hop)
    redirects: tuple[Redirect, ...] = ()
    while response.redirects:
        url = response.redirects[0].url
        if any(url == earlier.url for earlier in redirects):
            raise RedirectError("its redirects go round in a loop")
        if len(redirects) >= max_redirects:
            raise RedirectError(f"it redirects more than the limit of {max_redirects} times")
        redirects += response.redirects
        try:
            response = await send(hop._replace(url=url, scope=response.scope))
        except (Refused, Unreachable) as error:
            error.args = (f"it redirects to {url:.200}: {error}",)
            raise
    return response._replace(redirects=redirects) if redirects else response
