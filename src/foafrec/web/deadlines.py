"""Time limits that stand still while the event loop is blocked.

While this process parses a large document, an honest server's answer lies unread. A limit by the wall clock,
such as libcurl's, would blame the server. These limits count the ticks of a short timer instead.
"""

import asyncio
from typing import Any

_TICK = 0.1


class Deadline:
    """In a `with` block, it raises TimeoutError once `seconds_left`, which may be changed, has run out."""

    def __init__(self, clock: "Clock", seconds: float) -> None:
        self._clock, self.seconds_left = clock, seconds

    def __enter__(self) -> None:
        self._clock.watch(self)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._clock.release(self) and kind is asyncio.CancelledError:
            raise TimeoutError


class Clock:
    """Cancels each task whose deadline has run out."""

    def __init__(self) -> None:
        self._running: dict[Deadline, asyncio.Task[Any]] = {}
        self._expired: dict[Deadline, asyncio.Task[Any]] = {}
        self._timer: asyncio.TimerHandle | None = None

    def watch(self, deadline: Deadline) -> None:
        task = asyncio.current_task()
        assert task
        self._running[deadline] = task
        self._timer = self._timer or task.get_loop().call_later(_TICK, self._tick)

    def release(self, deadline: Deadline) -> bool:
        """Stop watching. Returns whether this deadline, and nothing else, has cancelled its task."""
        return not self._running.pop(deadline, None) and not self._expired.pop(deadline).uncancel()

    def _tick(self) -> None:
        for deadline, task in list(self._running.items()):
            if deadline.seconds_left <= 0:
                self._expired[deadline] = self._running.pop(deadline)
                task.cancel()
            deadline.seconds_left -= _TICK
        self._timer = asyncio.get_running_loop().call_later(_TICK, self._tick) if self._running else None
