"""Time limits that stand still while the event loop is blocked.

While this process parses a large document, an honest server's answer lies unread. A limit by the wall clock,
such as libcurl's, would blame the server. These limits count the ticks of a short timer instead.
"""

import asyncio

_TICK = 0.1


class Deadline:
    """In `async with`, it raises TimeoutError once `seconds_left`, which may be changed, has run out."""

    def __init__(self, clock: "Clock", seconds: float) -> None:
        self._clock, self.seconds_left = clock, seconds
        self.timeout = asyncio.timeout(None)

    async def __aenter__(self) -> None:
        await self.timeout.__aenter__()
        self._clock.watch(self)

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: object
    ) -> None:
        self._clock.running.discard(self)
        await self.timeout.__aexit__(kind, error, None)


class Clock:
    def __init__(self) -> None:
        self.running: set[Deadline] = set()
        self._timer: asyncio.TimerHandle | None = None

    def watch(self, deadline: Deadline) -> None:
        self.running.add(deadline)
        self._timer = self._timer or asyncio.get_running_loop().call_later(_TICK, self._tick)

    def _tick(self) -> None:
        for deadline in list(self.running):
            if deadline.seconds_left <= 0:
                self.running.remove(deadline)
                deadline.timeout.reschedule(0)
            deadline.seconds_left -= _TICK
        self._timer = asyncio.get_running_loop().call_later(_TICK, self._tick) if self.running else None
