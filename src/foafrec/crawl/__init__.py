"""Crawling signed documents into a store, and keeping them up to date.

`crawler` runs a crawl. `walk` takes URLs from the `frontier` and has `workers` make each `visit`. `decide`
holds the rules for what a visit changes, and `apply` writes that to the store.
"""

from typing import TYPE_CHECKING

from foafrec.lazy import on_first_use

if TYPE_CHECKING:
    from foafrec.crawl.crawler import crawl
    from foafrec.crawl.ingest import Verification, reconsider, take_in, verify_document
    from foafrec.crawl.seeds import drop_seed, list_seeds, prune
    from foafrec.crawl.statuses import Status, status
    from foafrec.crawl.summary import Summary
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "statuses": ["Status", "status"],
            "seeds": ["drop_seed", "list_seeds", "prune"],
            "ingest": ["Verification", "reconsider", "take_in", "verify_document"],
            "summary": ["Summary"],
            "crawler": ["crawl"],
        },
    )

__all__ = [
    "Status",
    "Summary",
    "Verification",
    "crawl",
    "drop_seed",
    "list_seeds",
    "prune",
    "reconsider",
    "status",
    "take_in",
    "verify_document",
]
