"""Following redirects. Each is a new request, so it meets the guard, robots.txt and its host's throttle."""

from foafrec.errors import Refused
from foafrec.web.messages import Redirect, RedirectError, Request, Response, Send, Unreachable


async def follow(request: Request, send: Send, max_redirects: int) -> Response:
    response = await send(request)
    redirects: tuple[Redirect, ...] = ()
    while response.redirects:
        url = response.redirects[0].url
        if any(url == earlier.url for earlier in redirects):
            raise RedirectError("its redirects go round in a loop")
        if len(redirects) >= max_redirects:
            raise RedirectError(f"it redirects more than the limit of {max_redirects} times")
        redirects += response.redirects
        try:
            response = await send(request._replace(url=url, scope=response.scope))
        except (Refused, Unreachable) as error:
            error.args = (f"it redirects to {url:.200}: {error}",)
            raise
    return response._replace(redirects=redirects) if redirects else response
