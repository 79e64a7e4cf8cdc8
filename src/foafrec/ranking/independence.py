"""Keeping recommenders independent.

Whoever praises several people can become the strongest chain to them all, and their opinions would then stop
adding up. So an opinion takes another chain if it adds more evidence there.
"""

from collections.abc import Callable, Iterator, Sequence
from math import prod

from foafrec.ranking.arrays import items
from foafrec.ranking.paths import FAINT, NEVER
from foafrec.ranking.subgraph import Subgraph

_NEAREST = 3
"""For how many people on a chain, from its author up, other links are tried."""
_LINKS_UP = 8
"""How far towards the viewer the effect of an opinion is followed."""
_GOOD_ENOUGH = 2 / 3
"""The part of an opinion's evidence that its strongest chain must add, for no other to be tried."""

Evidence = tuple[float, float]


def _evidence(trust: float, belief: float, disbelief: float) -> Evidence:
    scale = trust / max(1 - trust * (belief + disbelief), 1e-6)
    return belief * scale, disbelief * scale


class IndependentChains:
    """Follows the evidence that each go-between passes on, while the subgraph is still a tree.

    `offers` gives the edges into a person that may be tried.
    """

    def __init__(self, subgraph: Subgraph, offers: Callable[[int], Sequence[int]]) -> None:
        self._subgraph, self._offers, network = subgraph, offers, subgraph.network
        self._source, self._target, self._step = map(items, (network.source, network.target, network.step))
        self._belief, self._viewer = items(network.referrals.belief), network.viewer
        self._held: dict[int, Evidence] = {}
        self._passed: dict[int, Evidence] = {}

    def choose(self, opinion: int) -> list[int]:
        """The links by which its author should join, from the author up. Add it to the subgraph next."""
        author, (belief, disbelief, _) = self._source[opinion], self._subgraph.role[opinion]
        links = self._best_chain(author, belief, disbelief)
        trust = 1.0
        for link in links:
            member = self._target[link]
            self._held[member] = _evidence(trust, belief, disbelief)
            self._passed[member] = _evidence(trust := trust * self._belief[link], belief, disbelief)
        joint = self._source[links[-1]] if links else author
        self._pass_up(joint, *_evidence(trust, belief, disbelief), keep=True)
        return links

    def _best_chain(self, author: int, belief: float, disbelief: float) -> list[int]:
        best = usual = self._subgraph.links_to(author)
        if not usual or self._source[usual[-1]] == self._viewer:
            return usual
        gain = self._gain(usual, belief, disbelief)
        alone = sum(_evidence(self._subgraph.strength_to(author), belief, disbelief))
        if gain >= alone * _GOOD_ENOUGH - FAINT:
            return usual
        for chain in self._other_chains(usual):
            if (found := self._gain(chain, belief, disbelief) - FAINT) > gain:
                gain, best = found, chain
        return best

    def _other_chains(self, usual: list[int]) -> Iterator[list[int]]:
        """Those that leave the usual one near its author, and join the subgraph somewhere else."""
        for place, link in enumerate(usual[:_NEAREST]):
            for other in self._offers(self._target[link]):
                if other == link or self._step[other] >= NEVER:
                    continue
                chain = [*usual[:place], other, *self._subgraph.links_to(self._source[other])]
                if self._source[chain[-1]] != self._source[usual[-1]]:
                    yield chain

    def _gain(self, links: list[int], belief: float, disbelief: float) -> float:
        trust = prod(map(self._belief.__getitem__, links))
        return self._pass_up(self._source[links[-1]], *_evidence(trust, belief, disbelief), keep=False)

    def _pass_up(self, member: int, positive: float, negative: float, *, keep: bool) -> float:
        """How much the viewer's evidence changes if a go-between gets this much more."""
        for _ in range(_LINKS_UP):
            if member == self._viewer:
                break
            link, (r, s), before = self._subgraph.heard[member][0], self._held[member], self._passed[member]
            r, s = r + positive, s + negative
            after = _evidence(self._belief[link], r / (r + s + 1), s / (r + s + 1))
            if keep:
                self._held[member], self._passed[member] = (r, s), after
            member, positive, negative = self._source[link], after[0] - before[0], after[1] - before[1]
        return abs(positive) + abs(negative)
