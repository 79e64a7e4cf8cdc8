"""A ranking as RDF, and the nodes by which documents name the people in it."""

from collections.abc import Iterator, Sequence

from foafrec import ask
from foafrec.ask.facts import StoreFacts
from foafrec.ask.results import Expert, Experts
from foafrec.model.keys import Key
from foafrec.model.people import Mention, mention_of
from foafrec.model.terms import FOAF, SEE_ALSO, TYPE, WOT, XSD
from foafrec.model.text import tidy
from foafrec.model.triples import Literal, Triple
from foafrec.model.urls import LONGEST_IRI
from foafrec.sources.rdf.extract.author import Authorship
from foafrec.sources.rdf.extract.index import Index, as_iri
from foafrec.sources.rdf.extract.people import DescribedPeople
from foafrec.store import Store

RANK = "https://w3id.org/foafrec/ranking#"
RANKING = RANK + "ranking"
"""The ranking itself, and in a query the name of its graph."""
RESULT, PERSON = RANK + "Result", RANK + "person"
NUMBERS = ("belief", "disbelief", "uncertainty", "expectation", "contradiction")


def numbers(expert: Expert) -> dict[str, float]:
    values = (*expert.opinion[:3], expert.opinion.expectation, expert.result.contradiction)
    return dict(zip(NUMBERS, map(float, values), strict=True))


def ranking_triples(ranking: Experts) -> Iterator[Triple]:
    yield RANKING, RANK + "subject", ranking.subjects[0].uri
    yield RANKING, RANK + "viewer", _text(ranking.viewer.id)
    yield RANKING, RANK + "method", Literal(ranking.method)
    for expert in ranking.experts:
        result = _result(expert)
        yield result, TYPE, RESULT
        yield result, RANK + "position", Literal(str(expert.rank), datatype=XSD + "integer")
        yield result, RANK + "id", _text(expert.person.id)
        yield result, RANK + "name", _text(expert.person.name)
        for name, value in numbers(expert).items():
            yield result, RANK + name, Literal(repr(value), datatype=XSD + "double")


def described_people(ranking: Experts) -> Iterator[Triple]:
    """Each ranked person in FOAF, for a file that stands alone."""
    for expert in ranking.experts:
        person = mention_of(expert.person.id)
        node = as_iri(person.webid) or f"_:person{expert.rank}"
        yield _result(expert), PERSON, node
        yield node, FOAF + "name", _text(expert.person.name)
        yield from ((node, FOAF + "mbox_sha1sum", Literal(digest)) for digest in person.hashes)
        yield from ((node, WOT + "fingerprint", Literal(key)) for key in person.fingerprints)
        if expert.person.url:
            yield node, SEE_ALSO, expert.person.url


def _result(expert: Expert) -> str:
    return f"{RANK}result{expert.rank}"


def _text(text: str) -> Literal:
    return Literal(tidy(text, LONGEST_IRI))


class Recogniser:
    """Joins results to the nodes that stand for the same people, as the viewer would tell who is who."""

    def __init__(self, store: Store, inquiry: "ask.Inquiry", ranking: Experts) -> None:
        self._people, self._facts = inquiry.people, StoreFacts(store)
        self._results = {expert.person.id: _result(expert) for expert in ranking.experts}
        self._nodes: dict[Mention, str | None] = {}

    def joins(self, copy: int, url: str, triples: Sequence[Triple]) -> Iterator[Triple]:
        index = Index(triples, url)
        people = DescribedPeople(index)
        document = self._facts.documents[copy]
        claims = document and self._facts.keys[document.signer]
        assert document and claims
        signer = document.signer
        authors = Authorship(index, people).signer(Key(signer, b"", (), claims.name, tuple(claims.mailboxes)))
        for node in people.nodes.union(authors):
            if not index.is_here(node):
                # Every document shares this node, so none may say whose mailbox it has.
                person = self._recognise(mention_of(node))
            elif node in authors:
                person = self._people.find(signer)  # whatever mailbox they claim
            else:
                person = self._recognise(people[node])
            if person in self._results:
                yield self._results[person], PERSON, node

    def _recognise(self, mention: Mention) -> str | None:
        if mention not in self._nodes:
            self._nodes[mention] = self._people.recognise(mention)
        return self._nodes[mention]
