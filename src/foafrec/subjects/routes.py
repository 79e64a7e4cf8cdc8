"""Finding the stored mappings that lead into a subject, and the routes that they give."""

from collections import defaultdict

from foafrec.model.subjects import PERSONAL, Authority, Mapping, MappingClaim, Relation, Relevance, Route
from foafrec.store import Store
from foafrec.store.mappings import StoredMappings, count_links, learned_between, links_at
from foafrec.store.subjects import copies_giving
from foafrec.subjects.overlap import Overlaps

_BY_LABEL = "their shared label"
_NO_VOCABULARY = 0


def synonyms(store: Store, uri: str, others: set[str], same_as: dict[str, str]) -> set[str]:
    """`uri`, and those of the others whose opinions count in it in full."""
    if others <= {uri}:
        return {uri}
    routes = routes_from(store, others, uri, same_as).shared
    return {other for other, route in routes.items() if route.proportion == 1}


def routes_from(store: Store, wanted: set[str] | None, subject: str, same_as: dict[str, str]) -> Relevance:
    """The routes into `subject` from `wanted`, or from anywhere. `same_as` gives further exact matches."""
    shared: list[MappingClaim] = []
    personal: dict[int, list[MappingClaim]] = defaultdict(list)
    for vocabulary, claim in _between(store, subject, wanted, same_as):
        (personal[vocabulary] if claim.authority in PERSONAL else shared).append(claim)
    overlaps = Overlaps(subject, shared, store.settings)

    def kept(routes: dict[str, Route]) -> dict[str, Route]:
        return {
            uri: route for uri, route in routes.items() if wanted is None or uri in wanted or uri == subject
        }

    held: dict[int, frozenset[int]] = defaultdict(frozenset)
    for vocabulary, copy in copies_giving(store, personal):
        held[copy] |= {vocabulary}
    # Many authors claim the same vocabulary, so each set of them is searched once.
    gains = {
        vocabularies: kept(overlaps.improved_by(said for number in vocabularies for said in personal[number]))
        for vocabularies in set(held.values())
    }
    return Relevance(kept(overlaps.routes), {copy: gains[its] for copy, its in held.items() if gains[its]})


def _between(store: Store, subject: str, wanted: set[str] | None, same_as: dict[str, str]) -> StoredMappings:
    """Every mapping on a short enough path between `subject` and `wanted`, and few others.

    The search grows from whichever end has fewer mappings to read, so even a thesaurus's top term is quick.
    """
    found: StoredMappings = set()
    frontiers = [{subject}] if wanted is None else [{subject}, wanted - {subject}]
    seen = [edge | {subject} for edge in frontiers]
    for remaining in reversed(range(store.settings.max_mapping_steps)):
        side = min(
            range(len(frontiers)), key=lambda side: count_links(store, frontiers[side], inward=side == 0)
        )
        meeting = None if remaining or wanted is None else seen[1 - side]
        links = links_at(store, frontiers[side], meeting, inward=side == 0)
        links |= {
            (_NO_VOCABULARY, MappingClaim(Mapping(*pair, Relation.EXACT), Authority.ADDED, _BY_LABEL))
            for pair in same_as.items()
            if not frontiers[side].isdisjoint(pair)
        }
        frontiers[side] = {end for _, claim in links for end in claim.mapping[:2]} - seen[side]
        seen[side] |= frontiers[side]
        found |= links
        if not frontiers[0]:
            break
    # A learned overlap takes the place of another link even if it is too faint to lead anywhere.
    pairs = {said.mapping[:2] for _, said in found if said.authority is not Authority.LEARNED}
    return found | learned_between(store, pairs | {(target, source) for source, target in pairs})
