"""Opinions of other people's named recommendations."""

from foafrec.identity.directory import Directory
from foafrec.identity.opinions import HeldOpinion, OpinionSelector, thing_node
from foafrec.model.facts import NamedOpinion


class Endorsements:
    def __init__(self, directory: Directory, opinions: OpinionSelector) -> None:
        self._directory = directory
        self._named: dict[str, list[NamedOpinion]] = {}
        self.nodes: dict[tuple[int, int], str] = {}
        """The node of each rated statement, by document and position."""
        self.authors: set[str] = set()
        for iri, statements in opinions.statements.named.items():
            live = [x for x in statements if self._counts(x) and opinions.route(x.statement)]
            if live:
                live.sort(key=lambda x: (opinions.closeness(x.statement), x.statement.subject), reverse=True)
                self._named[thing_node(iri)] = live
                self.nodes |= {named.statement[:2]: thing_node(iri) for named in live}
                self.authors.update(map(self.author, live))

    def _counts(self, named: NamedOpinion) -> bool:
        document = self._directory.facts.documents.get(named.statement.document)
        return bool(
            document and not document.waiting and document.signer not in self._directory.facts.blocked
        )

    def named(self, node: str) -> NamedOpinion | None:
        """The recommendation that a thing is, if it is one in our subject."""
        return self._named[node][0] if node in self._named else None

    def author(self, named: NamedOpinion) -> str:
        return self._directory.document(named.statement.document).signer

    def holds(self, rater: str, rating: HeldOpinion) -> bool:
        """False for a rating of one's own recommendation, or of one that has since been turned to another."""
        named = self.named(rating.target.id)
        if named is None or (expert := named.statement.person) is None:
            return True
        if rater == self.author(named):
            return False
        if (meant := rating.statement.person) is not None:
            return self._same_person(meant, expert)
        changes = [until for was, until in named.former_experts.items() if not self._same_person(was, expert)]
        rated = max(named.first_ratings.get(rater, 0.0), rating.statement.date or 0.0)
        return rated >= max(changes, default=0.0)

    def _same_person(self, was: int, now: int) -> bool:
        if was == now:
            return True
        old, new = (self._directory.facts.descriptions.get(number) for number in (was, now))
        if old is None or new is None:
            return False
        old_key, new_key = self._directory.key_of(old), self._directory.key_of(new)
        if old_key:
            return old_key == new_key
        # A subset, or the author could add a second mailbox and have the opinion go to that one.
        return bool(new.identifiers) and set(new.identifiers) <= set(old.identifiers)
