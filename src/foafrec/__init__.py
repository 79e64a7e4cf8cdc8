"""Who is an expert in this subject, according to the people I trust?"""

from typing import TYPE_CHECKING

from foafrec.lazy import on_first_use
from foafrec.version import __version__ as __version__

if TYPE_CHECKING:
    from foafrec.ask.loaded import Snapshot
    from foafrec.errors import FoafrecError
    from foafrec.logic import Opinion
    from foafrec.ranking import rank_experts
    from foafrec.settings import Settings
    from foafrec.store import Store
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "ask.loaded": ["Snapshot"],
            "errors": ["FoafrecError"],
            "ranking": ["rank_experts"],
            "logic": ["Opinion"],
            "settings": ["Settings"],
            "store": ["Store"],
        },
    )

__all__ = ["FoafrecError", "Opinion", "Settings", "Snapshot", "Store", "rank_experts"]
