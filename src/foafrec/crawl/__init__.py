"""Gathering signed documents into a store, and keeping them up to date."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foafrec.crawl.overview import Status, status
    from foafrec.crawl.seeds import drop_seed, list_seeds, prune
    from foafrec.crawl.single import Verification, reconsider, take_in, verify_document
    from foafrec.crawl.summary import Summary
    from foafrec.crawl.whole import crawl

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

# Loaded on first use, so that `status` does not wait for the network's libraries.
_MODULES = {
    "overview": ("Status", "status"),
    "seeds": ("drop_seed", "list_seeds", "prune"),
    "single": ("Verification", "reconsider", "take_in", "verify_document"),
    "summary": ("Summary",),
    "whole": ("crawl",),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
