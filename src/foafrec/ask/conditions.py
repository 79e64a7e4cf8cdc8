"""What an answer depends on besides the store's contents, for telling whether a kept one is still right."""

import json
import os
from collections.abc import Iterable
from hashlib import sha256

from foafrec.ask.decisions import load_decisions
from foafrec.store import Store
from foafrec.subjects.labels import preferred_language


def conditions_digest(store: Store, people: Iterable[str | None], *more: object) -> str:
    """Of the user's decisions and language, the `people` that a question names, and `more` JSON values."""
    named = [store.settings.me, *people]
    files = [x and os.path.isfile(x) and os.path.realpath(x) for x in named]  # noqa: PTH113 (it may be long)
    everything = [load_decisions(store, private=True), preferred_language(), named, files, *more]
    return sha256(json.dumps(everything, default=sorted, sort_keys=True).encode()).hexdigest()
