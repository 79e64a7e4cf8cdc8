"""Crawling signed documents into a store, and keeping them up to date.

`crawler` runs a crawl. `walk` takes URLs from the `frontier` and has `workers` make each `visit`. `decide`
holds the rules for what a visit changes, and `apply` writes that to the store.
"""

from typing import TYPE_CHECKING

from foafrec.lazy import lazy_exports

if TYPE_CHECKING:
    from foafrec.crawl.crawler import crawl as crawl
    from foafrec.crawl.ingest import Verification as Verification
    from foafrec.crawl.ingest import reconsider as reconsider
    from foafrec.crawl.ingest import take_in as take_in
    from foafrec.crawl.ingest import verify_document as verify_document
    from foafrec.crawl.seeds import drop_seed as drop_seed
    from foafrec.crawl.seeds import list_seeds as list_seeds
    from foafrec.crawl.seeds import prune as prune
    from foafrec.crawl.statuses import Status as Status
    from foafrec.crawl.statuses import status as status
    from foafrec.crawl.summary import Summary as Summary
else:
    __getattr__, __all__ = lazy_exports(__name__)
