"""Time limits that count only the time in which we were listening.

While this process parses a large document, an honest server's answer lies unread. A wall clock would blame
the server. This clock is a chain of short timers, so it all but stands still when the event loop does.
"""

import asyncio

_TICK = 0.1


class Deadlines:
    def __init__(self) -> None:
        self._left: dict[asyncio.Timeout, float] = {}
        self._ticking = False

    def start(self, limit: asyncio.Timeout, seconds: float) -> None:
        """Make an entered `asyncio.timeout(None)` expire after so long, unless it is stopped."""
        self._left[limit] = seconds
        if not self._ticking:
            self._ticking = True
            asyncio.get_running_loop().call_later(_TICK, self._tick)

    def extend(self, limit: asyncio.Timeout, seconds: float) -> None:
        if limit in self._left:
            self._left[limit] += seconds

    def stop(self, limit: asyncio.Timeout) -> None:
        self._left.pop(limit, None)

    def _tick(self) -> None:
        for limit, left in list(self._left.items()):
            if left > 0:
                self._left[limit] = left - _TICK
            else:
                del self._left[limit]
                limit.reschedule(0)
        self._ticking = bool(self._left)
        if self._ticking:
            asyncio.get_running_loop().call_later(_TICK, self._tick)
