"""Each person's result as plain numbers, worked out when it is first needed."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from foafrec.logic.calculi import Masses
from foafrec.ranking.arrays import Flags, Floats, Ints, greatest, items
from foafrec.ranking.chains import Chains
from foafrec.ranking.estimates import Estimates
from foafrec.ranking.hearing import Hearing, hear
from foafrec.ranking.network import Network, Statements
from foafrec.ranking.trees import accumulate

SHORTLIST = 256
"""How many of the most promising people get the full evaluation."""

NEAREST = 32
"""How many with the greatest share of trust get it too, so that a swarm cannot crowd them out."""


class Result(NamedTuple):
    belief: float
    disbelief: float
    uncertainty: float
    greatest_belief: float
    """Of one recommender's opinion, as discounted. It may be left at 0 where no contradiction is possible."""
    greatest_disbelief: float


class Results:
    """A full result is what the person's nearest gateway hears, discounted by the viewer's belief in them.

    That belief is the gateway's own result, so nobody who is reached only through them can exceed it.
    """

    def __init__(self, network: Network, ranked: Flags, base_rate: float) -> None:
        self.network, self._base_rate = network, base_rate
        self.chains = Chains(network)
        self.judged = np.zeros(network.size, bool)
        """Those of whom an opinion reaches the viewer."""
        self.judged[network.target[network.opinions.made]] = True
        self.listed: Flags = self.judged & ranked
        self._gateways = network.gateways_to(np.flatnonzero(network.says_something))
        self.gateway_of = items(self._gateways)
        self._known: dict[tuple[int, Statements], Result] = {}
        self._capped: dict[int, Result] = {}

    def __getitem__(self, person: int) -> Result:
        return self._estimate(person) if self.estimated[person] else self.full(person, self.network.opinions)

    def table(self) -> tuple[Ints, Floats]:
        """The listed people, and a row for each field of their results."""
        people = np.flatnonzero(self.listed)
        estimated = self.estimated[people]
        table = (
            self._estimates.copy() if estimated.any() else np.zeros((len(Result._fields), self.network.size))
        )
        self._fill(table, people[~estimated])
        if estimated.any():
            capper, viewer = self._cappers, self.network.viewer
            over = table[0] + table[1] > table[0, capper]
            may_be_capped = (capper != viewer) & (
                over | (self.estimated[capper] & (capper[capper] != viewer))
            )
            self._fill(table, np.flatnonzero(self.estimated & may_be_capped))
        return people, table[:, people]

    def _fill(self, table: Floats, people: Ints) -> None:
        if len(people):
            table[:, people] = np.array([self[person] for person in people.tolist()]).T

    def role(self, gateway: int) -> Statements:
        """Which statements about a gateway give them their voice."""
        return self.network.referrals if self.network.referred[gateway] else self.network.opinions

    def hearing(self, person: int, role: Statements) -> Hearing:
        return hear(self.chains.avoiding(person), self.gateway_of[person], person, role)

    def behind_result(self, person: int) -> Hearing:
        if self.estimated[person]:
            return self.estimates.hearing(person)
        return self.hearing(person, self.network.opinions)

    def standing(self, gateway: int) -> float:
        """The viewer's belief in a gateway as a go-between."""
        return 1.0 if gateway == self.network.viewer else self.full(gateway, self.role(gateway)).belief

    def full(self, person: int, role: Statements) -> Result:
        unknown, key = [], (person, role)
        while key not in self._known and key[0] != self.network.viewer:
            unknown.append(key)
            key = self.gateway_of[key[0]], self.role(self.gateway_of[key[0]])
        for key in reversed(unknown):
            self._known[key] = self._discounted(self.standing(self.gateway_of[key[0]]), *self._heard(*key))
        return self._known[person, role]

    def _heard(self, person: int, role: Statements) -> tuple[Masses, float, float]:
        """What a person's gateway thinks of them, and the most that one opinion is worth, for and against."""
        start, stop = self.network.start_of[person], self.network.start_of[person + 1]
        if stop - start == 1:
            return role[start], 0.0, 0.0
        hearing = self.hearing(person, role)
        if role.belief[start:stop].max(initial=0) + role.disbelief[start:stop].max(initial=0) <= 1:
            return hearing.opinion, 0.0, 0.0
        beliefs, disbeliefs, _ = zip((0.0, 0.0, 1.0), *hearing.worths().values(), strict=True)
        return hearing.opinion, max(beliefs), max(disbeliefs)

    def _discounted(self, trust: float, opinion: Masses, most_for: float, most_against: float) -> Result:
        along, discount = self.network.calculus.along, self.network.calculus.discount
        return Result(*discount(trust, opinion), along(trust, most_for), along(trust, most_against))

    @cached_property
    def estimates(self) -> Estimates:
        return Estimates(self.chains)

    @cached_property
    def _estimates(self) -> Floats:
        return np.vstack([self.estimates.masses, *self.estimates.extremes()])

    def _estimate(self, person: int) -> Result:
        unknown, next_up = [], person
        while self.estimated[next_up] and next_up not in self._capped:
            unknown.append(next_up)
            next_up = int(self._cappers[next_up])
        for one in reversed(unknown):
            b, d, u, most_for, most_against = self._estimates[:, one].tolist()
            self._capped[one] = self._discounted(self.cap(one, b + d), (b, d, u), most_for, most_against)
        return self._capped[person]

    def cap(self, person: int, weight: float) -> float:
        """The discount that keeps an estimate, with `weight` for and against, within its gateway's result."""
        gateway = int(self._cappers[person])
        if gateway == self.network.viewer:
            return 1.0
        limit = self[gateway].belief
        return 1.0 if weight <= limit * (1 + 1e-12) else limit / weight

    @cached_property
    def _cappers(self) -> Ints:
        """Each person's nearest gateway whose voice is their ranked result."""
        everyone = np.arange(self.network.size)
        stops = np.where(self.listed & ~self.network.referred, everyone, self._gateways)
        return accumulate(stops, everyone * 0)[1][self._gateways]

    @cached_property
    def estimated(self) -> Flags:
        """Those who keep the cheap estimate: all but the shortlist and its gateways."""
        people = np.flatnonzero(self.listed)
        if len(people) <= SHORTLIST:
            return np.zeros(self.network.size, bool)
        estimated, share = self.listed.copy(), self.chains.share[people]
        promising = np.lexsort((share, -self._promise()[people].round(12)))[:SHORTLIST]
        nearest = np.argsort(share, kind="stable")[:NEAREST]
        for person in people[np.union1d(promising, nearest)].tolist():
            estimated[person] = False
            while estimated[person := int(self._cappers[person])]:
                estimated[person] = False
        return estimated

    def _promise(self) -> Floats:
        """The expectation of a person's estimate, or of what their best recommender's passes on."""
        network, (b, _, u) = self.network, self.estimates.masses
        passed, _, doubt = network.calculus.discount(b[network.source], network.opinions.of(slice(None)))
        promise = greatest(network.target, passed + self._base_rate * doubt, network.size)
        np.maximum(promise, b + self._base_rate * u, out=promise)
        return promise
