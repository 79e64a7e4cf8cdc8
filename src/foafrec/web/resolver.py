"""Looking up host names. libcurl looks up none, so it connects only to addresses that the guard can judge."""

import asyncio
import re
import socket
from concurrent.futures import Future
from functools import lru_cache
from time import monotonic

from foafrec.web.messages import Unreachable
from foafrec.web.threads import in_thread

_KEEP_SECONDS = 60
IP_ADDRESS = re.compile(r"[0-9]+(?:\.[0-9]+){3}|.*:.*")


class Resolver:
    """Gives each look-up a thread. In a shared pool, a few dead name servers would hold up every host."""

    def __init__(self) -> None:
        self._look_up = lru_cache(maxsize=1024)(_start)

    async def addresses(self, name: str) -> list[str]:
        """The IP addresses of a name, or of an IP address."""
        if IP_ADDRESS.fullmatch(name):
            return [name]
        looking = self._look_up(name, monotonic() // _KEEP_SECONDS)
        try:
            return looking.result() if looking.done() else await asyncio.wrap_future(looking)
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", 0) == socket.EAI_AGAIN:
                raise Unreachable(f"the name {name} could not be looked up just now") from None
            raise Unreachable(f"there is no host named {name}") from None


def _start(name: str, _period: float) -> Future[list[str]]:
    return in_thread(lambda: [str(at[0]) for *_, at in socket.getaddrinfo(name, None, 0, socket.SOCK_STREAM)])
