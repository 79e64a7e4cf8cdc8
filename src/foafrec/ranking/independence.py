"""Keeping recommenders independent.

Whoever praises several people can become the strongest chain to them all, and their opinions would then stop
adding up. So an opinion takes another chain if it adds more evidence there.
"""

from collections.abc import Sequence

from foafrec.ranking.arrays import items
from foafrec.ranking.offers import LAST, Offers
from foafrec.ranking.paths import FAINT, NEVER
from foafrec.ranking.subgraph import Subgraph

_NEAREST = 3
"""For how many people on a chain, from its author up, other links are tried."""
_OTHER_LINKS = 4
_LINKS_UP = 8
"""How far towards the viewer the effect of an opinion is followed."""
_GOOD_ENOUGH = 2 / 3
"""The part of an opinion's evidence that its strongest chain must add, for no other to be tried."""

_CERTAINTY = 1 + 1e-6
"""More than any weight, so that the evidence in a dogmatic opinion is finite."""


class IndependentChains:
    """Follows the evidence that each go-between holds, in all and against, while they form a tree."""

    def __init__(self, subgraph: Subgraph, offers: Offers, nodes: Sequence[int]) -> None:
        self._subgraph, self._offers, self._nodes, network = subgraph, offers, nodes, subgraph.network
        self._source, self._target, self._step = map(items, (network.source, network.target, network.step))
        self._belief, self._viewer = items(network.referrals.belief), network.viewer
        self._held: dict[int, tuple[float, float]] = {}
        self.evidence = 0.0
        """All that has reached the viewer."""

    def choose(self, opinion: int) -> list[int]:
        """The links by which its author should join, from the author up. Add it to the subgraph next."""
        author, (belief, disbelief, _) = self._source[opinion], self._subgraph.role[opinion]
        weight = belief + disbelief
        against = disbelief / weight
        links = self._subgraph.links_to(author, self._nodes)
        if links and self._source[links[-1]] != self._viewer:
            links = self._best_chain(links, weight, against)
        for link in links:
            evidence = weight / (_CERTAINTY - weight)
            self._held[self._target[link]] = evidence, evidence * against
            author, weight = self._source[link], weight * self._belief[link]
        self.evidence += self._pass_up(author, weight, against, keep=True)
        return links

    def _best_chain(self, usual: list[int], weight: float, against: float) -> list[int]:
        """Others leave the `usual` one near its author, and join the subgraph somewhere else."""
        source, belief, nodes = self._source, self._belief, self._nodes
        best, joint = usual, source[usual[-1]]
        gain = self._gain(usual, weight, against)
        alone = weight * self._offers.strengths[nodes[self._target[usual[0]]]]
        if gain >= alone / (_CERTAINTY - alone) * _GOOD_ENOUGH - FAINT:
            return usual
        onward = weight
        for place, link in enumerate(usual[:_NEAREST]):
            for other in self._best_links(self._target[link]):
                alone = onward * belief[other] * self._offers.strengths[nodes[source[other]]]
                if (
                    alone / (_CERTAINTY - alone) - FAINT <= gain
                    or other == link
                    or self._step[other] >= NEVER
                ):
                    continue
                chain = [*usual[:place], other, *self._subgraph.links_to(source[other], nodes)]
                if (
                    source[chain[-1]] != joint
                    and (found := self._gain(chain, weight, against) - FAINT) > gain
                ):
                    gain, best = found, chain
            onward *= belief[link]
        return best

    def _best_links(self, person: int) -> list[int]:
        """The few edges that give a person the greatest share of trust, and are not faint."""
        best, nodes, share = [(LAST, -1)] * _OTHER_LINKS, self._nodes, self._offers.share
        for bound, edge in zip(*self._offers.to(person), strict=True):
            if bound > best[-1][0]:
                break
            best.append((share(edge, nodes[self._source[edge]]), edge))
            best.sort()
            best.pop()
        return [edge for _, edge in best if edge >= 0]

    def _gain(self, links: list[int], weight: float, against: float) -> float:
        for link in links:
            weight *= self._belief[link]
        return self._pass_up(self._source[links[-1]], weight, against, keep=False)

    def _pass_up(self, member: int, weight: float, against: float, *, keep: bool) -> float:
        """How much the viewer's evidence changes if a member hears this weight, partly `against`."""
        more = weight / (_CERTAINTY - weight)
        held, heard, more_against = self._held, self._subgraph.heard, more * against
        for _ in range(_LINKS_UP):
            if member == self._viewer:
                break
            link, (total, negative) = heard[member][0], held[member]
            if keep:
                held[member] = total + more, negative + more_against
            # A link of belief t scales the evidence e that it passes on by t / (1 + (1 − t)·e).
            trust, member = self._belief[link], self._source[link]
            before, after = trust / (1 + (1 - trust) * total), trust / (1 + (1 - trust) * (total + more))
            more, more_against = (
                more * after * before / trust,
                (negative + more_against) * after - negative * before,
            )
        return abs(more - more_against) + abs(more_against)
