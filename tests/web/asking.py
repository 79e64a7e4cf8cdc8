"""Asking a Client from a test that is not async."""

import asyncio

from foafrec import FoafrecError, Settings
from foafrec.web import Client, NetworkScope, threads


async def outcome(client, url, **how):
    """The response, or the failure."""
    try:
        return await client.get(url, **{"scope": NetworkScope.FILES, "max_bytes": 1_000_000} | how)
    except FoafrecError as error:
        return error


def session(story, transport=None, **settings):
    """Run `async story(client)`."""

    async def run():
        async with Client(Settings(**settings), transport=transport) as client:
            return await story(client)

    return threads.run(run())


def get(url, settings=None, **how):
    return session(lambda client: outcome(client, url, **how), **settings or {})


def get_all(urls, **settings):
    """Ask for them all at once."""
    return session(lambda client: asyncio.gather(*(outcome(client, url) for url in urls)), **settings)


def moved(to, status=302):
    return status, {"Location": to}, b""


def paths(site):
    return [request.path for request in site.requests]


def failed(result, kind, words):
    return isinstance(result, kind) and words in str(result)
