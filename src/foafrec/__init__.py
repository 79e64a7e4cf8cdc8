"""Who is an expert in this subject, according to the people I trust?"""

from typing import TYPE_CHECKING

from foafrec.lazy import lazy_exports
from foafrec.version import __version__ as __version__

if TYPE_CHECKING:
    from foafrec.ask.snapshot import Snapshot as Snapshot
    from foafrec.errors import FoafrecError as FoafrecError
    from foafrec.logic import Opinion as Opinion
    from foafrec.ranking import rank_experts as rank_experts
    from foafrec.settings import Settings as Settings
    from foafrec.store import Store as Store
else:
    __getattr__, __all__ = lazy_exports(__name__)
