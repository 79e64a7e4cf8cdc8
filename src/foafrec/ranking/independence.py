"""Undoing a capture.

Whoever praises the viewer's other friends can become their introducer. What those friends say then passes
through one voice and no longer adds up, so the praise would lower results. A second cutset gives them their
own chains back, and the one that holds more evidence stands.
"""

from math import exp

from foafrec.logic.calculi import Masses
from foafrec.ranking.cutset import Cutset, Value
from foafrec.ranking.paths import UNIT

# A second cutset costs time, so in a large one the links must add a share of the evidence that is heard.
_FREE_JUDGES = 10
_SHARE_PER_JUDGE = 0.03
_GREATEST_SHARE = 0.5

_NEGLIGIBLE = 1e-3


class Captives:
    """The go-betweens who have a chain of their own that the cutset refused."""

    def __init__(self, cutset: Cutset) -> None:
        self._cutset = cutset
        self._links = _refused_links(cutset)
        judges = len(set(cutset.above.values()))  # not members, whose number a swarm could raise
        self._bar = min(_GREATEST_SHARE, _SHARE_PER_JUDGE * max(0, judges - _FREE_JUDGES))

    def detours(self, value: Value[Masses, float]) -> dict[int, int]:
        """Their own links, if these would add enough to the cutset's `value`."""
        freed = {}
        for member, (cost, _) in self._links.items():
            worth = exp(-cost / UNIT)
            for speaker in self._cutset.served_by(member):
                b, d, _ = self._cutset.chains.network.calculus.fuse(value.held[speaker])
                worth *= (b + d) * (1 if speaker == member else 1 - value.trusts[speaker])
            freed[member] = worth / (1 - worth)
        total, (b, d, u) = sum(freed.values()), value.opinion
        if total * u <= (b + d) * self._bar:
            return {}
        return {
            member: edge for member, (_, edge) in self._links.items() if freed[member] > total * _NEGLIGIBLE
        }


def _refused_links(cutset: Cutset) -> dict[int, tuple[int, int]]:
    """For each go-between, the cost and edge of the strongest refused chain that branches off their own."""
    chains, network = cutset.chains, cutset.chains.network
    best: dict[int, tuple[int, int]] = {}
    for edge in cutset.refused:
        member, fork = network.target_of[edge], network.source_of[edge]
        offer = chains.cost_of[fork] + network.step_of[edge], edge
        while fork not in cutset.above:
            fork = network.source_of[chains.link_of[fork]]
        if fork != member and chains.passes(member, [fork]):
            best[member] = min(offer, best.get(member, offer))
    return best
