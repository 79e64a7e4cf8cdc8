"""Which subjects feed a subject, from the mappings near it."""

from collections import defaultdict
from collections.abc import Iterable

from foafrec.evaluate.overlap import Overlaps
from foafrec.model.subjects import PERSONAL, Authority, Relevance, Route, Statement
from foafrec.store import Store
from foafrec.store.subjects import authors_behind, count_mappings, met_subjects, statements_at

_LEARNED = "authority = 'learned'"


def relevance(store: Store, subject_uri: str, *, unused: bool = False) -> Relevance:
    """The subjects whose opinions count in this one. With `unused`, also those that no opinion is in."""
    wanted = None if unused else met_subjects(store.db)
    return routes_from(store, wanted, subject_uri)


def routes_from(store: Store, wanted: set[str] | None, subject: str) -> Relevance:
    """The routes into `subject` from `wanted`, or from anywhere."""
    shared: list[Statement] = []
    personal: dict[int, list[Statement]] = defaultdict(list)
    for vocabulary, statement in _between(store, subject, wanted):
        (personal[vocabulary] if statement.authority in PERSONAL else shared).append(statement)
    overlaps = Overlaps(subject, shared, store.settings)

    def kept(routes: dict[str, Route]) -> dict[str, Route]:
        return {
            uri: route for uri, route in routes.items() if wanted is None or uri in wanted or uri == subject
        }

    held: dict[int, frozenset[int]] = defaultdict(frozenset)
    for vocabulary, copy in authors_behind(store.db, personal):
        held[copy] |= {vocabulary}
    # Many authors claim the same vocabulary, so each set of them is searched once.
    gains = {
        vocabularies: kept(overlaps.gains_from(said for number in vocabularies for said in personal[number]))
        for vocabularies in set(held.values())
    }
    return Relevance(kept(overlaps.routes), {copy: gains[its] for copy, its in held.items() if gains[its]})


def _between(store: Store, subject: str, wanted: set[str] | None) -> set[tuple[int, Statement]]:
    """Every mapping on a short enough path between `subject` and `wanted`, and few others.

    The search grows from whichever end has fewer mappings to read, so even a thesaurus's top term is quick.
    """
    db, settings = store.db, store.settings
    found: set[tuple[int, Statement]] = set()
    edges = [{subject}] if wanted is None else [{subject}, wanted - {subject}]
    seen = [edge | {subject} for edge in edges]
    for remaining in reversed(range(settings.max_mapping_steps)):
        side = min(range(len(edges)), key=lambda index: count_mappings(db, edges[index]))
        meeting = None if remaining or wanted is None else seen[1 - side]
        # An overlap runs one way, and a corpus gives very many that are too faint to lead anywhere.
        strong = f"NOT ({_LEARNED} AND degree < {settings.min_overlap!r})"
        along, against = ("target", "source") if side == 0 else ("source", "target")
        rows = {
            *statements_at(db, along, edges[side], meeting, strong),
            *statements_at(db, against, edges[side], meeting, "relation != 'overlap'"),
        }
        edges[side] = _ends(rows) - seen[side]
        seen[side] |= edges[side]
        found |= rows
    # Faint ones still take the place of other links.
    linked = _ends(row for row in found if row[1].authority is not Authority.LEARNED)
    return found.union(statements_at(db, "source", linked, linked, _LEARNED))


def _ends(rows: Iterable[tuple[int, Statement]]) -> set[str]:
    return {end for _, statement in rows for end in statement.mapping[:2]}
