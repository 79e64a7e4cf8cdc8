"""The subject's opinion graph, as one viewer sees it."""

from collections.abc import Mapping

from foafrec.identity.edges import Edges
from foafrec.identity.opinions import HeldOpinion, HeldOpinions, is_thing
from foafrec.identity.people import Identities
from foafrec.identity.referrals import Referrals
from foafrec.identity.walk import Walk
from foafrec.logic import Opinion
from foafrec.model.documents import SourceKind

_CERTAIN = Opinion(1, 0, 0)


class OpinionGraph:
    """An edge's `opinion` is what its author holds of a person. Where the voice that it passes on to that
    person's key is something else, that is its `referral`. For `heirs`, see `KeyChanges`.

    It takes over the `edges`, which may be another viewer's.
    """

    def __init__(self, walk: Walk, heirs: Mapping[str, Mapping[str, bool]], edges: Edges) -> None:
        self.walk, self.people = walk, Identities(walk)
        self.viewer = self.people.node(walk.viewer)
        self._said: dict[str, HeldOpinions] = {}
        for author, held in walk.heard.items():
            if not is_thing(author):
                self._gather(self.people.node(author), held)
        self._extend_distrust(heirs)
        certain = self._interpose_endorsed()
        self._gather_endorsed_strangers()

        self.edges, self.graph = edges, edges.graph
        edges.replace(self._said)
        for author, node in certain:
            edges.amend(author, node, opinion=_CERTAIN)
        referrals = Referrals(edges, self.people)
        referrals.add_for_aliases(self._said)
        referrals.add_capped(self._said)

    def held(self, author: str, node: str) -> HeldOpinion | None:
        """What an edge's opinion was made from."""
        held = self._said.get(author)
        return held.row(held.ids.index(node)) if held and node in held.ids else None

    def _gather(self, author: str, held: HeldOpinions) -> None:
        """Keep one opinion of each node, now that it is known which keys and identifiers are one person."""
        people, blocked = self.people, self.walk.directory.blocked
        merging = people.renamed and not people.renamed.isdisjoint(held.ids)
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
        said = (pair for held in self._said.values() for pair in zip(held.ids, held.opinions, strict=True))
        praised = {node for node, opinion in said if node in also and not opinion.is_negative}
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
