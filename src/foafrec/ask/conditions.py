"""What an answer depends on besides the store's contents, for telling whether a kept one is still right."""

import json
import os
import time
from bisect import bisect_right
from collections.abc import Iterable
from hashlib import sha256
from math import inf

from foafrec.ask.decisions import load_decisions
from foafrec.store import Store
from foafrec.store.facts import validity_times
from foafrec.subjects.labels import preferred_language


def conditions_digest(store: Store, people: Iterable[str | None], *more: object) -> str:
    """Of the user's decisions and language, the `people` that a question names, and `more` JSON values."""
    named = [store.settings.me, *people]
    files = [x and os.path.isfile(x) and os.path.realpath(x) for x in named]  # noqa: PTH113 (it may be long)
    everything = [load_decisions(store, private=True), preferred_language(), named, files, *more]
    return sha256(json.dumps(everything, default=sorted, sort_keys=True).encode()).hexdigest()


def current_period(store: Store) -> tuple[float, float]:
    """The time around now in which the clock changes no answer: its start, and the first moment after it."""
    times = [-inf, *validity_times(store, store.settings.clock_skew_seconds), inf]
    following = bisect_right(times, time.time())
    return times[following - 1], times[following]
