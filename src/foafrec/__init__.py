"""Who is an expert in this subject, according to the people I trust?"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foafrec.errors import FoafrecError
    from foafrec.evaluate.ranking import rank_experts
    from foafrec.logic import Opinion
    from foafrec.settings import Settings
    from foafrec.store import Store

__version__ = "0.1.0"
__all__ = ["FoafrecError", "Opinion", "Settings", "Store", "rank_experts"]

# Loaded on first use, so that `foafrec --help` does not wait for numpy.
_HOMES = {
    "FoafrecError": "errors",
    "Opinion": "logic",
    "Settings": "settings",
    "Store": "store",
    "rank_experts": "evaluate.ranking",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'foafrec' has no attribute {name!r}")
    return getattr(import_module(f"foafrec.{_HOMES[name]}"), name)
