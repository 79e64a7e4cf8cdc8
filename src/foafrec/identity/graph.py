"""The subject's opinion graph, as one viewer sees it."""

from collections.abc import Iterator, Mapping
from itertools import chain, repeat

import networkx as nx

from foafrec.identity.opinions import HeldOpinion, HeldOpinions, is_thing
from foafrec.identity.people import Identities
from foafrec.identity.referrals import Edge, Referrals
from foafrec.identity.walk import Walk
from foafrec.logic import Opinion
from foafrec.model.documents import SourceKind
from foafrec.ranking.graphs import Table, read_graph

_CERTAIN = Opinion(1, 0, 0)


class OpinionGraph:
    """An edge's `opinion` is what its author holds of a person. Where the voice that it passes on to that
    person's key is something else, that is its `referral`. For `heirs`, see `KeyChanges`.

    Viewers agree on most edges. So the networkx graph of an `earlier` one, which must be out of use, is
    taken over and changed where they differ. Only the order of its nodes and edges shows that.
    """

    def __init__(
        self, walk: Walk, heirs: Mapping[str, Mapping[str, bool]], earlier: "OpinionGraph | None" = None
    ) -> None:
        self.walk, self.people = walk, Identities(walk)
        self.viewer = self.people.node(walk.viewer)
        self._said: dict[str, HeldOpinions] = {}
        for author, held in walk.heard.items():
            if not is_thing(author):
                self._gather(self.people.node(author), held)
        self._extend_distrust(heirs)
        certain = self._interpose_endorsed()
        self._gather_endorsed_strangers()

        self.graph: nx.DiGraph[str] = earlier.graph if earlier else nx.DiGraph()
        changed = self._replace_edges(earlier)
        self.graph.add_edges_from(certain, opinion=_CERTAIN)
        referrals = Referrals(self.graph, self.people)
        referrals.add_for_aliases(self._edges())
        referrals.add_capped(self._edges())
        self._amended: set[str] = referrals.authors.union(author for author, _ in certain)
        """The authors whose edges are more than what they `_said`."""
        self._table: Table | None = None if changed or self._amended or not earlier else earlier._table
        for node in filter(is_thing, self.graph) if self._table is None else ():
            self.graph.nodes[node]["ranked"] = False

    @property
    def table(self) -> Table:
        """The graph as the ranking reads it."""
        if self._table is None:
            self._table = read_graph(self.graph)
        return self._table

    def held(self, author: str, node: str) -> HeldOpinion | None:
        """What an edge's opinion was made from."""
        held = self._said.get(author)
        return held.row(held.ids.index(node)) if held and node in held.ids else None

    def _gather(self, author: str, held: HeldOpinions) -> None:
        """Keep one opinion of each node, now that it is known which keys and identifiers are one person."""
        people, blocked = self.people, self.walk.directory.blocked
        merging = people.merged or people.apart
        nodes = list(map(people.node_rated, held.rated)) if merging else held.ids
        distinct = not merging or len({node for node in nodes if node not in blocked}) == len(nodes)
        if distinct and author not in self._said and author not in nodes:
            self._said[author] = held._replace(ids=nodes) if merging else held
            return
        rows = self._rows(author)
        for node, row in zip(nodes, held.rows(), strict=True):
            if node != author and node not in blocked:
                rows[node] = self.walk.selector.merged(row, rows.get(node, row))
        self._keep(author, rows)

    def _rows(self, author: str) -> dict[str, HeldOpinion]:
        held = self._said.get(author)
        return dict(zip(held.ids, held.rows(), strict=True)) if held else {}

    def _keep(self, author: str, rows: dict[str, HeldOpinion]) -> None:
        self._said[author] = HeldOpinions.of(list(rows.values()))._replace(ids=list(rows))

    def _extend_distrust(self, heirs: Mapping[str, Mapping[str, bool]]) -> None:
        """Apply each unfavourable opinion to the other keys of the same person as well."""
        if not (also := self._other_nodes(heirs)):
            return
        praised = {node for _, node, _, x in self._edges() if node in also and not x.is_negative}
        for author in [author for author, held in self._said.items() if not also.keys().isdisjoint(held.ids)]:
            rows = self._rows(author)
            for node, row in list(rows.items()):
                _, disbelief, _, base_rate = row.opinion
                for other, certified in (
                    also[node].items() if node in also and row.opinion.is_negative else ()
                ):
                    # Belief is praise, which only a certified change passes on.
                    opinion = row.opinion if certified else Opinion(0, disbelief, 1 - disbelief, base_rate)
                    if other != author and (other not in rows or self._overrides(row, rows[other])):
                        kept = rows[other].expertise if other in rows and row.stored.referral else None
                        rows[other] = row._replace(opinion=opinion, beside=kept)
                    if certified and node not in praised:
                        rows.pop(node, None)  # nothing else keeps the old key in the ranking
            self._keep(author, rows)

    def _other_nodes(self, heirs: Mapping[str, Mapping[str, bool]]) -> dict[str, dict[str, bool]]:
        """For each criticised node, those that answer for it too, and whether by a certified change."""
        walk, people = self.walk, self.people
        keyless = walk.criticism.keys() & walk.unvouched.keys() if walk.bindings.by_key else set()
        walk.directory.facts.claimants.load(keyless)
        also: dict[str, dict[str, bool]] = {}
        for handle in sorted(keyless | (walk.criticism.keys() & heirs.keys())):
            holders = walk.directory.mailbox_holders(handle)
            holders = [*holders, *(heir for key in holders for heir in heirs.get(key, ()))]
            best = next((binding.trust for binding in walk.bindings.by_identifier.get(handle, ())), 0.0)
            # If a more trusted voucher knows whose mailbox it is, the other keys that claim it are not meant.
            keys = {key: False for key in holders if walk.first_recommender.get(key, (1.0,))[0] >= best}
            for key, certified in (keys | dict(heirs.get(handle, {}))).items():
                rated = key in walk.first_recommender or key in walk.trust
                if rated and key not in walk.directory.blocked and people.node(key) != people.node(handle):
                    also.setdefault(people.node(handle), {})[people.node(key)] = certified
        return also

    def _overrides(self, one: HeldOpinion, other: HeldOpinion) -> bool:
        """An author's word on the key itself stands, unless it is public and their distrust is private."""
        if other.stored.referral and not one.stored.referral:
            return other.beside is None or self._overrides(one, other.beside)
        documents = (self.walk.directory.document(x.stored.document) for x in (one, other))
        return [bool(x and x.kind == SourceKind.PRIVATE) for x in documents] == [True, False]

    def _interpose_endorsed(self) -> list[tuple[str, str]]:
        """Put each rated recommendation between author and expert, and return the authors' edges."""
        walk, endorsements = self.walk, self.walk.endorsements
        certain = []
        for author in sorted(map(self.people.node, walk.heard.keys() & endorsements.authors.values())):
            rows = self._rows(author)
            for expert, row in list(rows.items()):
                node = endorsements.nodes.get((row.expertise or row).stored[:2])
                if node in walk.first_recommender and node not in self._said:
                    self._keep(node, {expert: rows.pop(expert)})
                    certain.append((author, node))
            self._keep(author, rows)
        return certain

    def _gather_endorsed_strangers(self) -> None:
        """Add the rated recommendations whose authors are not heard: one for each author and expert."""
        walk, authors = self.walk, self.walk.endorsements.authors
        pairs: set[tuple[str, str]] = set()
        for node in filter(authors.__contains__, walk.heard):
            for rated in walk.heard[node].rated if (author := authors[node]) not in walk.heard else ():
                if rated.id != author and (author, rated.id) not in pairs:
                    pairs.add((author, rated.id))
                    self._gather(node, walk.heard[node])

    def _edges(self) -> Iterator[Edge]:
        for author, held in self._said.items():
            yield from zip(repeat(author), held.ids, held.rated, held.opinions)

    def _replace_edges(self, earlier: "OpinionGraph | None") -> bool:
        """Make the graph hold just what was said. Returns whether that changed it."""
        before, amended = (earlier._said, earlier._amended) if earlier else ({}, set())
        stale = amended.union(x for x, held in before.items() if not _same_edges(held, self._said.get(x)))
        removed = list(self.graph.out_edges(stale))
        self.graph.remove_edges_from(removed)
        fresh = {x: held for x, held in self._said.items() if x in stale or x not in before}
        _add_edges(self.graph, fresh)
        silent = stale.union(node for _, node in removed) - self._said.keys()
        self.graph.remove_nodes_from([node for node in silent if not self.graph.pred[node]])
        return bool(stale or fresh)


def _same_edges(one: HeldOpinions, other: HeldOpinions | None) -> bool:
    return one is other or (other is not None and _edge_values(one) == _edge_values(other))


def _edge_values(held: HeldOpinions) -> tuple[object, ...]:
    return held.ids, held.opinions, _referral_edges(held)


def _referral_edges(held: HeldOpinions) -> dict[str, dict[str, Opinion | None]]:
    """The attributes of each edge that is a referral."""
    rows = zip(held.ids, held.source, strict=True) if isinstance(held.source, list) else ()
    return {
        node: {"referral": row.opinion, "opinion": row.beside and row.beside.opinion}
        for node, row in rows
        if row.stored.referral
    }


def _add_edges(graph: "nx.DiGraph[str]", said: Mapping[str, HeldOpinions]) -> None:
    """For authors who have none yet."""
    graph.add_nodes_from(said)
    graph.add_edges_from(chain.from_iterable(zip(repeat(x), held.ids) for x, held in said.items()))
    # Setting the opinions afterwards is quicker than having networkx copy a dictionary for each.
    rows = dict(graph.adjacency())
    for author, held in said.items():
        for edge, opinion in zip(rows[author].values(), held.opinions, strict=True):
            edge["opinion"] = opinion
        for node, attributes in _referral_edges(held).items():
            graph[author][node].update(attributes)
