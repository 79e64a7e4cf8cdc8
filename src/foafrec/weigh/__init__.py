"""Analysis of competing hypotheses. Only the `weigh` command and its reports import this package."""

from typing import TYPE_CHECKING

from foafrec.lazy import lazy_exports

if TYPE_CHECKING:
    from foafrec.weigh.analysis import analyse as analyse
    from foafrec.weigh.live import look_up as look_up
    from foafrec.weigh.reading import read_model as read_model
else:
    __getattr__, __all__ = lazy_exports(__name__)
