"""An opinion from its numbers as people write them: rounded, and with some left out."""

from foafrec.errors import InvalidValue
from foafrec.logic.opinion import Opinion

SUM_TOLERANCE = 0.015
"""How far from 1 shares may sum, and still be taken as rounded."""

_ROUNDING = 1e-12


def completed(
    belief: float | None = None,
    disbelief: float | None = None,
    uncertainty: float | None = None,
    base_rate: float = 0.5,
) -> Opinion:
    """The last number that is not given takes the rest, and any other is 0. Each given one is in [0, 1]."""
    b, d, u = belief or 0.0, disbelief or 0.0, uncertainty or 0.0
    rest = max(round(1 - b - d - u, 15), 0.0)
    if uncertainty is None:
        u = rest
    elif belief is None and disbelief is None and rest:
        raise InvalidValue("an uncertainty needs a belief or a disbelief beside it")
    elif disbelief is None:
        d = rest
    elif belief is None:
        b = rest
    total = b + d + u
    if abs(total - 1) > SUM_TOLERANCE + _ROUNDING:
        raise InvalidValue(f"belief, disbelief and uncertainty sum to {total:g}, not 1")
    if abs(total - 1) > _ROUNDING:
        b, d, u = b / total, d / total, u / total
    return Opinion.clamped(b, d, u, base_rate)
