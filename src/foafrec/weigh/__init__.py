"""Analysis of competing hypotheses. Only the `weigh` command and its reports import this package."""

from typing import TYPE_CHECKING

from foafrec.lazy import on_first_use

if TYPE_CHECKING:
    from foafrec.weigh.analysis import analyse
    from foafrec.weigh.live import look_up
    from foafrec.weigh.reading import read_model
else:
    __getattr__ = on_first_use(
        __name__, {"analysis": ["analyse"], "live": ["look_up"], "reading": ["read_model"]}
    )

__all__ = ["analyse", "look_up", "read_model"]
