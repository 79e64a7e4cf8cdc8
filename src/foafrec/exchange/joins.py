"""Joining a ranking's results to the nodes by which documents name the same people."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache

import pyoxigraph as ox

from foafrec.ask.results import Experts
from foafrec.exchange.documents import Nodes, as_statements
from foafrec.exchange.engine import Graph, GraphContents, PersonNode, Statement
from foafrec.exchange.ranking import RANKING, ranking_triples, result_iri
from foafrec.exchange.sparql import PERSON
from foafrec.identity.people import Identities
from foafrec.model.keys import Key
from foafrec.model.people import mention_of
from foafrec.model.triples import Triple
from foafrec.sources.rdf.extract.author import Authorship
from foafrec.sources.rdf.extract.index import Index
from foafrec.sources.rdf.extract.people import DescribedPeople


def person_nodes(url: str, triples: Sequence[Triple], key: Key, nodes: Nodes) -> Iterator[PersonNode]:
    """The nodes that stand for people in a document that `key` signed."""
    people = DescribedPeople(index := Index(triples, url))
    authors = Authorship(index, people).signer(key)
    for node in people.nodes.union(authors):
        with suppress(ValueError):  # an IRI that no escaping repairs
            if not index.is_here(node):
                # Every document shares this node, so none may say whose mailbox it has.
                yield str(nodes[node]), mention_of(node)
            elif node in authors:
                yield str(nodes[node]), key.fingerprint  # whatever mailbox they claim
            else:
                yield str(nodes[node]), people[node]


def ranking_graph(ranking: Experts, people: Identities, nodes: Iterable[PersonNode]) -> Graph:
    """The results, each with those of the `nodes` that are the same person to the viewer."""
    statements: list[Statement] = list(as_statements(ranking_triples(ranking), Nodes("r")))
    results = {expert.person.id: ox.NamedNode(result_iri(expert)) for expert in ranking.experts}
    link, recognise = ox.NamedNode(PERSON), cache(people.recognise)
    for text, who in nodes:
        if result := results.get((people.find(who) if isinstance(who, str) else recognise(who)) or ""):
            node = ox.BlankNode(text[2:]) if text.startswith("_:") else ox.NamedNode(text[1:-1])
            statements.append((result, link, node))
    return Graph(RANKING, "", 0, in_default=True, read=lambda: GraphContents(statements))
