"""Limiting the rate of requests to each host. A slow host holds up no other."""

import asyncio
from math import inf
from time import monotonic

from foafrec.settings import Settings
from foafrec.web.messages import Unreachable

_TIMEOUTS_IN_A_ROW = 8  # after so many, a host is left alone
_PAUSE_SECONDS = 600.0


class Throttle:
    """One host's limits: how many requests at once, how far apart, and any pause."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._slots = asyncio.Semaphore(settings.requests_per_host)
        self.users = self._timeouts = 0
        self._last_start = self._paused_until = -inf
        self._delay = 0.0
        self._long_pause = ""  # why the pause is too long to wait out

    async def acquire(self, delay: float) -> None:
        """Wait for a free slot, and until `delay` seconds after the last request began. Then `release`."""
        self.users += 1
        self._delay = max(self._delay, delay)
        try:
            await self._slots.acquire()
        except BaseException:
            self.users -= 1
            raise
        try:
            while (wait := max(self._last_start + delay, self._paused_until) - (now := monotonic())) > 0:
                if self._long_pause and now < self._paused_until:
                    raise Unreachable(
                        self._long_pause,
                        self._paused_until - now,
                        answered=self._timeouts < _TIMEOUTS_IN_A_ROW,
                    )
                await asyncio.sleep(wait)
        except BaseException:
            self.release()
            raise
        self._last_start, self._long_pause = now, ""

    def release(self) -> None:
        self.users -= 1
        self._slots.release()

    def pause(self, seconds: float) -> None:
        """Heed a Retry-After. Requests wait out a short one, and fail during a long one."""
        self._paused_until = max(self._paused_until, monotonic() + seconds)
        if seconds > self._settings.max_delay:
            self._long_pause = f"the host asked to be left alone for {seconds:,.0f} seconds"

    def answered(self) -> None:
        self._timeouts = 0

    def timed_out(self) -> None:
        self._timeouts += 1
        if self._timeouts >= _TIMEOUTS_IN_A_ROW:
            self._paused_until = max(self._paused_until, monotonic() + _PAUSE_SECONDS)
            self._long_pause = f"the host let {_TIMEOUTS_IN_A_ROW} requests in a row time out"

    def is_paced(self, now: float) -> bool:
        return now < max(self._paused_until, self._last_start + self._delay)


class Throttles:
    """A throttle for each host. Idle ones are dropped as more hosts are met."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._hosts: dict[str, Throttle] = {}
        self._sweep_at = 0

    def is_paced(self, name: str) -> bool:
        return name in self._hosts and self._hosts[name].is_paced(monotonic())

    def __getitem__(self, name: str) -> Throttle:
        if (host := self._hosts.get(name)) is None:
            if len(self._hosts) >= self._sweep_at:
                now = monotonic()
                self._hosts = {key: old for key, old in self._hosts.items() if old.users or old.is_paced(now)}
                self._sweep_at = 2 * len(self._hosts) + 1000
            host = self._hosts[name] = Throttle(self._settings)
        return host
