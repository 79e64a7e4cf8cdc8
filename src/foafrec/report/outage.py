"""The note on a result that rests on copies which could not be refreshed."""

import time

from foafrec.dates import day
from foafrec.report.terminal import counted, print_note
from foafrec.settings import DAY
from foafrec.store import Store
from foafrec.store.outage import offline_since


def print_outage(store: Store) -> None:
    if (since := offline_since(store)) is not None:
        days = int((time.time() - since) // DAY)
        age = f"{counted(days, 'day')} old" if days > 0 else "from that day"
        print_note(
            f"No host has answered since {day(since)}, so what came from the web is {age}. "
            "Check the network, then run `foafrec crawl`."
        )
