"""A ranking as RDF."""

from collections.abc import Iterator

from foafrec.ask.results import Expert, Experts
from foafrec.exchange.sparql import PERSON, RANK, RESULT
from foafrec.model.people import mention_of
from foafrec.model.terms import FOAF, SEE_ALSO, TYPE, WOT, XSD
from foafrec.model.text import tidy
from foafrec.model.triples import Literal, Triple
from foafrec.model.urls import LONGEST_IRI
from foafrec.sources.rdf.extract.index import as_iri

RANKING = RANK + "ranking"
"""The ranking itself, and in a query the name of its graph."""
NUMBERS = ("belief", "disbelief", "uncertainty", "expectation", "contradiction")


def numbers(expert: Expert) -> dict[str, float]:
    values = (*expert.opinion[:3], expert.opinion.expectation, expert.result.contradiction)
    return dict(zip(NUMBERS, map(float, values), strict=True))


def ranking_triples(ranking: Experts) -> Iterator[Triple]:
    yield RANKING, RANK + "subject", ranking.subjects[0].uri
    yield RANKING, RANK + "viewer", _text(ranking.viewer.id)
    yield RANKING, RANK + "method", Literal(ranking.method)
    for expert in ranking.experts:
        result = result_iri(expert)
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
        yield result_iri(expert), PERSON, node
        yield node, FOAF + "name", _text(expert.person.name)
        yield from ((node, FOAF + "mbox_sha1sum", Literal(digest)) for digest in person.hashes)
        yield from ((node, WOT + "fingerprint", Literal(key)) for key in person.fingerprints)
        if expert.person.url:
            yield node, SEE_ALSO, expert.person.url


def result_iri(expert: Expert) -> str:
    return f"{RANK}result{expert.rank}"


def _text(text: str) -> Literal:
    return Literal(tidy(text, LONGEST_IRI))
