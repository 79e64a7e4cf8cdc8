"""Building millions of records without waiting for the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes few cycles, where searching for them can take a third of the time."""
    collecting = gc.isenabled()
    if collecting:  # else another thread may be about to enable it, for good
        gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
