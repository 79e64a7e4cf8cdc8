"""What an opinion is about: an expert, or a thing such as a document, a statement or a recommendation."""

from functools import cached_property
from typing import NamedTuple

from foafrec.model.people import Mention
from foafrec.model.terms import EXPERT, FOAF, JUDGE, MAKER, RDF, REC, SAME_AS
from foafrec.model.triples import Literal, statement_line
from foafrec.model.urls import LONGEST_IRI
from foafrec.sources.rdf.extract.index import Index, Value, as_iri
from foafrec.sources.rdf.extract.people import MOST_OF_A_KIND, DescribedPeople
from foafrec.sources.rdf.extract.values import InvalidOpinion, only

_STATEMENT = (RDF + "subject", RDF + "predicate", RDF + "object")
_LONGEST_STATEMENT = 4 * LONGEST_IRI


class RatedThing(NamedTuple):
    """The fields of a `Recommendation` that describe a thing."""

    about: str = ""
    makers: tuple[Mention, ...] = ()
    endorsed_expert: Mention | None = None


def expert_of(people: DescribedPeople, node: Value) -> Mention:
    if person := people.identified(node):
        return person
    raise InvalidOpinion(
        "unidentified", "its expert has no mailbox, fingerprint, WebID or link to tell who they are"
    )


class RatedThings:
    """The things that one document rates. Each is worked out once, however often it is rated."""

    def __init__(self, index: Index, people: DescribedPeople) -> None:
        self._index, self._people = index, people
        self._valid: dict[Value, RatedThing] = {}
        self._invalid: dict[Value, InvalidOpinion] = {}

    def describe(self, node: Value) -> RatedThing:
        if node in self._invalid:
            raise self._invalid[node].with_traceback(None)
        if node not in self._valid:
            try:
                self._valid[node] = self._describe(node)
            except InvalidOpinion as error:
                self._invalid[node] = error
                raise
        return self._valid[node]

    def links(self) -> set[str]:
        """The documents of their makers, and those that hold the recommendations among them."""
        things, recommendations = self._valid.values(), self._index.instances(REC + "Recommendation")
        people = {person for thing in things for person in (*thing.makers, thing.endorsed_expert) if person}
        rated = (thing.about for thing in things if thing.endorsed_expert or thing.about in recommendations)
        return {*filter(None, map(self._index.link, rated))}.union(*[person.links for person in people])

    def _describe(self, node: Value) -> RatedThing:
        if isinstance(node, Literal):
            raise InvalidOpinion("unidentified", "what it is about is text, not an IRI")
        said = self._index.about(node)
        about = self._iri(node) if said.keys().isdisjoint(_STATEMENT) else self._statement(node)
        makers = sorted(set(filter(None, map(self._people.identified, said.get(MAKER, ())))))
        endorsed = only(said.get(EXPERT) or said.get(JUDGE), "the expert of what it is about")
        expert = None if endorsed is None else expert_of(self._people, endorsed)
        return RatedThing(about, tuple(makers[:MOST_OF_A_KIND]), expert)

    @cached_property
    def _pages(self) -> dict[str, list[str]]:
        return self._index.referrers(FOAF + "primaryTopic")

    def _iri(self, node: str) -> str:
        """A blank node goes by the IRI that it is the same as, or by that of its page."""
        if iri := as_iri(node):
            return iri
        same, homepages = self._index.values(node, SAME_AS), self._index.values(node, FOAF + "homepage")
        for others in (same, self._pages.get(node, ()), homepages):
            if iris := list(filter(None, map(as_iri, others))):
                return min(iris)
        raise InvalidOpinion("unidentified", "what it is about has no well-formed IRI")

    def _statement(self, node: str) -> str:
        subject, predicate, value = (only(self._index.values(node, part), part) or "" for part in _STATEMENT)
        start, link = as_iri(subject), as_iri(predicate)
        if not (start and link and (isinstance(value, Literal) or as_iri(value))):
            reason = "the statement that it is about needs a subject, predicate and object, none blank"
            raise InvalidOpinion("unidentified", reason)
        if len(line := statement_line(start, link, value)) > _LONGEST_STATEMENT:
            reason = f"the statement that it is about is over {_LONGEST_STATEMENT} characters long"
            raise InvalidOpinion("too-many", reason)
        return line
