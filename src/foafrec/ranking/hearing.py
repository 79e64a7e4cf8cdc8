"""The full evaluation of one person, from the standpoint of their nearest gateway."""

from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from foafrec.logic.calculi import Masses
from foafrec.ranking.chains import FAR, Chains
from foafrec.ranking.cutset import Algebra, Cutset, T, Trust, arithmetic
from foafrec.ranking.independence import Captives
from foafrec.ranking.lowering import lower, objections
from foafrec.ranking.network import Statements
from foafrec.ranking.passages import Passages
from foafrec.ranking.widening import FAINT, Widening

_MOST_STRAY = 0.02
"""Strays that weigh more than this, beside the rest, are no longer faint."""

_MOST_AUTHORS = 4
"""How many people in a row, each with one weighty opinion of the next, are heard as if they were gateways."""

Plant = Callable[[list[int]], Cutset]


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
    near, authors = chains.depth_of[gateway] + FAR, (chains.network.source_of[edge] for _, edge in offers)
    far = [author for author in authors if chains.depth_of[author] > near]
    plant = partial(
        planted, chains, gateway, person, passages=Passages(chains, gateway, far) if far else None
    )
    weighty = [edge for cost, edge in offers if cost <= offers[0][0] + FAINT]
    faint = [(cost - offers[0][0], edge) for cost, edge in offers[len(weighty) :]]
    if len(weighty) == 1 and not far and (main := _through_author(chains, gateway, weighty[0])):
        strays, _ = _grow(main, faint, len(main.go_betweens))
        if (hearing := _with_strays(main, strays, plant, last_links)).stray_share <= _MOST_STRAY:
            return hearing

    # A go-between's own chain is in place before they are widened. The same order gives the same result here.
    own = next((e for _, e in chains.offers(person, chains.network.step) if e != without), -1)
    weighty.sort(key=own.__ne__)
    hearing, captives = _hear(weighty, faint, plant, last_links)
    if not (detours := captives.detours(hearing.values[0])):
        return hearing
    second, _ = _hear(weighty, faint, partial(plant, detours=detours), last_links)
    return second if second.opinion[2] < hearing.opinion[2] * (1 - 1e-6) else hearing


def _through_author(chains: Chains, gateway: int, edge: int) -> Cutset | None:
    """The cutset of the author of a person's only weighty opinion, carried on to that person.

    But for the faint opinions, the author would be the gateway, and would be heard in this way.
    None if their cutset involves no choice, so that it makes no difference.
    """
    author = chains.network.source_of[edge]
    if author == gateway or len(chains.avoided) > _MOST_AUTHORS:
        return None
    hearing = hear(chains.avoiding(author), gateway, author, chains.network.referrals)
    cutset = hearing.cutsets[0]
    if cutset.passages or not (cutset.refused or cutset.lowered or cutset.chosen):
        return None
    cutset.extend(edge, chains)
    return cutset


def _hear(
    weighty: list[int], faint: list[tuple[int, int]], plant: Plant, last_links: Statements
) -> tuple[Hearing, Captives]:
    """Each `faint` opinion comes with how much more it costs than the weightiest."""
    main = plant(weighty)
    strays, captives = _grow(main, faint)
    hearing = _with_strays(main, strays, plant, last_links)
    if hearing.stray_share <= _MOST_STRAY:
        return hearing, captives
    main = plant(weighty + [edge for _, edge in faint])
    _, captives = _grow(main, [])
    return Hearing(main, last_links), captives


def _with_strays(main: Cutset, strays: list[int], plant: Plant, last_links: Statements) -> Hearing:
    if not strays:
        return Hearing(main, last_links)
    apart = plant(strays)
    lower(apart, objections(apart, apart.near_members()))
    return Hearing(main, last_links, apart)


def planted(
    chains: Chains,
    gateway: int,
    person: int,
    edges: list[int],
    detours: Mapping[int, int] | None = None,
    passages: Passages | None = None,
) -> Cutset:
    """The tree of the chains to `edges`, in which all of them fit."""
    cutset = Cutset(chains, gateway, person, detours or {}, passages)
    for edge in edges:
        cutset.add(edge)
    return cutset


def _grow(cutset: Cutset, waiting: list[tuple[int, int]], done: int = 0) -> tuple[list[int], Captives]:
    """Widen and lower, a round for each degree of faintness, so that the faint cannot upset the weighty.

    The first `done` go-betweens stay as they are.
    Returns those of the `waiting` opinions of the person that did not fit, and who is captured.
    """
    target_of = cutset.chains.network.target_of
    widening, strays = Widening(cutset), []
    waiting = waiting + widening.widen(done)
    unheard, captives = objections(cutset, cutset.near_members(done)), Captives(cutset)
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
        unheard += objections(cutset, cutset.near_members(done))
    lower(cutset, unheard)
    return strays, captives
