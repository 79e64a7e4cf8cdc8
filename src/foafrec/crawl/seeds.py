"""The seeds, and what they no longer lead to."""

import os
from typing import NamedTuple

from foafrec.crawl.lock import custody, refuse_if_damaged
from foafrec.errors import NotFound
from foafrec.store import Store, schedule
from foafrec.store.addresses import Standing, forget_addresses, standing_of, unreached
from foafrec.web import as_url


class Seed(NamedTuple):
    url: str
    standing: Standing | None
    """None until it has been visited."""


def list_seeds(store: Store) -> list[Seed]:
    return [Seed(url, standing_of(store, url)) for url in schedule.seeds(store)]


def drop_seed(store: Store, source: str | os.PathLike[str]) -> str:
    """Stop crawling from a seed, and return its address. What it led to stays until it is pruned."""
    url = as_url(os.fspath(source))
    if url not in schedule.seeds(store):
        raise NotFound(f"{url} is not a seed. `foafrec seeds` lists them.")
    schedule.remove_seed(store, url)
    return url


def prune(store: Store, *, dry_run: bool = False) -> list[str]:
    """Delete the documents that no seed leads to, and return their addresses.

    Keys and signing times are kept, so that revocations hold and rollbacks are still seen.
    """
    if dry_run:
        return unreached(store)
    with custody(store):
        refuse_if_damaged(store)
        with store.transaction():
            urls = unreached(store)
            forget_addresses(store, urls)
    return urls
