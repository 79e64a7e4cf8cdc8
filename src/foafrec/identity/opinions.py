"""What one author's statements come to in the subject: one opinion of each person or thing."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import fsum
from operator import attrgetter
from typing import NamedTuple, cast

from foafrec.identity.directory import Directory
from foafrec.logic import Opinion
from foafrec.model.documents import PRIVATE
from foafrec.model.facts import OpinionBatch, Statements, StoredDocument, StoredOpinion
from foafrec.model.subjects import ANY_SUBJECT, Route, reexpress

_ITSELF = Route(1.0)
_HANDLES = attrgetter("id", "identifier")


@dataclass(slots=True, eq=False)
class Rated:
    """Whom or what an opinion is of, as its author has it."""

    id: str
    """The key that the author vouches for, else the person's identifier, or a thing's node."""
    identifier: str
    """What the author knows the person by."""
    vouched: bool = False
    description: int | None = None
    """None for a thing."""
    best_worth: float = 0.0
    """Of the opinions of it that the walk has met. Kept here, because every opinion is compared with it."""


class HeldOpinion(NamedTuple):
    target: Rated
    opinion: Opinion
    """In the subject that was asked about."""
    statement: StoredOpinion
    works: Sequence[StoredOpinion] = ()
    """If the opinion is the sum of the author's ratings of the person's work: those ratings."""


class HeldOpinions(NamedTuple):
    """One author's opinions, by column: most authors never need a `HeldOpinion` made for each."""

    targets: Sequence[Rated]
    opinions: Sequence[Opinion]
    source: OpinionBatch | list[HeldOpinion]

    @classmethod
    def of(cls, rows: list[HeldOpinion]) -> "HeldOpinions":
        return cls([heard.target for heard in rows], [heard.opinion for heard in rows], rows)

    def row(self, number: int) -> HeldOpinion:
        if isinstance(self.source, list):
            return self.source[number]
        return HeldOpinion(self.targets[number], self.opinions[number], self.source.statement(number))

    def rows(self) -> list[HeldOpinion]:
        return [self.row(number) for number in range(len(self.targets))]


def thing_node(about: str) -> str:
    """A thing's node in the graph. The brackets keep it apart from a person with that WebID."""
    return f"<{about}>"


def is_thing(node: str) -> bool:
    return node.startswith("<")


class OpinionSelector:
    """The statements that bear on one subject, or with `subject=None` all of them as they stand."""

    def __init__(
        self,
        directory: Directory,
        statements: Statements,
        subject: str | None = None,
        shared_routes: Mapping[str, Route] | None = None,
        own_routes: Mapping[int, Mapping[str, Route]] | None = None,
        rule: str = "cautious",
    ) -> None:
        self._directory, self.statements, self._subject, self._rule = directory, statements, subject, rule
        self._shared_routes, self._own_routes = shared_routes or {}, own_routes or {}
        self._siblings: dict[int, Sequence[StoredDocument]] = {}

    def route(self, statement: StoredOpinion) -> Route | None:
        """How the statement's subject bears on ours, if it does."""
        if self._subject is None or statement.subject in (self._subject, ANY_SUBJECT):
            return _ITSELF
        routes = [self._shared_routes.get(statement.subject)]
        if self._own_routes:
            own = (self._own_routes.get(x.id, {}) for x in self._siblings.get(statement.document, ()))
            routes += [by_subject.get(statement.subject) for by_subject in own]
        return max(filter(None, routes), key=lambda route: route.proportion, default=None)

    def closeness(self, statement: StoredOpinion) -> tuple[float, bool, bool]:
        """The subject itself is closest, then its synonyms, then "any subject", then partial overlaps."""
        route = self.route(statement) or _ITSELF
        return route.proportion, statement.subject != ANY_SUBJECT, not route.steps

    def reexpressed(self, statement: StoredOpinion) -> Opinion | None:
        route = self.route(statement)
        if route is None or not route.steps:
            return route and statement.opinion
        return reexpress(statement.opinion, route, self._rule)

    def of(
        self, documents: Sequence[StoredDocument], whom: Callable[[Sequence[int]], list[Rated | None]]
    ) -> HeldOpinions:
        """What an author holds, given their documents and whom they mean by descriptions."""
        if self._own_routes:
            self._siblings |= {document.id: documents for document in documents}
        if batch := self._only_batch(documents):
            targets = whom(batch.people)
            if all(targets) and _distinct(found := cast("list[Rated]", targets)):
                return HeldOpinions(found, batch.opinions, batch)  # there is nothing to choose between
        people, things = [], []
        for statement in chain.from_iterable(self.statements.of(document.id) for document in documents):
            if not (opinion := self.reexpressed(statement)):
                continue
            if statement.about:
                node = thing_node(statement.about)
                things.append(HeldOpinion(Rated(node, node), opinion, statement))
            elif statement.person and (target := whom([statement.person])[0]):
                people.append(HeldOpinion(target, opinion, statement))
        things = self._once_each(things)
        return HeldOpinions.of(self._once_each(people + _evidence_on_makers(things, whom)) + things)

    def _only_batch(self, documents: Sequence[StoredDocument]) -> OpinionBatch | None:
        """The usual case: one document, whose opinions are all of people and in the subject itself."""
        if len(documents) != 1 or documents[0].id in self.statements.ratings:
            return None
        batches = self.statements.batches.get(documents[0].id, ())
        return batches[0] if len(batches) == 1 and self._subject in (batches[0].subject, None) else None

    def _once_each(self, opinions: list[HeldOpinion]) -> list[HeldOpinion]:
        """One opinion for each key and each identifier: the one that takes precedence."""
        if _distinct([heard.target for heard in opinions]):
            return opinions
        standing: list[HeldOpinion] = []
        taken: set[str] = set()
        for heard in sorted(opinions, key=self.precedence, reverse=True):
            if taken.isdisjoint(_HANDLES(heard.target)):
                standing.append(heard)
            taken.update(_HANDLES(heard.target))
        return standing

    def precedence(self, heard: HeldOpinion) -> tuple[object, ...]:
        """The closest subject stands, then the private, the explicit, the newest and the more cautious."""
        statement = heard.statement
        document = self._directory.document(statement.document)
        age = (statement.date or document.signed_at, document.signed_at)
        last_word = (-heard.opinion.expectation, heard.opinion[:3], _HANDLES(heard.target), document.url)
        return (self.closeness(statement), document.url == PRIVATE, not heard.works, *age, *last_word)


def _distinct(targets: Sequence[Rated]) -> bool:
    return len({x.id for x in targets}) == len({x.identifier for x in targets}) == len(targets)


def _evidence_on_makers(
    ratings: list[HeldOpinion], whom: Callable[[Sequence[int]], list[Rated | None]]
) -> list[HeldOpinion]:
    """Each rating of a work adds its belief and disbelief to the evidence on whoever made it."""
    makers: dict[str, Rated] = {}
    works: dict[str, list[HeldOpinion]] = defaultdict(list)
    for rating in sorted(ratings, key=lambda rating: rating.target.id):
        named = {maker.id: maker for maker in whom(rating.statement.makers or ()) if maker}
        for maker in named.values():
            makers.setdefault(maker.id, maker)
            works[maker.id].append(rating)
    return [
        HeldOpinion(
            makers[maker],
            Opinion.from_evidence(*(fsum(rating.opinion[mass] for rating in rated) for mass in (0, 1))),
            rated[0].statement,
            [rating.statement for rating in rated],
        )
        for maker, rated in works.items()
    ]
