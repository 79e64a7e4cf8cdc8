"""Which of an author's stored opinions count in the subject: one for each person or thing."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from math import fsum
from operator import attrgetter
from typing import NamedTuple, cast

from foafrec.identity.directory import Directory, Rated
from foafrec.logic import Opinion, discount
from foafrec.model.documents import SourceKind
from foafrec.model.facts import OpinionBatch, StoredDocument, StoredOpinion
from foafrec.model.subjects import ANY_SUBJECT, Relevance, Route, reexpress

_ITSELF = Route(1.0)
_HANDLES = attrgetter("id", "identifier")


Whom = Callable[[Sequence[int]], list[Rated | None]]
"""Whom an author means by each of some mentions."""


class HeldOpinion(NamedTuple):
    rated: Rated
    opinion: Opinion
    """In the subject that was asked about."""
    stored: StoredOpinion
    works: Sequence[StoredOpinion] = ()
    """If the opinion is the sum of the author's ratings of the person's work: those ratings."""
    beside: "HeldOpinion | None" = None
    """If this is a referral: the same author's opinion of the person's expertise, if they have one."""

    @property
    def expertise(self) -> "HeldOpinion | None":
        return self.beside if self.stored.referral else self

    def discounted(self, by: Opinion) -> "HeldOpinion":
        return self._replace(
            opinion=discount(by, self.opinion), beside=self.beside and self.beside.discounted(by)
        )


class HeldOpinions(NamedTuple):
    """One author's opinions, by column: most authors never need a `HeldOpinion` made for each."""

    rated: Sequence[Rated]
    ids: list[str]
    """Those of the `rated`, and in an `OpinionGraph`, their nodes."""
    opinions: Sequence[Opinion]
    source: OpinionBatch | list[HeldOpinion]

    @classmethod
    def of(cls, rows: list[HeldOpinion]) -> "HeldOpinions":
        rated = [held.rated for held in rows]
        return cls(rated, [x.id for x in rated], [held.opinion for held in rows], rows)

    def row(self, number: int) -> HeldOpinion:
        if isinstance(self.source, list):
            return cast("HeldOpinion", self.source[number])
        return HeldOpinion(self.rated[number], self.opinions[number], self.source.row(number))

    def rows(self) -> list[HeldOpinion]:
        return [self.row(number) for number in range(len(self.rated))]


def thing_node(about: str) -> str:
    """A thing's node in the graph. The brackets keep it apart from a person with that WebID."""
    return f"<{about}>"


def is_thing(node: str) -> bool:
    return node.startswith("<")


class OpinionSelector:
    """Picks the opinions that bear on one subject, or with no `subject`, takes all of them as they stand."""

    def __init__(
        self,
        directory: Directory,
        subject: str | None = None,
        routes: Relevance | None = None,
        rule: str = "cautious",
        *,
        since: float | None = None,
        own: Collection[int] = (),
    ) -> None:
        """Opinions from before `since` are ignored, except distrust in the viewer's `own` documents."""
        self._since, self._own = since, own
        self._directory, self.subject, self._rule = directory, subject, rule
        self._shared_routes, self._own_routes = shared, own = routes or Relevance({}, {})
        self.subjects = {subject, ANY_SUBJECT}.union(shared, *own.values()) if subject else None
        self.stored = directory.facts.opinions_in(self.subjects)
        self._siblings: dict[int, Sequence[StoredDocument]] = {}

    def route(self, stored: StoredOpinion) -> Route | None:
        """How the opinion's subject bears on ours, if it does."""
        if self.subject is None or stored.subject in (self.subject, ANY_SUBJECT):
            return _ITSELF
        routes = [self._shared_routes.get(stored.subject)]
        if self._own_routes:
            own = (self._own_routes.get(x.id, {}) for x in self._siblings.get(stored.document, ()))
            routes += [by_subject.get(stored.subject) for by_subject in own]
        return max(filter(None, routes), key=lambda route: route.proportion, default=None)

    def closeness(self, stored: StoredOpinion) -> tuple[float, bool, bool]:
        """The subject itself is closest, then its synonyms, then "any subject", then partial overlaps."""
        route = self.route(stored) or _ITSELF
        return route.proportion, stored.subject != ANY_SUBJECT, not route.steps

    def is_too_old(self, stored: StoredOpinion) -> bool:
        if self._since is None:
            return False
        if stored.document in self._own and stored.opinion.is_negative:
            return False
        return not self._are_recent(stored.document, [stored.date], self._since)[0]

    def _are_recent(self, number: int, dates: Iterable[float | None], since: float) -> list[bool]:
        """An opinion with no date is as old as the signature on its document, if that has one."""
        document = self._directory.document(number)
        undated = (document and document.signed_at) or since
        return [(date or undated) >= since for date in dates]

    def reexpressed(self, stored: StoredOpinion) -> Opinion | None:
        route = None if self.is_too_old(stored) else self.route(stored)
        return route and reexpress(stored.opinion, route, self._rule)

    def select(
        self, documents: Sequence[StoredDocument], whom: Whom, before: HeldOpinions | None
    ) -> HeldOpinions:
        """What an author holds, given their documents. `before` is what they held in an earlier walk."""
        if self._own_routes:
            self._siblings |= {document.id: documents for document in documents}
        if batch := self._only_batch(documents):
            meant = whom(batch.people)
            if before and before.source is batch and before.rated == meant:
                return before
            found = cast("list[Rated]", meant)
            if all(meant) and _distinct(found, ids := [rated.id for rated in found]):
                return HeldOpinions(found, ids, batch.opinions, batch)  # there is nothing to choose between
        people, things = [], []
        for stored in chain.from_iterable(self.stored.in_document(document.id) for document in documents):
            if not (opinion := self.reexpressed(stored)):
                continue
            if stored.about:
                node = thing_node(stored.about)
                things.append(HeldOpinion(Rated(node, node), opinion, stored))
            elif stored.person and (rated := whom([stored.person])[0]):
                people.append(HeldOpinion(rated, opinion, stored))
        things = self._once_each(things)
        return HeldOpinions.of(self._once_each(people + _evidence_on_makers(things, whom)) + things)

    def _only_batch(self, documents: Sequence[StoredDocument]) -> OpinionBatch | None:
        """The usual case: one document, whose opinions are all of people and in the subject itself."""
        if len(documents) != 1 or self.stored.others[documents[0].id]:
            return None
        batches = self.stored.of_people[documents[0].id]
        if len(batches) != 1 or self.subject not in ((batch := batches[0]).subject, None):
            return None
        if self._since is None:
            return batch
        if batch.document in self._own:
            return None
        return batch.only(self._are_recent(batch.document, batch.dates(), self._since))

    def _once_each(self, opinions: list[HeldOpinion]) -> list[HeldOpinion]:
        """One opinion for each key and each identifier: the one that takes precedence."""
        if _distinct([held.rated for held in opinions], [held.rated.id for held in opinions]):
            return opinions
        standing: list[HeldOpinion] = []
        places: dict[str, int] = {}
        for held in sorted(opinions, key=self.precedence, reverse=True):
            handles = _HANDLES(held.rated)
            place = next((places[handle] for handle in handles if handle in places), len(standing))
            standing[place : place + 1] = [self.merged(held, *standing[place : place + 1])]
            for handle in handles:
                places.setdefault(handle, place)
        return standing

    def merged(self, *rows: HeldOpinion) -> HeldOpinion:
        """One author's opinions of one person, as one row: the referral if it applies, else the expertise.

        A referral yields to the author's own distrust, and to their opinion in a more relevant subject.
        """
        expertise = max(filter(None, (x.expertise for x in rows)), key=self.precedence, default=None)
        referral = max((x for x in rows if x.stored.referral), key=self.precedence, default=None)
        if referral and expertise:
            closer = self.closeness(expertise.stored)[0] > self.closeness(referral.stored)[0]
            return (
                expertise if expertise.opinion.is_negative or closer else referral._replace(beside=expertise)
            )
        return referral or expertise or rows[0]

    def precedence(self, held: HeldOpinion) -> tuple[object, ...]:
        """The closest subject stands, then the private, the explicit, the newest and the more cautious."""
        stored, document = held.stored, self._directory.document(held.stored.document)
        assert document
        age = (stored.date or document.signed_at, document.signed_at)
        last_word = (-held.opinion.expectation, held.opinion[:3], _HANDLES(held.rated), document.url)
        return (self.closeness(stored), document.kind == SourceKind.PRIVATE, not held.works, *age, *last_word)


def _distinct(rated: Sequence[Rated], ids: Sequence[str]) -> bool:
    return len(set(ids)) == len({x.identifier for x in rated}) == len(rated)


def _evidence_on_makers(ratings: list[HeldOpinion], whom: Whom) -> list[HeldOpinion]:
    """Each rating of a work adds its belief and disbelief to the evidence on whoever made it."""
    makers: dict[str, Rated] = {}
    works: dict[str, list[HeldOpinion]] = defaultdict(list)
    for rating in sorted(ratings, key=lambda rating: rating.rated.id):
        named = {maker.id: maker for maker in whom(rating.stored.makers or ()) if maker}
        for maker in named.values():
            makers.setdefault(maker.id, maker)
            works[maker.id].append(rating)
    return [
        HeldOpinion(
            makers[maker],
            Opinion.from_evidence(*(fsum(rating.opinion[mass] for rating in rated) for mass in (0, 1))),
            rated[0].stored,
            [rating.stored for rating in rated],
        )
        for maker, rated in works.items()
    ]
