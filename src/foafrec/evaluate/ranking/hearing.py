"""The full evaluation of one person, from the standpoint of their nearest gateway."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from foafrec.evaluate.ranking.chains import Chains
from foafrec.evaluate.ranking.cutset import Algebra, Cutset, Lowered, arithmetic
from foafrec.evaluate.ranking.lowering import lower
from foafrec.evaluate.ranking.network import Statements
from foafrec.evaluate.ranking.widening import FAINT, Widening
from foafrec.logic.calculi import Masses

T = TypeVar("T")

SILENCE = (0.0, 0.0, 1.0)

_MOST_STRAY = 0.02
"""Strays that weigh more than this, beside the rest, are no longer faint."""


class Hearing:
    """The opinions of one person that were heard, and what they come to.

    Nearly always that is one cutset. But a faint opinion whose author is in the middle of a widened stretch has
    no place in it, and undoing the widening would give that opinion a large effect. Such strays get a cutset of
    their own, and the main one gives way by as much as they weigh, so that nothing counts twice.
    """

    def __init__(self, main: Cutset, last_links: Statements, strays: Cutset | None = None) -> None:
        self.gateway, self.last_links = main.gateway, last_links
        self.cutsets = [main, strays] if strays else [main]
        self._network = main.chains.network
        self._arithmetic = arithmetic(self._network, last_links)
        self._values = [
            cutset.value(self._arithmetic) for cutset in self.cutsets if cutset.heard[main.person]
        ]
        self.stray_share = 0.0
        if strays:
            weight, stray_weight = (b + d for (b, d, _), _ in self._values)
            self.stray_share = stray_weight and stray_weight / (weight + stray_weight)
        self.opinion = self._join(self._arithmetic, [v for v, _ in self._values]) if self._values else SILENCE

    def edges(self) -> list[int]:
        return [edge for cutset in self.cutsets for edge in cutset.heard[cutset.person]]

    def value(self, algebra: Algebra[T]) -> T:
        return self._join(algebra, [cutset.value(algebra)[0] for cutset in self.cutsets])

    def _join(self, algebra: Algebra[T], values: list[T]) -> T:
        if len(values) == 1:
            return values[0]
        giving_way = Lowered(1 - self.stray_share, reason="a faint voice shares these chains")
        return algebra.fuse([algebra.chain(algebra.lowering(self.gateway, giving_way), values[0]), values[1]])

    def worths(self) -> Iterator[tuple[int, Masses]]:
        """Each opinion that was heard, and what it alone is worth to the gateway."""
        discount, source_of = self._network.calculus.discount, self._network.source_of
        for cutset, (_, trusts) in zip(self.cutsets, self._values, strict=False):
            voice = {self.gateway: 1.0}
            for member, trust in reversed(trusts.items()):
                voice[member] = discount(voice[cutset.above[member]], trust)[0]
            for edge in cutset.heard[cutset.person]:
                yield edge, discount(voice[source_of[edge]], self.last_links[edge])


def hear(chains: Chains, gateway: int, person: int, last_links: Statements, without: int = -1) -> Hearing:
    """Hear every opinion of `person` but the edge `without`, through `chains` that avoid them."""
    offers = [
        offer for offer in chains.offers(person, chains.cost, last_links.cost, None) if offer[1] != without
    ]
    weighty = [edge for cost, edge in offers if cost <= offers[0][0] + FAINT]
    faint = [edge for _, edge in offers[len(weighty) :]]
    # A go-between's own chain is in place before they are widened. The same order gives the same result here.
    if (own := chains.link_of[person]) in weighty:
        weighty.insert(0, weighty.pop(weighty.index(own)))

    main, strays = _grow(Cutset(chains, gateway, person), weighty, faint)
    if not strays:
        return Hearing(main, last_links)
    apart = planted(Cutset(chains, gateway, person), strays)
    lower(apart)
    hearing = Hearing(main, last_links, apart)
    if hearing.stray_share > _MOST_STRAY:
        return Hearing(_grow(Cutset(chains, gateway, person), weighty + faint, [])[0], last_links)
    return hearing


def planted(cutset: Cutset, edges: Iterable[int]) -> Cutset:
    """The tree of the chains to `edges`. In a cutset that has not been widened, all of them fit."""
    for edge in edges:
        cutset.add(edge)
    return cutset


def _grow(cutset: Cutset, weighty: list[int], faint: list[int]) -> tuple[Cutset, list[int]]:
    """Returns the cutset, and the faint edges that did not fit."""
    widening = Widening(planted(cutset, weighty))
    widening.hear_weighty()
    strays = [edge for edge in faint if not cutset.add(edge)]
    widening.hear_the_rest()
    lower(cutset)
    return cutset, strays
