"""A series-parallel subgraph between the viewer and one person, and its value."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

from foafrec.logic.calculi import Masses
from foafrec.ranking.arrays import items
from foafrec.ranking.chains import Chains
from foafrec.ranking.network import Network, Statements

T = TypeVar("T")
Trust = TypeVar("Trust")

_OUTSIDE, _NOBODY = -1, -2


class Algebra(NamedTuple, Generic[T, Trust]):
    """What to make of a subgraph: only its numbers, or the record of how they came about."""

    opinion: Callable[[int], T]
    referral: Callable[[int], T]
    link: Callable[[int], Trust]
    """The trust in a referral."""
    trust: Callable[[T], Trust]
    scale: Callable[[Trust, float, int, bool], Trust]
    """By what factor, in whom, and whether that is the cap."""
    discount: Callable[[Trust, T], T]
    fuse: Callable[[Sequence[T]], T]


class Subgraph:
    """It grows by one path at a time, and refuses any path that would make an opinion count twice.

    Everyone in it is judged by one person `above` them, from the edges `heard` about them. The chains from
    that judge to the authors of those edges form a tree, whose members `serve` the one who is judged.
    """

    def __init__(self, network: Network, chains: Chains, query: int, role: Statements) -> None:
        self.network, self.query, self.role = network, query, role
        self.person = person = int(chains.excluded[query, 0])
        self._source, self._target, self._link = map(items, (network.source, network.target, chains.link))
        self.above = {network.viewer: _OUTSIDE, person: network.viewer}
        self.serves = {network.viewer: _OUTSIDE, person: _NOBODY}
        self.heard: dict[int, list[int]] = {person: []}
        self.go_betweens: list[int] = []
        """In the order in which they joined."""
        self.factors: dict[int, float] = {}
        """What distrust leaves of some voices."""
        self.caps: dict[int, float] = {}
        """The further factors that keep dominators' voices within their own results."""
        self.exact = not chains.gave_up[query]
        """Whether its paths and factors owe nothing at all to those who are excluded."""
        self.forks: set[int] = set()
        """Those at whom the tree that they are in branches."""
        self._rooted: set[int] = {person}  # those whose own tree may branch at its root

    def links_to(self, person: int, nodes: Sequence[int]) -> list[int]:
        """Those of their strongest chain that the subgraph lacks, from the person up."""
        links = []
        while person not in self.above:
            links.append(link := self._link[nodes[person]])
            person = self._source[link]
        return links

    def add(self, edge: int, links: list[int]) -> tuple[int, ...]:
        """Hear `edge` through these links, if that fits. If not, returns the members in the way."""
        above, source, subject = self.above, self._source, self._target[edge]
        member = source[links[-1] if links else edge]
        if member == above[subject]:
            self._rooted.add(subject)
        elif self.serves[member] == subject:
            self.forks.add(member)
        elif (obstacle := self._judge_from(member, subject)) is not None:
            return member, obstacle
        self.heard[subject].append(edge)
        for link in links:
            member = self._target[link]
            above[member], self.serves[member], self.heard[member] = source[link], subject, [link]
            self.go_betweens.append(member)
        return ()

    def _judge_from(self, judge: int, subject: int) -> int | None:
        """Move the judging of `subject` up to `judge`, or return the member between who prevents that."""
        stretch, member = [], self.above[subject]
        while member != judge:
            if member in self.forks or self.serves[member] != self.serves[subject]:
                return member
            stretch.append(member)
            member = self.above[member]
        self.serves.update(dict.fromkeys(stretch, subject))
        if subject in self._rooted:
            self.forks.add(stretch[0])
        self._rooted.add(subject)
        self.above[subject] = judge
        return None

    def arithmetic(self) -> Algebra[Masses, float]:
        calculus, referrals = self.network.calculus, self.network.referrals
        return Algebra(
            self.role.__getitem__,
            referrals.__getitem__,
            items(referrals.belief).__getitem__,
            itemgetter(0),
            lambda trust, factor, member, is_cap: calculus.along(trust, factor),
            calculus.discount,
            calculus.fuse,
        )

    def value(self, algebra: Algebra[T, Trust]) -> tuple[T, dict[int, Trust]]:
        """The viewer's opinion of the person, and each judge's trust in a go-between, from the leaves up."""
        opinion, referral, link, as_trust, scale, discount, fuse = algebra
        above, serves, heard, source = self.above, self.serves, self.heard, self._source
        about: defaultdict[int, list[T]] = defaultdict(list)  # what has reached a person's judge about them
        held: defaultdict[int, list[T]] = defaultdict(list)  # what has reached a person about whom they serve
        for subject in self._rooted:
            said, judge = opinion if subject == self.person else referral, above[subject]
            for edge in heard[subject]:
                (about[subject] if source[edge] == judge else held[source[edge]]).append(said(edge))

        trusts, factors, caps = {}, self.factors, self.caps
        for member in self._from_the_leaves():
            trust = as_trust(fuse(about[member])) if member in about else link(heard[member][0])
            if member in factors:
                trust = scale(trust, factors[member], member, False)
            if member in caps:
                trust = scale(trust, caps[member], member, True)
            trusts[member] = trust
            parts, judge, subject = held[member], above[member], serves[member]
            passed = discount(trust, parts[0] if len(parts) == 1 else fuse(parts))
            (about[subject] if judge == above[subject] else held[judge]).append(passed)
        parts = about[self.person]
        return parts[0] if len(parts) == 1 else fuse(parts), trusts

    def numbers(self) -> tuple[Masses, dict[int, float]]:
        """The viewer's opinion of the person, and belief in each go-between."""
        opinion, trusts = self.value(self.arithmetic())
        voices, along, above = {self.network.viewer: 1.0}, self.network.calculus.along, self.above
        for member, trust in reversed(trusts.items()):
            voices[member] = along(voices[above[member]], trust)
        return opinion, voices

    def greatest(self, voices: dict[int, float]) -> tuple[float, float]:
        """The most that one opinion of the person is worth, for and against."""
        edges, along, source = self.heard[self.person], self.network.calculus.along, self._source
        heard = [voices[source[edge]] for edge in edges]
        belief, disbelief = (
            map(items(x).__getitem__, edges) for x in (self.role.belief, self.role.disbelief)
        )
        return max(map(along, heard, belief), default=0.0), max(map(along, heard, disbelief), default=0.0)

    def has_total_conflict(self) -> bool:
        """Whether opposite certainties meet anywhere in it."""
        conflicts = []

        def fuse(opinions: Sequence[Masses]) -> Masses:
            conflicts.append(
                any(d + u == 0 for _, d, u in opinions) and any(b + u == 0 for b, _, u in opinions)
            )
            return self.network.calculus.fuse(opinions)

        self.value(self.arithmetic()._replace(fuse=fuse))
        return any(conflicts)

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
