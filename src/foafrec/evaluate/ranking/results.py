"""Each person's result as plain numbers, worked out when it is first needed."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from foafrec.evaluate.ranking.arrays import Flags, Floats, Ints, greatest
from foafrec.evaluate.ranking.chains import Chains
from foafrec.evaluate.ranking.estimates import Estimates
from foafrec.evaluate.ranking.hearing import Hearing, hear
from foafrec.evaluate.ranking.network import Network, Statements
from foafrec.evaluate.ranking.paths import NEVER
from foafrec.logic.calculi import Masses

SHORTLIST = 256
"""How many of the most promising people get the full evaluation."""

NEAREST = 64
"""How many with the greatest share of trust get it too, so that a swarm cannot crowd them out."""


class Result(NamedTuple):
    belief: float
    disbelief: float
    uncertainty: float
    greatest_belief: float = 0.0
    """Of one recommender's opinion, as discounted."""
    greatest_disbelief: float = 0.0


class Results:
    """A full result is the viewer's belief in the person's nearest gateway, applied to what the gateway hears.

    That belief is the gateway's own result, so nobody who is reached only through them can exceed it.
    """

    def __init__(self, network: Network, ranked: Flags, base_rate: float) -> None:
        self.network, self._base_rate = network, base_rate
        self.chains = Chains(network)
        self.judged = np.zeros(network.size, bool)
        """Those of whom an opinion reaches the viewer."""
        self.judged[network.target[network.opinions.made]] = True
        self.listed: Flags = self.judged & ranked
        self._gateways = {
            role: network.gateways_to(np.flatnonzero(role.cost < NEVER))
            for role in {network.opinions, network.referrals}
        }
        self._known: dict[tuple[int, Statements], Result] = {}
        self._estimated: dict[int, Result] = {}

    def __getitem__(self, person: int) -> Result:
        return self._estimate(person) if self.estimated[person] else self._full(person, self.network.opinions)

    def table(self, people: Ints) -> Floats:
        """A row for each field of the results of `people`."""
        table = np.zeros((len(Result._fields), len(people)))
        estimated = self.estimated[people]
        if estimated.any():
            table[:] = self._estimates[:, people]
        singly = np.flatnonzero(
            ~estimated | (self._gateways[self.network.opinions][people] != self.network.viewer)
        )
        if len(singly):
            table[:, singly] = np.array([self[person] for person in people[singly].tolist()]).T
        return table

    def is_certain_both_ways(self, person: int) -> bool:
        b, d, _ = self.network.opinions.of(slice(*self.network.starts[person : person + 2]))
        return bool(b.max() == d.max() == 1)

    def gateway(self, person: int, role: Statements) -> int:
        return int(self._gateways[role][person])

    def role(self, gateway: int) -> Statements:
        """Which statements about a gateway give them their voice."""
        return self.network.referrals if self.network.referred[gateway] else self.network.opinions

    def hearing(self, person: int, role: Statements) -> Hearing:
        return hear(self.chains.avoiding(person), self.gateway(person, role), person, role)

    def standing(self, gateway: int) -> float:
        """The viewer's belief in a gateway as a go-between."""
        return 1.0 if gateway == self.network.viewer else self._full(gateway, self.role(gateway)).belief

    def _full(self, person: int, role: Statements) -> Result:
        unknown, key = [], (person, role)
        while key not in self._known and key[0] != self.network.viewer:
            unknown.append(key)
            gateway = self.gateway(*key)
            key = gateway, self.role(gateway)
        discount = self.network.calculus.discount
        for key in reversed(unknown):
            standing = self.standing(self.gateway(*key))
            opinion, worths = self._heard(*key)
            worths = [discount(standing, worth) for worth in worths]
            extremes = (max((worth[side] for worth in worths), default=0.0) for side in (0, 1))
            self._known[key] = Result(*discount(standing, opinion), *extremes)
        return self._known[person, role]

    def _heard(self, person: int, role: Statements) -> tuple[Masses, list[Masses]]:
        """What a person's gateway thinks of them and, if there is disbelief at all, each opinion's worth."""
        start, stop = self.network.start_of[person], self.network.start_of[person + 1]
        if stop - start == 1:
            return role[start], []
        hearing = self.hearing(person, role)
        may_contradict = role.belief[start:stop].max() + role.disbelief[start:stop].max() > 1
        return hearing.opinion, [worth for _, worth in hearing.worths()] if may_contradict else []

    @cached_property
    def estimates(self) -> Estimates:
        return Estimates(self.chains)

    @cached_property
    def _estimates(self) -> Floats:
        return np.vstack([self.estimates.masses, *self.estimates.extremes()])

    def _estimate(self, person: int) -> Result:
        unknown, next_up = [], person
        while self.estimated[next_up] and next_up not in self._estimated:
            unknown.append(next_up)
            next_up = self.gateway(next_up, self.network.opinions)
        discount = self.network.calculus.discount
        for one in reversed(unknown):
            b, d, u, most_b, most_d = self._estimates[:, one].tolist()
            cap = self.cap(one, b + d)
            extremes = (self.network.calculus.along(cap, most) for most in (most_b, most_d))
            self._estimated[one] = Result(*discount(cap, (b, d, u)), *extremes)
        return self._estimated[person]

    def cap(self, person: int, weight: float) -> float:
        """The discount that keeps an estimate, whose belief and disbelief sum to `weight`, within its gateway's result."""
        gateway = self.gateway(person, self.network.opinions)
        if gateway == self.network.viewer or self.network.referred[gateway] or not self.listed[gateway]:
            return 1.0
        limit = self[gateway].belief
        return 1.0 if weight <= limit * (1 + 1e-12) else limit / weight

    @cached_property
    def estimated(self) -> Flags:
        """Those who keep the cheap estimate: all but the shortlist and its gateways."""
        network, people = self.network, np.flatnonzero(self.listed)
        if len(people) <= SHORTLIST:
            return np.zeros(network.size, bool)
        estimated = self.listed.copy()
        share = self.chains.share[people]
        promising = np.lexsort((share, -self._promise()[people].round(12)))[:SHORTLIST]
        nearest = np.argsort(share, kind="stable")[:NEAREST]
        for person in people[np.union1d(promising, nearest)].tolist():
            estimated[person] = False
            while estimated[person := self.gateway(person, network.opinions)]:
                estimated[person] = False
        return estimated

    def _promise(self) -> Floats:
        """The expectation of a person's estimate, or of what the estimate of their best recommender passes on."""
        network, (b, _, u) = self.network, self.estimates.masses
        passed, _, doubt = network.calculus.discount(b[network.source], network.opinions.of(slice(None)))
        return np.maximum(
            b + self._base_rate * u, greatest(network.target, passed + self._base_rate * doubt, network.size)
        )
