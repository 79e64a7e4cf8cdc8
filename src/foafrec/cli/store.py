"""Opening the store for a command that reports what is in it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from foafrec.dates import day
from foafrec.report.terminal import counted, print_note
from foafrec.settings import DAY, Settings
from foafrec.store import Store
from foafrec.store.outage import offline_since


@contextmanager
def store_to_report(settings: Settings) -> Iterator[Store]:
    """The store, which must exist. A note says so if its copies could not be refreshed."""
    with Store(settings=settings, create=False) as store:
        if (since := offline_since(store)) is not None:
            days = int((time.time() - since) // DAY)
            age = f"{counted(days, 'day')} old" if days > 0 else "from that day"
            print_note(
                f"No host has answered since {day(since)}, so what came from the web is {age}. "
                "Check the network, then run `foafrec crawl`."
            )
        yield store
