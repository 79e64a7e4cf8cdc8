"""The operators of subjective logic (Jøsang 2001; deduction from Jøsang, Pope and Daniel 2005)."""

from math import fsum, inf

from foafrec.errors import InvalidValue
from foafrec.logic.opinion import VACUOUS, Opinion


def discount(trust: Opinion, said: Opinion) -> Opinion:
    """What `said` is worth to someone who holds `trust` in its author."""
    g = trust.belief
    b, d, u, a = said
    return Opinion.clamped(g * b, g * d, 1 - g + g * u, a)


def consensus(*opinions: Opinion) -> Opinion:
    """Independent opinions on one proposition, fused by adding their evidence.

    Opinions with no uncertainty hold infinite evidence, so their mean stands and the rest are ignored.
    """
    if not opinions:
        return VACUOUS
    least = min(x.uncertainty for x in opinions)
    # Evidence is b/u and d/u. Scaling it by the least u avoids overflow, and has the right limit at 0.
    weighted = [(least / x.uncertainty if x.uncertainty else 1.0, x) for x in opinions]
    r = fsum(w * x.belief for w, x in weighted)
    s = fsum(w * x.disbelief for w, x in weighted)
    if r + s == 0:
        return Opinion.clamped(0, 0, 1, fsum(x.base_rate for x in opinions) / len(opinions))
    a = fsum(w * (x.belief + x.disbelief) * x.base_rate for w, x in weighted) / (r + s)
    total = r + s + least
    return Opinion.clamped(r / total, s / total, least / total, a)


def belief_despite(belief: float, disbelief: float) -> float:
    """The belief in the consensus of pure belief and pure disbelief, not both 1. For use in long loops."""
    return belief * (1 - disbelief) / (1 - belief * disbelief)


def conjunction(x: Opinion, y: Opinion) -> Opinion:
    """The opinion that two independent propositions are both true."""
    b1, d1, u1, a1 = x
    b2, d2, u2, a2 = y
    u = b1 * u2 + u1 * b2 + u1 * u2
    a = (b1 * u2 * a2 + u1 * a1 * b2 + u1 * a1 * u2 * a2) / u if u else a1 * a2
    return Opinion.clamped(b1 * b2, d1 + d2 - d1 * d2, u, a)


def disjunction(x: Opinion, y: Opinion) -> Opinion:
    """The opinion that at least one of two independent propositions is true."""
    return ~conjunction(~x, ~y)


def deduce(x: Opinion, if_true: Opinion, if_false: Opinion) -> Opinion:
    """The opinion of y, from that of x and those of y given x and given not-x."""
    a = if_true.base_rate
    if abs(a - if_false.base_rate) > 1e-9:
        raise InvalidValue("the two conditionals of a deduction must have the same base rate")
    e = x.expectation
    b, d, u = (e * t + (1 - e) * f for t, f in zip(if_true[:3], if_false[:3], strict=True))
    more_belief = if_true.belief - if_false.belief
    more_disbelief = if_true.disbelief - if_false.disbelief
    k = 0.0
    if min(more_belief, more_disbelief) < 0 < max(more_belief, more_disbelief):
        toward_y = x.base_rate if more_belief > 0 else 1 - x.base_rate
        k = x.uncertainty * min(
            toward_y * abs(more_belief) / a if a > 0 else inf,
            (1 - toward_y) * abs(more_disbelief) / (1 - a) if a < 1 else inf,
        )
    return Opinion.clamped(b - a * k, d - (1 - a) * k, u + k, a)
