"""An opinion on one proposition."""

from math import inf
from typing import NamedTuple, Self

from foafrec.errors import InvalidValue

PRIOR_WEIGHT = 2.0
"""How many observations it takes to bring uncertainty down to a half."""

ORDER_DECIMALS = 12
"""Opinions are compared after rounding: raw floats lose real ties, and a tolerance is not transitive."""


class _Masses(NamedTuple):
    belief: float
    disbelief: float
    uncertainty: float
    base_rate: float


class Opinion(_Masses):
    """Belief, disbelief and uncertainty, which sum to 1, and the base rate to expect with no evidence.

    The greater opinion has the greater expectation, then the lower uncertainty, then the lower base rate.
    `~opinion` is the opinion that the proposition is false.
    """

    __slots__ = ()

    def __new__(cls, belief: float, disbelief: float, uncertainty: float, base_rate: float = 0.5) -> Self:
        values = (belief, disbelief, uncertainty, base_rate)
        for name, value in zip(cls._fields, values, strict=True):
            if not -1e-9 <= value <= 1 + 1e-9:
                raise InvalidValue(f"{name.replace('_', ' ')} must be from 0 to 1, not {value:g}")
        if abs((total := belief + disbelief + uncertainty) - 1) > 1e-6:
            raise InvalidValue(f"belief, disbelief and uncertainty must sum to 1, not {total:g}")
        return cls.clamped(*values)

    @classmethod
    def clamped(cls, belief: float, disbelief: float, uncertainty: float, base_rate: float = 0.5) -> Self:
        """The result of a formula, which rounding may have pushed just outside [0, 1]."""
        values = (belief, disbelief, uncertainty, base_rate)
        return tuple.__new__(cls, [0.0 if x <= 0 else 1.0 if x > 1 else float(x) for x in values])

    @classmethod
    def from_evidence(cls, positive: float, negative: float = 0, base_rate: float = 0.5) -> Self:
        """The opinion that so many good and bad observations justify."""
        if not (0 <= positive <= 1e300 and 0 <= negative <= 1e300):
            raise InvalidValue(
                f"evidence counts must be finite, and 0 or more, not {positive} and {negative}"
            )
        total = positive + negative + PRIOR_WEIGHT
        return cls(positive / total, negative / total, PRIOR_WEIGHT / total, base_rate)

    @property
    def evidence(self) -> tuple[float, float]:
        """The good and bad observations behind this opinion. With no uncertainty they are infinite."""
        if self.uncertainty == 0:
            return (inf if self.belief else 0.0, inf if self.disbelief else 0.0)
        weight = PRIOR_WEIGHT / self.uncertainty
        return self.belief * weight, self.disbelief * weight

    @property
    def expectation(self) -> float:
        """The probability to act on: belief, and the base rate's share of the uncertainty."""
        return self.belief + self.base_rate * self.uncertainty

    @property
    def is_negative(self) -> bool:
        """Whether it has more disbelief than belief, and so is criticism."""
        return self.disbelief > self.belief

    @property
    def order(self) -> tuple[float, ...]:
        """The key that comparisons use."""
        keys = (self.expectation, -self.uncertainty, -self.base_rate)
        return tuple(round(key, ORDER_DECIMALS) for key in keys)

    def __invert__(self) -> Self:
        return self.clamped(self.disbelief, self.belief, self.uncertainty, 1 - self.base_rate)

    def __lt__(self, other: Self) -> bool:  # type: ignore[override]
        return self.order < other.order

    def __le__(self, other: Self) -> bool:  # type: ignore[override]
        return self.order <= other.order

    def __gt__(self, other: Self) -> bool:  # type: ignore[override]
        return self.order > other.order

    def __ge__(self, other: Self) -> bool:  # type: ignore[override]
        return self.order >= other.order


VACUOUS = Opinion(0, 0, 1)
"""Complete ignorance."""
