"""One subject's network, as one viewer sees it: what rankings, explanations and warnings are made from."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import networkx as nx

from foafrec.ask.context import Context, met_as
from foafrec.ask.viewers import choose_viewer
from foafrec.errors import NotFound
from foafrec.identity import lookup
from foafrec.identity.edges import Edges
from foafrec.identity.graph import OpinionGraph
from foafrec.identity.opinions import OpinionSelector, is_thing
from foafrec.identity.unheard import Diagnosis, diagnose
from foafrec.model.people import HASHED, Person, as_fingerprint
from foafrec.ranking import Evaluation
from foafrec.subjects import relevance


class SubjectNetwork:
    """Build it in a transaction."""

    def __init__(self, context: Context, subject: str, viewer: str | None) -> None:
        context, author, self.subject, near = choose_viewer(context, subject, viewer)
        self.context, self.store, self.settings = context, context.store, context.settings
        routes = relevance(self.store, self.subject.uri, near=near)
        selector = OpinionSelector(
            context.directory,
            self.subject.uri,
            routes,
            self.settings.mapping_rule,
            since=context.since,
            own=near,
        )
        earlier = context.spare_graph(self.subject.uri)
        heard, edges = (earlier.walk.heard, earlier.edges) if earlier else ({}, Edges())
        self.walk, changes = context.walk(author, selector, heard)
        self.opinions = context.graphs[self.subject.uri] = OpinionGraph(self.walk, changes.heirs, edges)
        self.people = self.opinions.people
        self.viewer = self.person(self.opinions.viewer)

    @property
    def graph(self) -> "nx.DiGraph[str]":
        """Nodes are people's IDs, and `<IRI>` for things. Each edge has an `opinion`."""
        return self.opinions.graph

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.evaluation_by(self.settings.method)

    def evaluation_by(self, method: str) -> Evaluation:
        table = self.opinions.edges.table
        return Evaluation(table, self.viewer.id, method=method, base_rate=self.settings.base_rate)

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return diagnose(self.people)

    def load_names(self, nodes: Iterable[str]) -> None:
        """Call it before `person` is called for many nodes."""
        facts, nodes = self.context.facts, list(nodes)
        facts.signed_by.load(nodes)
        facts.keys.load(node for node in nodes if not facts.signed_by[node])
        facts.mentions.load(document.author for node in nodes for document in facts.signed_by[node])

    def person(self, node: Hashable) -> Person:
        """Who a node is. A named recommendation is called after its author."""
        node, walk = str(node), self.walk
        if walk.endorsements.named(node):
            author = self.person(self.people.node(walk.endorsements.authors[node]))
            return Person(node, f"{author.name}'s recommendation", node[1:-1])
        # A viewer who has published nothing hears nobody, so only strangers can name them.
        nameless = node == walk.viewer and not walk.documents[node]
        met = is_thing(node) or (self.people.was_met(node) and not nameless)
        person = self.people.person(node) if met else self.context.described(node)
        unnamed = person.name == node and node.startswith(HASHED)
        return person._replace(name=self.context.mailbox(node)) if unnamed else person

    def node(self, text: str) -> str:
        """The node of whomever `text` means, or if the viewer never met them, their key or identifier."""
        if text in self.graph:
            return text
        people, context, directory = self.people, self.context, self.walk.directory
        identifier = lookup.identifier_typed(directory, text)
        if identifier and (node := people.find(identifier)):
            return node
        if not identifier and (named := self._named(text)):
            return context.only(text, named)
        found = context.candidates(text, directory)
        if not identifier:
            found |= {name for name, key in people.apart if key in found and key != as_fingerprint(text)}
        rated = {x for x in found if people.find(x) in self.graph}
        met = met_as(text, rated or found, people)
        return context.only(text, met) if met else context.find(text)

    def _named(self, text: str) -> set[str]:
        """Those in the graph who best answer to this name, which spares a search of the whole store."""
        self.load_names(self.graph)
        names = ((node, self.people.person(node).name) for node in self.graph if self.people.was_met(node))
        return lookup.best_named(text, {node: name for node, name in names if lookup.is_named(text, name)})


def find_in(networks: Sequence[SubjectNetwork], text: str) -> list[tuple[SubjectNetwork, str]]:
    """Whom `text` means in each network that has them, or else in each that can tell."""
    places, errors = [], []
    for network in networks:
        try:
            places.append((network, network.node(text)))
        except NotFound as error:
            errors.append(error)
    if not places:
        raise errors[0]
    return [(network, node) for network, node in places if node in network.graph] or places
