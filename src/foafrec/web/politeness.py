"""Sending one request politely: obeying robots.txt, waiting for the host's throttle, and retrying."""

import asyncio
import random

import httpx

from foafrec.errors import Refused
from foafrec.model.hosts import host_of
from foafrec.settings import Settings
from foafrec.web.messages import KEY_TYPES, Request, Response, TransientError, Unreachable
from foafrec.web.robots import RobotsCache
from foafrec.web.throttle import Throttle, Throttles
from foafrec.web.translation import from_httpx, to_httpx, user_agent
from foafrec.web.transport import CurlTransport

_FIRST_BACKOFF = 0.25


class PoliteSender:
    def __init__(self, settings: Settings, transport: httpx.AsyncBaseTransport | None) -> None:
        self._settings, self._agent = settings, user_agent(settings.contact)
        self._transport = transport or CurlTransport(settings.timeout)
        self.throttles = Throttles(settings)
        self._robots = RobotsCache(self.send)

    async def close(self) -> None:
        await self._robots.close()
        await self._transport.aclose()

    async def send(self, request: Request) -> Response:
        settings, outgoing, host = self._settings, to_httpx(request, self._agent), host_of(request.url)
        delay = settings.delay
        if request.heed_robots:
            rules = await self._robots.rules(f"{outgoing.url.scheme}://{host}", request.scope)
            rules.check(outgoing.extensions["target"], for_key=request.accept == KEY_TYPES)
            delay = max(delay, min(rules.delay, settings.max_delay))
        attempt = 0
        while True:
            throttle = self.throttles[host]
            await throttle.acquire(delay)
            try:
                return await self._attempt(request, outgoing, throttle)
            except TransientError as error:
                if error.retry_after is not None:
                    throttle.pause(error.retry_after)
                if attempt >= settings.retries or (error.retry_after or 0) > settings.max_delay:
                    raise
            finally:
                throttle.release()
            backoff = min(_FIRST_BACKOFF * 2**attempt, settings.max_delay)
            await asyncio.sleep(backoff * random.uniform(0.5, 1.5))
            attempt += 1

    async def _attempt(self, request: Request, outgoing: httpx.Request, throttle: Throttle) -> Response:
        try:
            incoming = await self._transport.handle_async_request(outgoing)
        except httpx.TimeoutException as error:
            throttle.timed_out()
            limit = f"the time limit of {self._settings.timeout:g} seconds"
            if isinstance(error, httpx.ReadTimeout):
                raise Refused(f"it came too slowly, and was not complete within {limit}") from None
            raise Unreachable(f"no answer came within {limit}") from None
        throttle.answered()
        return await from_httpx(request, incoming)
