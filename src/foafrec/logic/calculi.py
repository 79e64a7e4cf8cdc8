"""Five ways to reason under uncertainty, each a small value that the one evaluator is given.

Every formula here takes either floats or numpy arrays, so one person and a million are treated alike.
"""

from collections.abc import Callable, Sequence
from itertools import starmap
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from foafrec.errors import InvalidValue

Number = Any
"""A float, or an array of them."""

Masses = tuple[Number, Number, Number]
"""Belief, disbelief and uncertainty."""

Evidence = tuple[Number, ...]
"""An opinion in the form in which fusing is a plain sum or maximum, and so has no order."""

# Standing in for no uncertainty, this makes dogmatic opinions outweigh all others, and each other equally.
_NEXT_TO_NOTHING = 1e-200


def _as_given(*masses: Number) -> Evidence:
    return masses


def _scale(trust: Number, said: Masses) -> Masses:
    b, d, u = said
    return trust * b, trust * d, 1 - trust + trust * u


class Calculus(NamedTuple):
    """How opinions are discounted along a chain, and fused across chains."""

    weigh: Callable[..., Evidence]
    conclude: Callable[..., Masses]
    cumulative: bool = True
    """Whether evidence adds up. If not, the strongest stands."""
    discount: Callable[[Number, Masses], Masses] = _scale
    """What an opinion is worth to someone with so much belief in its author."""
    along: Callable[[Number, Number], Number] = mul
    """The belief that two links in a row carry."""
    read: Callable[..., Evidence] = _as_given
    """What the calculus sees in a published opinion."""
    fails_on_total_conflict: bool = False

    def fuse(self, opinions: Sequence[Masses]) -> Masses:
        """The opinion that independent `opinions` justify together."""
        if not opinions:
            return 0.0, 0.0, 1.0
        columns = zip(*starmap(self.weigh, opinions))  # noqa: B905 - a keyword slows the hottest call by a tenth
        return self.conclude(*map(sum if self.cumulative else max, columns))

    def fuse_runs(self, opinions: Masses, starts: Number) -> Masses:
        """Fuse each run of `opinions`, from one of `starts` to the next."""
        pool = np.add if self.cumulative else np.maximum
        return self.conclude(*(pool.reduceat(column, starts) for column in self.weigh(*opinions)))

    def down_to(self, voice: Number, limit: Number) -> Number:
        """The belief of a further link that brings the belief `voice` down to `limit`."""
        return limit / voice if self.along is mul else limit


def _observations(b: Number, d: Number, u: Number) -> Evidence:
    u = u + _NEXT_TO_NOTHING
    return b / u, d / u


def _consensus(r: Number, s: Number) -> Masses:
    total = r + s + 1
    return r / total, s / total, (total < 1e150) / total


def _certainties(b: Number, d: Number, u: Number) -> Evidence:
    return 1.0 * (d + u == 0), 1.0 * (b + u == 0)


def _unless_certain(b: Number, d: Number, u: Number, ayes: Number, noes: Number) -> Masses:
    """A certainty overrules all else. Opposite ones are a total conflict, from which nothing follows."""
    aye, no, neither = ayes > 0, noes > 0, ayes + noes == 0
    return neither * b + (aye > no), neither * d + (no > aye), neither * u + (aye & no)


def _log(x: Number) -> Number:
    return np.log(x + _NEXT_TO_NOTHING)


def _commonalities(b: Number, d: Number, u: Number) -> Evidence:
    """Dempster's rule multiplies these. As logarithms, thousands of them do not underflow."""
    return _log(b + u), _log(d + u), _log(u), *_certainties(b, d, u)


def _dempster(true: Number, false: Number, either: Number, ayes: Number, noes: Number) -> Masses:
    greatest = np.maximum(true, false)
    u = np.exp(either - greatest)
    b, d = np.exp(true - greatest) - u, np.exp(false - greatest) - u
    total = b + d + u
    return _unless_certain(b / total, d / total, u / total, ayes, noes)


def _from_factor(factor: Number) -> Masses:
    return np.maximum(factor, 0.0), np.maximum(-factor, 0.0), 1 - abs(factor)


def _certainty_factor(b: Number, d: Number, u: Number) -> Masses:
    return _from_factor(b - d)


def _signed_weight(b: Number, d: Number, u: Number) -> Evidence:
    """MYCIN's three cases are one sum of ±log(1 − |factor|)."""
    return np.sign(d - b) * _log(u), *_certainties(b, d, u)


def _mycin(weight: Number, ayes: Number, noes: Number) -> Masses:
    return _unless_certain(*_from_factor(-np.sign(weight) * np.expm1(-abs(weight))), ayes, noes)


def _belief_and_disbelief(b: Number, d: Number, u: Number) -> Evidence:
    return b, d


def _belief_first(b: Number, d: Number, limit: Number = 1.0) -> Masses:
    d = np.minimum(d, limit - b)
    return b, d, 1 - b - d


def _weakest_link(trust: Number, said: Masses) -> Masses:
    return _belief_first(np.minimum(trust, said[0]), said[1], trust)


def _without_contradiction(b: Number, d: Number) -> Masses:
    """Each loses the `contradiction`, in a form that rounding cannot take below zero."""
    return np.minimum(b, 1 - d), np.minimum(d, 1 - b), abs(1 - b - d)


def contradiction(greatest_belief: Number, greatest_disbelief: Number) -> Number:
    """How far some opinions are from being true together."""
    return np.maximum(greatest_belief + greatest_disbelief - 1, 0.0)


CALCULI = {
    "subjective": Calculus(_observations, _consensus),
    "dempster": Calculus(_commonalities, _dempster, fails_on_total_conflict=True),
    "certainty": Calculus(_signed_weight, _mycin, read=_certainty_factor, fails_on_total_conflict=True),
    "levels": Calculus(
        _belief_and_disbelief, _belief_first, cumulative=False, discount=_weakest_link, along=np.minimum
    ),
    "credal": Calculus(_belief_and_disbelief, _without_contradiction, cumulative=False),
}


def calculus_named(method: str) -> Calculus:
    if method not in CALCULI:
        raise InvalidValue(f'"{method}" is not a method. Choose from: {", ".join(CALCULI)}.')
    return CALCULI[method]
