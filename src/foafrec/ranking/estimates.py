"""The cheap estimate of everyone at once: opinions fused up the tree of introductions, a level at a time."""

import numpy as np

from foafrec.ranking.arrays import Flags, Floats, Ints, first_of_each, greatest, run_starts
from foafrec.ranking.chains import Chains
from foafrec.ranking.hearing import Hearing, planted
from foafrec.ranking.paths import NEVER, strength
from foafrec.ranking.trees import accumulate

LEVELS = 12
"""Of the opinions of one person that share their first so many links, only the weightiest is heard."""

_MERGED = -2
_BATCH = 2**14


class Estimates:
    """Nobody is widened, and nobody is heard whose strongest chain runs through the person in question."""

    def __init__(self, chains: Chains) -> None:
        self._chains, self._network = chains, chains.network
        network, tree, calculus = chains.network, chains.tree, chains.network.calculus
        introduced = chains.link >= 0
        self._depth = chains.depth
        belief = np.ones(network.size)
        belief[introduced] = network.referrals.belief[chains.link[introduced]]
        self._objections, self._factors = self._weightiest_objections()
        self._trust, self._second_trust = calculus.along(belief, self._factors)
        self._critic_places = np.full(network.size, -1)
        criticised = (self._objections[0] >= 0) & (self._depth <= LEVELS)
        self._critic_places[criticised] = tree.first[network.source[self._objections[0][criticised]]]

        edges = np.flatnonzero(
            (network.opinions.cost < NEVER) & ~tree.contains(network.target, network.source)
        )
        edges = edges[np.argsort(network.target[edges] * network.size + tree.first[network.source[edges]])]
        self._edges, holder, masses = self._from_the_depths(edges)
        self._people = network.target[self._edges]
        self.masses = np.zeros((3, network.size))
        """Rows of belief, disbelief and uncertainty."""
        self.masses[2] = 1
        # A batch of people stays in the processor's cache all the way up.
        bounds = np.unique(np.searchsorted(self._people, self._people[::_BATCH])).tolist()
        for batch in map(slice, bounds, [*bounds[1:], None]):
            self._up_the_tree(holder[batch], self._people[batch], masses[:, batch])

    def _weightiest_objections(self) -> tuple[Ints, Floats]:
        """To each go-between: the weightiest, and the weightiest from another of the viewer's branches."""
        chains, network, tree = self._chains, self._network, self._chains.tree
        objections, factors = np.full((2, network.size), -1), np.ones((2, network.size))
        edges, costs, _ = network.objections
        critic, target = network.source[edges], network.target[edges]
        everyone = np.arange(network.size)
        branch = accumulate(np.where(self._depth > 1, tree.parent, everyone), self._depth)[1][critic]
        unheard = ~tree.contains(target, critic) & (edges != chains.link[target])
        for objection, factor in zip(objections, factors, strict=True):
            first = first_of_each(target, np.flatnonzero(unheard), network.size)
            found = first >= 0
            objection[found] = edges[first[found]]
            factor[found] = network.calculus.lowering(
                strength(chains.cost[found]), strength(costs[first[found]])
            )
            unheard &= branch != branch[first[target]]
        return objections, factors

    def _is_tainted(self, members: Ints, person: Ints | int) -> Flags:
        """Whether the weightiest objection to each member comes through `person`, who may not hush them."""
        tree, critic = self._chains.tree, self._critic_places[members]
        return (tree.first[person] <= critic) & (critic <= tree.last[person])

    def _from_the_depths(self, edges: Ints) -> tuple[Ints, Ints, Floats]:
        """The edges that are heard, who holds each within the first levels, and what it is worth to them."""
        network, calculus = self._network, self._network.calculus
        holder, masses = network.source[edges], np.array(network.opinions.of(edges))
        deep = self._depth > LEVELS
        parent = np.where(deep, self._chains.tree.parent, np.arange(network.size))
        voice, top = accumulate(parent, np.where(deep, self._trust, 1.0), calculus.along)
        low = np.flatnonzero(self._depth[holder] >= LEVELS)
        if not len(low):
            return edges, holder, masses
        masses[:, low] = b, d, _ = calculus.discount(voice[holder[low]], tuple(masses[:, low]))
        holder = top[holder]
        run = np.zeros(len(low), np.int64)
        run[run_starts(network.target[edges[low]], holder[low])] = 1
        run = run.cumsum() - 1
        weightiest = first_of_each(
            run, np.flatnonzero(b + d == greatest(run, b + d, len(low))[run]), run[-1] + 1
        )
        heard = np.ones(len(edges), bool)
        heard[np.delete(low, weightiest)] = False
        return edges[heard], holder[heard], masses[:, heard]

    def _up_the_tree(self, holder: Ints, person: Ints, masses: Floats) -> None:
        """The opinions are sorted by person, then in preorder, so that those which meet are neighbours."""
        calculus, (b, d, u) = self._network.calculus, masses
        level = self._depth.astype(np.int8)[holder]
        carried = np.ones(len(holder))  # the trust along the links since an opinion last met another
        for depth in range(level.max(initial=0), -1, -1):
            here = np.flatnonzero(level == depth)
            holders, people = holder[here], person[here]
            follows = np.zeros(len(here) + 1, bool)
            follows[1:-1] = (holders[1:] == holders[:-1]) & (people[1:] == people[:-1])
            meeting = np.flatnonzero(follows[:-1] | follows[1:])
            met, starts = here[meeting], np.flatnonzero(~follows[meeting])
            first = met[starts]
            worths = calculus.discount(carried[met], (b[met], d[met], u[met]))
            b[first], d[first], u[first] = calculus.fuse_runs(worths, starts)
            carried[first] = 1

            trust = self._trust[holders]
            tainted = np.flatnonzero(self._is_tainted(holders, people))
            trust[tainted] = self._second_trust[holders[tainted]]
            carried[here] = calculus.along(trust, carried[here])
            holder[here] = self._chains.tree.parent[holders]
            level[here] = depth - 1
            level[met] = _MERGED
            level[first] = depth - 1
        arrived = np.flatnonzero(level != _MERGED)
        self.masses[:, person[arrived]] = calculus.discount(
            carried[arrived], (b[arrived], d[arrived], u[arrived])
        )

    def extremes(self) -> tuple[Floats, Floats]:
        """The most that one recommender's opinion of each person is worth, for and against."""
        network = self._network
        voice = accumulate(self._chains.tree.parent, self._trust, network.calculus.along)[0]
        b, d, _ = network.calculus.discount(
            voice[network.source[self._edges]], network.opinions.of(self._edges)
        )
        return greatest(self._people, b, network.size), greatest(self._people, d, network.size)

    def hearing(self, person: int, without: int = -1) -> Hearing:
        """One estimate in the form that can be explained."""
        network = self._network
        edges = self._edges[slice(*np.searchsorted(self._people, [person, person + 1]))]
        cutset = planted(self._chains, network.viewer, person, edges[edges != without].tolist())
        members = np.array(cutset.go_betweens, np.int64)
        choice = self._is_tainted(members, person).astype(np.int64)
        factors = self._factors[choice, members].tolist()
        objections = self._objections[choice, members].tolist()
        for member, factor, objection in zip(cutset.go_betweens, factors, objections, strict=True):
            if objection >= 0:
                cutset.lowered[member] = factor, objection
        return Hearing(cutset, network.opinions)
