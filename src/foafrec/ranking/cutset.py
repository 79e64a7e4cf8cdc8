"""A series-parallel part of the network between a gateway and a person, and its value."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from foafrec.logic.calculi import Masses
from foafrec.ranking.arrays import Flags, items
from foafrec.ranking.chains import FAR, Chains
from foafrec.ranking.network import Network, Statements
from foafrec.ranking.passages import Passages

T = TypeVar("T")
Trust = TypeVar("Trust")

_OUTSIDE, _NOBODY = -1, -2


class Algebra(NamedTuple, Generic[T, Trust]):
    """What to make of a cutset: only its numbers, or the record of how they came about."""

    opinion: Callable[[int], T]
    referral: Callable[[int], T]
    belief: Callable[[int], Trust]
    """The trust in a referral."""
    trust: Callable[[T], Trust]
    lowering: Callable[[int, float, int], Trust]
    """Of whom, by what factor, and for the disbelief in which edge, if any."""
    passage: Callable[[Passages, int], Trust]
    along: Callable[[Trust, Trust], Trust]
    discount: Callable[[Trust, T], T]
    fuse: Callable[[Sequence[T]], T]


class Value(NamedTuple, Generic[T, Trust]):
    opinion: T
    """The gateway's, of the person."""
    trusts: dict[int, Trust]
    """Each judge's in a go-between, from the leaves up."""
    held: dict[int, list[T]]
    """What each go-between says, or has been told, of the one they serve."""


def arithmetic(network: Network, last_links: Statements) -> Algebra[Masses, float]:
    calculus = network.calculus
    return Algebra(
        last_links.__getitem__,
        network.referrals.__getitem__,
        items(network.referrals.belief).__getitem__,
        itemgetter(0),
        lambda member, factor, objection: factor,
        lambda passages, stop: passages.trusts[stop],
        calculus.along,
        calculus.discount,
        calculus.fuse,
    )


class Cutset:
    """It grows by one path at a time, and refuses any path that would make an opinion count twice.

    Everyone in it is judged by one person `above` them, from the edges `heard` about them. The chains from
    that judge to the authors of those edges form a tree, whose members `serve` the one who is judged.
    """

    def __init__(
        self, chains: Chains, gateway: int, person: int, detours: Mapping[int, int], passages: Passages | None
    ) -> None:
        """`detours` gives some people another last link than that of their strongest chain."""
        self.chains, self.gateway, self.person = chains, gateway, person
        self.passages = passages
        self._detours = {**detours, **passages.entrances} if passages else detours
        self._least_cost = chains.cost_of[gateway]
        self.near = chains.depth_of[gateway] + FAR
        """The greatest depth at which anyone is widened, or heard about a go-between."""
        self.above = {gateway: _OUTSIDE, person: gateway}
        self.serves = {gateway: _OUTSIDE, person: _NOBODY}
        self.heard: dict[int, list[int]] = {person: []}
        self.lowered: dict[int, tuple[float, int]] = {}
        """The share of a voice that is left, and the edge whose disbelief took the rest."""
        self.go_betweens: list[int] = []
        """In the order in which they joined."""
        self.refused: list[int] = []
        self.chosen = bool(detours)
        """Whether it rests on a choice that does not show in what it has refused or lowered."""
        self._forks: set[int] = set()  # those at whom the tree that they are in branches
        self._widened: set[int] = set()  # those whose own tree branches at its root

    def is_far(self, person: int) -> bool:
        return bool(self.chains.depth_of[person] > self.near)

    def near_members(self, start: int = 0) -> list[int]:
        """The go-betweens from the `start`th on, but for those at the end of a passage."""
        members = self.go_betweens[start:]
        return [member for member in members if not self.is_far(member)] if self.passages else members

    def add(self, edge: int, detours: Mapping[int, int] | None = None) -> bool:
        """Hear `edge`, through its author's chain, if that fits. It may have `detours` of its own."""
        chains, above = self.chains, self.above
        source_of, link_of, cost_of = chains.network.source_of, chains.link_of, chains.cost_of
        subject, member = chains.network.target_of[edge], source_of[edge]
        detours, newcomers = detours or self._detours, []
        while member not in above:
            if self._least_cost and cost_of[member] <= self._least_cost:
                return False
            link = detours[member] if member in detours else link_of[member]
            newcomers.append((member, link))
            member = source_of[link]

        if member == above[subject]:
            self._widened.add(subject)
        elif self.serves[member] == subject:
            self._forks.add(member)
        elif not self._judge_from(member, subject):
            self.refused.append(edge)
            return False
        self.heard[subject].append(edge)
        for member, link in newcomers:
            above[member], self.serves[member], self.heard[member] = source_of[link], subject, [link]
            self.go_betweens.append(member)
        return True

    def _judge_from(self, judge: int, subject: int) -> bool:
        """Move the judging of `subject` up to `judge`, if the stretch between them has no branch."""
        stretch, member = [], self.above[subject]
        while member != judge:
            if member in self._forks or self.serves[member] != self.serves[subject]:
                return False
            stretch.append(member)
            member = self.above[member]
        self.serves.update(dict.fromkeys(stretch, subject))
        if subject in self._widened:
            self._forks.add(stretch[0])
        self._widened.add(subject)
        self.above[subject] = judge
        return True

    def extend(self, edge: int, chains: Chains) -> None:
        """Go on by the person's `edge` to a new person, whom `chains` avoid."""
        member, person = self.person, chains.network.target_of[edge]
        self.chains, self.person, self._detours, self.refused = chains, person, {}, []
        self.chosen = True
        self.above[person], self.heard[person] = self.gateway, [edge]
        self.serves[member], self.serves[person] = person, _NOBODY
        self._widened.add(member)
        self.go_betweens.append(member)

    def plain(self, members: list[int]) -> Flags:
        """Which `members` serve the person, and are heard of only by the last link of their chain."""
        person, serves, others = self.person, self.serves, self._widened | self._detours.keys()
        return np.array([serves[member] == person and member not in others for member in members], bool)

    def served_by(self, member: int) -> list[int]:
        """`member`, and the go-betweens whose standing rests on them."""
        served = []
        while member != self.person:
            served.append(member)
            member = self.serves[member]
        return served

    def value(self, algebra: Algebra[T, Trust]) -> Value[T, Trust]:
        opinion, referral, belief, as_trust, lowering, passage, along, discount, fuse = algebra
        above, serves, heard, lowered = self.above, self.serves, self.heard, self.lowered
        source_of = self.chains.network.source_of
        about: defaultdict[int, list[T]] = defaultdict(list)  # what has reached a person's judge about them
        held: defaultdict[int, list[T]] = defaultdict(list)  # what has reached a person about whom they serve
        for subject in {self.person, *self._widened}:
            said, judge = opinion if subject == self.person else referral, above[subject]
            for edge in heard[subject]:
                author = source_of[edge]
                (about[subject] if author == judge else held[author]).append(said(edge))

        trusts, passages = {}, self.passages
        for member in self._from_the_leaves():
            if member in about:
                trust = as_trust(fuse(about[member]))
            elif passages and member in passages.trusts:
                trust = passage(passages, member)
            else:
                trust = belief(heard[member][0])
            if member in lowered:
                factor, objection = lowered[member]
                trust = along(trust, lowering(member, factor, objection))
            trusts[member] = trust
            parts, judge, subject = held[member], above[member], serves[member]
            passed = discount(trust, parts[0] if len(parts) == 1 else fuse(parts))
            (about[subject] if judge == above[subject] else held[judge]).append(passed)
        parts = about[self.person]
        return Value(parts[0] if len(parts) == 1 else fuse(parts), trusts, held)

    def _from_the_leaves(self) -> list[int]:
        """The go-betweens, each after all whom they wait for, and before their judge."""
        above, serves = self.above, self.serves
        waits_for = defaultdict(list)
        for member in self.go_betweens:
            judge, subject = above[member], serves[member]
            waits_for[subject if judge == above[subject] else judge].append(member)
        order = [self.person]
        for member in order:
            if member in waits_for:
                order.extend(waits_for[member])
        return order[:0:-1]
