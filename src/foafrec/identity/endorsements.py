"""Opinions of other people's named recommendations."""

from foafrec.identity.directory import Directory
from foafrec.identity.opinions import HeldOpinion, OpinionSelector, is_thing
from foafrec.model.facts import NamedOpinion
from foafrec.model.urls import document_url


class Endorsements:
    def __init__(self, directory: Directory, selector: OpinionSelector) -> None:
        self._directory, self._selector = directory, selector
        self._named: dict[str, NamedOpinion | None] = {}
        self.nodes: dict[tuple[int, int], str] = {}
        """The node of each rated recommendation that has been met, by document and position."""
        self.authors: dict[str, str] = {}
        """Its author's key, by node."""

    def named(self, node: str) -> NamedOpinion | None:
        """The recommendation that a node is, if it is one in our subject."""
        if is_thing(node) and node not in self._named:
            iri, selector = node[1:-1], self._selector
            stored = self._directory.facts.named_at[document_url(iri) or ""].get(iri, ())
            live = [x for x in stored if self._author(x) and selector.route(x.stored)]
            best = max(live, key=lambda x: (selector.closeness(x.stored), x.stored.subject), default=None)
            self._named[node] = best
            self.nodes |= {named.stored[:2]: node for named in live}
            self.authors |= {node: self._author(best)} if best else {}
        return self._named.get(node)

    def _author(self, named: NamedOpinion) -> str:
        """Nobody, unless the document counts."""
        document = self._directory.document(named.stored.document)
        counts = document and not document.waiting and document.signer not in self._directory.blocked
        return document.signer if document and counts else ""

    def holds(self, rater: str, rating: HeldOpinion) -> bool:
        """False for a rating of one's own recommendation, or of one that has since been turned to another."""
        named = self.named(rating.rated.id)
        if named is None or (expert := named.stored.person) is None:
            return True
        if rater == self.authors[rating.rated.id]:
            return False
        if (meant := rating.stored.person) is not None:
            return self._still_means(meant, expert)
        changes = [until for was, until in named.former_experts.items() if not self._still_means(was, expert)]
        rated = max(named.first_ratings.get(rater, 0.0), rating.stored.date or 0.0)
        return rated >= max(changes, default=0.0)

    def _still_means(self, was: int, now: int) -> bool:
        """Whether an opinion of the mention `now` can go to nobody else than one of `was` would."""
        old, new = self._directory.facts.mentions[was], self._directory.facts.mentions[now]
        if old_key := self._directory.key_of(old):
            return old_key == self._directory.key_of(new)
        # A subset, or the author could add a second mailbox and have the opinion go to that one.
        return was == now or (bool(new.identifiers) and set(new.identifiers) <= set(old.identifiers))
