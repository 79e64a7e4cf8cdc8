"""The full evaluation of one person, from the standpoint of their nearest gateway."""

from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from foafrec.evaluate.ranking.chains import Chains
from foafrec.evaluate.ranking.cutset import Algebra, Cutset, T, Trust, arithmetic
from foafrec.evaluate.ranking.independence import Captives
from foafrec.evaluate.ranking.lowering import lower, objections
from foafrec.evaluate.ranking.network import Statements
from foafrec.evaluate.ranking.widening import FAINT, Widening
from foafrec.logic.calculi import Masses

_MOST_STRAY = 0.02
"""Strays that weigh more than this, beside the rest, are no longer faint."""


class Hearing:
    """The opinions of one person that were heard, and what they come to.

    Nearly always that is one cutset. But a faint opinion whose author is in the middle of a widened stretch
    has no place in it, and undoing the widening would give that opinion a large effect. Such strays get a
    cutset of their own, and the main one gives way by as much as they weigh, so that nothing counts twice.
    """

    def __init__(self, main: Cutset, last_links: Statements, strays: Cutset | None = None) -> None:
        self.gateway, self.last_links = main.gateway, last_links
        self.cutsets = [main, strays] if strays else [main]
        self._network = main.chains.network
        self._arithmetic = arithmetic(self._network, last_links)
        self.values = [cutset.value(self._arithmetic) for cutset in self.cutsets]
        self.stray_share = 0.0
        if strays:
            weight, stray_weight = (value.opinion[0] + value.opinion[1] for value in self.values)
            self.stray_share = stray_weight and stray_weight / (weight + stray_weight)
        self.opinion = self._join(self._arithmetic, [value.opinion for value in self.values])

    def edges(self) -> list[int]:
        return [edge for cutset in self.cutsets for edge in cutset.heard[cutset.person]]

    def value(self, algebra: Algebra[T, Trust]) -> T:
        return self._join(algebra, [cutset.value(algebra).opinion for cutset in self.cutsets])

    def _join(self, algebra: Algebra[T, Trust], values: list[T]) -> T:
        if len(values) == 1:
            return values[0]
        giving_way = algebra.lowering(self.gateway, 1 - self.stray_share, -1)
        return algebra.fuse([algebra.discount(giving_way, values[0]), values[1]])

    def has_total_conflict(self) -> bool:
        """Whether opposite certainties meet anywhere in it."""
        conflicts = []

        def fuse(opinions: Sequence[Masses]) -> Masses:
            conflicts.append(
                any(d + u == 0 for _, d, u in opinions) and any(b + u == 0 for b, _, u in opinions)
            )
            return self._arithmetic.fuse(opinions)

        self.value(self._arithmetic._replace(fuse=fuse))
        return any(conflicts)

    def worths(self) -> dict[int, Masses]:
        """Each opinion that was heard, and what it alone is worth to the gateway."""
        along, discount = self._arithmetic.along, self._arithmetic.discount
        source_of = self._network.source_of
        worths = {}
        for cutset, value in zip(self.cutsets, self.values, strict=True):
            voice, above = {self.gateway: 1.0}, cutset.above
            for member, trust in reversed(value.trusts.items()):
                voice[member] = along(voice[above[member]], trust)
            for edge in cutset.heard[cutset.person]:
                worths[edge] = discount(voice[source_of[edge]], self.last_links[edge])
        return worths


def hear(chains: Chains, gateway: int, person: int, last_links: Statements, without: int = -1) -> Hearing:
    """Hear every opinion of `person` but the edge `without`, through `chains` that avoid them."""
    offers = [offer for offer in chains.offers(person, last_links.cost) if offer[1] != without]
    own = next((e for _, e in chains.offers(person, chains.network.step) if e != without), -1)
    plant = partial(planted, chains, gateway, person)
    hearing, captives = _hear(offers, plant, last_links, own)
    if not (detours := captives.detours(hearing.values[0])):
        return hearing
    second, _ = _hear(offers, partial(plant, detours=detours), last_links, own)
    return second if second.opinion[2] < hearing.opinion[2] * (1 - 1e-6) else hearing


def _hear(
    offers: list[tuple[int, int]], plant: Callable[[list[int]], Cutset], last_links: Statements, own: int
) -> tuple[Hearing, Captives]:
    """`offers` are the opinions, cheapest first, and `own` ends the person's strongest chain."""
    weighty = [edge for cost, edge in offers if cost <= offers[0][0] + FAINT]
    faint = [(cost - offers[0][0], edge) for cost, edge in offers[len(weighty) :]]
    # A go-between's own chain is in place before they are widened. The same order gives the same result here.
    weighty.sort(key=own.__ne__)
    main = plant(weighty)
    strays, captives = _grow(main, faint)
    if not strays:
        return Hearing(main, last_links), captives
    apart = plant(strays)
    lower(apart, objections(apart, apart.go_betweens))
    hearing = Hearing(main, last_links, apart)
    if hearing.stray_share <= _MOST_STRAY:
        return hearing, captives
    main = plant([edge for _, edge in offers])
    _, captives = _grow(main, [])
    return Hearing(main, last_links), captives


def planted(
    chains: Chains, gateway: int, person: int, edges: list[int], detours: Mapping[int, int] | None = None
) -> Cutset:
    """The tree of the chains to `edges`, in which all of them fit."""
    cutset = Cutset(chains, gateway, person, detours or {})
    for edge in edges:
        cutset.add(edge)
    return cutset


def _grow(cutset: Cutset, waiting: list[tuple[int, int]]) -> tuple[list[int], Captives]:
    """Widen and lower, a round for each degree of faintness, so that the faint cannot upset the weighty.

    Returns those of the `waiting` opinions of the person that did not fit, and who is captured.
    """
    target_of = cutset.chains.network.target_of
    widening, strays = Widening(cutset), []
    waiting = waiting + widening.widen(0)
    unheard, captives = objections(cutset, cutset.go_betweens), Captives(cutset)
    while waiting:
        waiting.sort()
        done, floor = len(cutset.go_betweens), waiting[0][0]
        due = bisect(waiting, (floor + FAINT,))
        for _, edge in waiting[:due]:
            if target_of[edge] != cutset.person:
                widening.hear(edge)
            elif not cutset.add(edge):
                strays.append(edge)
        waiting[:due] = [(floor + faintness, edge) for faintness, edge in widening.widen(done)]
        unheard += objections(cutset, cutset.go_betweens[done:])
    lower(cutset, unheard)
    return strays, captives
