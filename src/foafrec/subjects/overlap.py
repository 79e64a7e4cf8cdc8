"""How much an opinion in one subject counts in another."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from foafrec.model.subjects import ANY_SUBJECT, Authority, MappingClaim, Relation, Route, Step
from foafrec.settings import Settings

# What a mapping implies in the other direction. That most of A is in B shows only that some of B is in A.
_CONVERSE = {
    Relation.EXACT: Relation.EXACT,
    Relation.CLOSE: Relation.CLOSE,
    Relation.MAJOR: Relation.MINOR,
    Relation.MINOR: Relation.MINOR,
    Relation.BROADER: Relation.NARROWER,
    Relation.NARROWER: Relation.BROADER,
    Relation.RELATED: Relation.RELATED,
}


class _Link(NamedTuple):
    """One direction of one mapping."""

    step: Step
    factor: float
    least: float
    authority: Authority
    for_source: bool
    for_target: bool

    @property
    def stated(self) -> bool:
        return self.step.relation is Relation.OVERLAP and self.authority is not Authority.LEARNED

    @property
    def precedence(self) -> int:
        if self.authority is Authority.LEARNED:
            return 2
        if self.authority in (Authority.ADDED, Authority.SERVICE):
            return int(self.authority is Authority.SERVICE) if self.stated else 3
        return 4 if self.stated else 5


_Links = dict[str, dict[str, list[_Link]]]
"""By target, then by source."""


class _Path(NamedTuple):
    """Steps that end at the subject asked about. A path grows backwards, towards the opinions."""

    steps: tuple[Step, ...] = ()
    product: float = 1.0
    least: float = 1.0
    """The least fuzzy degree."""
    one_sided: bool = False
    """Whether a step is claimed only by its source's vocabulary, and not by its target's."""
    descends: bool = False

    @property
    def proportion(self) -> float:
        return self.product * self.least

    def allows(self, link: _Link) -> bool:
        if self.one_sided and not link.for_source:
            return False  # a stranger's term, which neither end names, joins nothing
        return not (self.descends and link.step.relation is Relation.BROADER)  # siblings do not overlap

    def after(self, link: _Link) -> "_Path":
        return _Path(
            (link.step, *self.steps),
            self.product * link.factor,
            min(self.least, link.least),
            self.one_sided or not link.for_target,
            self.descends or link.step.relation is Relation.NARROWER,
        )

    def dominates(self, other: "_Path") -> bool:
        """Whether `other` can lead to nothing better."""
        stronger = self.product >= other.product and self.least >= other.least
        less_restricted = self.one_sided <= other.one_sided and self.descends <= other.descends
        return stronger and less_restricted and len(self.steps) <= len(other.steps)


class Overlaps:
    """The routes that some mappings give into one subject."""

    def __init__(self, subject: str, claims: Iterable[MappingClaim], settings: Settings) -> None:
        self._settings = settings
        self._shares = {
            Relation.OVERLAP: 1.0,
            Relation.EXACT: 1.0,
            Relation.CLOSE: settings.overlap_close,
            Relation.MAJOR: settings.overlap_major,
            Relation.MINOR: settings.overlap_minor,
            Relation.BROADER: settings.overlap_from_narrower,
            Relation.NARROWER: settings.overlap_from_broader,
            Relation.RELATED: settings.overlap_related,
        }
        self._links = self._by_target(claims)
        # No longer path can raise a proportion that is stated outright.
        self._stated = {link.step.source for link in self._links_into(subject, {}) if link.stated}
        self._paths = {subject: [_Path()]}
        self._paths |= self._new_paths({}, [subject])
        self.routes = {source: _best(paths) for source, paths in self._paths.items()}
        """The best route from each subject that feeds it."""

    def improved_by(self, claims: Iterable[MappingClaim]) -> dict[str, Route]:
        """The routes that these further mappings would add or strengthen."""
        more = self._by_target(claims)
        found = {source: _best(paths) for source, paths in self._new_paths(more, list(more)).items()}
        return {
            source: route
            for source, route in found.items()
            if source not in self.routes or route.proportion > self.routes[source].proportion
        }

    def _new_paths(self, more: _Links, changed: Collection[str]) -> dict[str, list[_Path]]:
        """Extend the known paths at the `changed` subjects, for as long as that finds anything better."""
        settings = self._settings
        found: dict[str, list[_Path]] = {}
        newest: list[tuple[str, _Path]] = []
        for length in range(settings.max_mapping_steps):
            newest += [(at, p) for at in changed for p in self._paths.get(at, ()) if len(p.steps) == length]
            ends, newest = newest, []
            for target, path in ends:
                for link in self._links_into(target, more, only_more=bool(more) and target not in found):
                    source = link.step.source
                    if not path.allows(link) or (path.steps and source in self._stated):
                        continue
                    longer = path.after(link)
                    known = found.get(source) or self._paths.get(source, [])
                    strong = longer.proportion > 0 and longer.proportion >= settings.min_overlap - 1e-12
                    if strong and not any(other.dominates(longer) for other in known):
                        found[source] = [*known, longer]
                        newest.append((source, longer))
        return found

    def _links_into(self, target: str, more: _Links, *, only_more: bool = False) -> Iterator[_Link]:
        known, added = self._links.get(target, {}), more.get(target, {})
        for source in added if only_more else known | added:
            yield from _prevailing(known.get(source, []) + added.get(source, []))

    def _by_target(self, claims: Iterable[MappingClaim]) -> _Links:
        links: _Links = defaultdict(lambda: defaultdict(list))
        # Sorted, so that a tie between routes always falls the same way.
        for mapping, authority, origin, for_source, for_target in sorted(claims, key=_order):
            source, target, relation, degree, fuzzy = mapping
            if ANY_SUBJECT in (source, target):
                continue
            sure = 1.0 if degree is None else degree
            factor, least = (1.0, sure) if fuzzy else (sure, 1.0)
            ways = [(source, target, relation, for_source, for_target)]
            if relation in _CONVERSE:
                ways.append((target, source, _CONVERSE[relation], for_target, for_source))
            for start, end, kind, for_start, for_end in ways:
                share = self._shares[kind]
                step = Step(start, end, kind, share * sure, origin)
                links[end][start].append(_Link(step, share * factor, least, authority, for_start, for_end))
        return links


def _best(paths: list[_Path]) -> Route:
    path = max(paths, key=lambda path: path.proportion)
    return Route(path.proportion, path.steps)


def _order(claim: MappingClaim) -> tuple[str, ...]:
    return (*claim.mapping[:3], claim.origin)


def _prevailing(links: list[_Link]) -> list[_Link]:
    """Of the links from one subject to another, those that count."""
    if len(links) == 1:
        return links
    if any(link.step.relation is Relation.EXACT and link.step.proportion == 1 for link in links):
        # A corpus seldom classifies a document under both of two synonyms.
        links = [link for link in links if link.authority is not Authority.LEARNED]
    first = min(link.precedence for link in links)
    links = [link for link in links if link.precedence == first]
    return [min(links, key=lambda link: link.step.proportion)] if links[0].stated else links
