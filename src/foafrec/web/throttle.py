"""Taking turns at each host. Nothing here is shared between hosts, so a slow one holds up no other."""

import asyncio
from math import inf
from time import monotonic

from foafrec.settings import Settings
from foafrec.web.responses import Unreachable

_TIMEOUTS_IN_A_ROW = 8  # after so many, a host is left alone
_REST_SECONDS = 600.0


class Host:
    __slots__ = (
        "_closed",
        "_delay",
        "_last_start",
        "_paused_until",
        "_settings",
        "_slots",
        "_timeouts",
        "users",
    )

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._slots = asyncio.Semaphore(settings.requests_per_host)
        self.users = self._timeouts = 0
        self._last_start = self._paused_until = -inf
        self._delay = 0.0
        self._closed = ""  # why the pause is too long to wait out

    async def enter(self, delay: float) -> None:
        """Wait for a free slot, and until `delay` seconds after the last request began. Then `leave`."""
        self.users += 1
        self._delay = max(self._delay, delay)
        try:
            await self._slots.acquire()
        except BaseException:
            self.users -= 1
            raise
        try:
            while (wait := max(self._last_start + delay, self._paused_until) - (now := monotonic())) > 0:
                if self._closed and now < self._paused_until:
                    raise Unreachable(self._closed, self._paused_until - now)
                await asyncio.sleep(wait)
        except BaseException:
            self.leave()
            raise
        self._last_start, self._closed = now, ""

    def leave(self) -> None:
        self.users -= 1
        self._slots.release()

    def pause(self, seconds: float) -> None:
        """Heed a Retry-After. Requests wait out a short one, and fail during a long one."""
        self._paused_until = max(self._paused_until, monotonic() + seconds)
        if seconds > self._settings.max_delay:
            self._closed = f"the host asked to be left alone for {seconds:,.0f} seconds"

    def answered(self) -> None:
        self._timeouts = 0

    def timed_out(self) -> None:
        self._timeouts += 1
        if self._timeouts >= _TIMEOUTS_IN_A_ROW:
            self._paused_until = max(self._paused_until, monotonic() + _REST_SECONDS)
            self._closed = f"the host let {_TIMEOUTS_IN_A_ROW} requests in a row time out"

    def is_paced(self, now: float) -> bool:
        return now < max(self._paused_until, self._last_start + self._delay)


class Hosts:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._hosts: dict[str, Host] = {}
        self._sweep_at = 0

    def is_paced(self, name: str) -> bool:
        return name in self._hosts and self._hosts[name].is_paced(monotonic())

    def __getitem__(self, name: str) -> Host:
        if (host := self._hosts.get(name)) is None:
            if len(self._hosts) >= self._sweep_at:
                now = monotonic()
                self._hosts = {key: old for key, old in self._hosts.items() if old.users or old.is_paced(now)}
                self._sweep_at = 2 * len(self._hosts) + 1000
            host = self._hosts[name] = Host(self._settings)
        return host
