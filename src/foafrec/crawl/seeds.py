"""The seeds, and what they no longer lead to."""

import os
import time
from typing import NamedTuple

from foafrec.crawl.lock import crawl_lock, refuse_if_damaged
from foafrec.errors import NotFound
from foafrec.store import Store, schedule
from foafrec.store.history import trim_history
from foafrec.store.space import sweep
from foafrec.store.status import DocumentStatus, status_of
from foafrec.store.urls import forget_urls, unreached
from foafrec.web import as_url


class Seed(NamedTuple):
    url: str
    status: DocumentStatus | None
    """None until it has been visited."""


def list_seeds(store: Store) -> list[Seed]:
    return [Seed(url, status_of(store, url)) for url in schedule.seeds(store)]


def drop_seed(store: Store, source: str | os.PathLike[str]) -> str:
    """Stop crawling from a seed, and return its URL. What it led to stays until it is pruned."""
    url = as_url(os.fspath(source))
    if url not in schedule.seeds(store):
        raise NotFound(f"{url} is not a seed. `foafrec seeds` lists them.")
    schedule.remove_seed(store, url)
    return url


def prune(store: Store, *, dry_run: bool = False) -> list[str]:
    """Delete the documents that no seed leads to, except through what is blocked, and return their URLs.

    Keys and signing times are kept, so that revocations hold and rollbacks are still seen.
    """
    if dry_run:
        return unreached(store)
    with crawl_lock(store):
        refuse_if_damaged(store)
        with store.transaction():
            urls = unreached(store)
            forget_urls(store, urls)
            trim_history(store, time.time())
        sweep(store)
    return urls
